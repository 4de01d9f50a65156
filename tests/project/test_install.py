"""What a user installs runs on its own, outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from deemster.service.local.install import ensure_server
from tests.support.commands import ROOT, environment

PINS = ["--constraint", ROOT / "constraints.txt"]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def repository(tmp_path):
    """The working tree as a repository of its own, so that uncommitted changes are tested too."""
    folder = tmp_path / "repository"
    for name in ("worker", "examples", "schemas"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    identity = ["-c", "user.name=dev-one", "-c", "user.email=dev-one@example.com"]
    alone = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
    for command in (["init"], ["add", "."], [*identity, "commit", "--message", "Copy"]):
        run("git", *command, cwd=folder, env=alone)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_new_environment_runs_the_demo(source, repository, tmp_path):
    pip = [sys.executable, "-m", "pip"]
    requirement = f"git+file://{repository}"
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, repository)
        (requirement,) = tmp_path.glob("deemster-*.whl")
        inside = {
            "py.typed",
            "schemas/asyncapi.json",
            "examples/judge.json",
            "examples/policies/changelog.yml",
        }
        assert {f"deemster/{name}" for name in inside} <= set(
            zipfile.ZipFile(requirement).namelist()
        )
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    programs = tmp_path / "venv" / "bin"
    run(*pip, "--python", programs / "python", "install", "--no-compile", *PINS, requirement)
    shutil.rmtree(repository)

    variables = environment(PATH=f"{ensure_server().parent}{os.pathsep}{os.defpath}")
    shown = run(programs / "deemster", "demo", cwd=tmp_path, env=variables)
    verdicts = [line.split()[0] for line in shown.splitlines() if line[:1].isupper()]
    assert verdicts == ["BLOCK", "OK", "PASS", "ADVICE"]
