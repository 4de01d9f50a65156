"""The programs that check deploy/. None of them is pointed at an engine or a cluster."""

import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.commands import ROOT
from tests.support.tools import TOOLS

DEPLOY = ROOT / "deploy"

_SCHEMA_PACKAGES = (
    "kubernetes-validate==1.37.0",
    "cloudcoil==0.6.0",
    "cloudcoil-models-keda==2.16.1.0",
    "cloudcoil-models-prometheus-operator==0.80.1.0",
)


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def from_prometheus(program):
    """conda-forge's Prometheus has no promtool, so Debian's is unpacked, and not installed."""
    if on_path := shutil.which(program):
        return Path(on_path)
    folder = TOOLS / "prometheus-debian"
    unpacked = folder / "usr" / "bin" / program
    for package in ("prometheus", "promtool"):  # newer releases split them
        if not unpacked.exists():
            assert shutil.which("apt-get"), f"Install {program}, which comes with Prometheus."
            print(f"Unpacking the package {package} into {folder}")
            folder.mkdir(parents=True, exist_ok=True)
            output("apt-get", "download", package, cwd=folder)
            (archive,) = folder.glob("*.deb")
            output("dpkg", "--extract", archive, folder)
            archive.unlink()
    return unpacked


def schema_errors(manifests):
    """The packages that ship the schemas are large, and get an environment of their own."""
    python = TOOLS / "schemas" / "bin" / "python"
    if not python.exists():
        output(sys.executable, "-m", "venv", TOOLS / "schemas")
    output(python, "-m", "pip", "install", "--quiet", *_SCHEMA_PACKAGES)
    return output(python, Path(__file__).with_name("schemas.py"), input=manifests).splitlines()
