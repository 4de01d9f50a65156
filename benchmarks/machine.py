"""What the figures were measured on."""

import os
import platform
import subprocess
from importlib.metadata import version
from pathlib import Path

import psutil

from deemster.audit.parallel import cores
from deemster.service.local.install import ensure_server

_PACKAGES = ("deemster", "pydantic", "orjson", "google-re2", "redis", "hiredis", "faststream")


def describe_machine() -> str:
    memory = psutil.virtual_memory().total / 2**30
    server = subprocess.check_output([ensure_server(), "--version"], text=True)
    lines = [
        f"{_processor()}, {cores()} cores, {memory:.0f} GiB, load {os.getloadavg()[0]:.2f}",
        f"{platform.system()} {platform.release()}, Python {platform.python_version()}",
        ", ".join(f"{package} {version(package)}" for package in _PACKAGES),
        " ".join(word for word in server.split() if not word.startswith(("sha=", "build="))),
    ]
    return "\n".join(lines)


def _processor() -> str:
    listing = Path("/proc/cpuinfo")
    for line in listing.read_text().splitlines() if listing.exists() else ():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.machine()
