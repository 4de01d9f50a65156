"""Run the tests at both ends of what is supported, each in an environment under .tools/."""

import argparse
import os
import subprocess
import sys

from deemster.service.local.install import ensure_server
from tests.support.tools import TOOLS, from_conda_forge

NEWEST_PYTHON = "3.15"  # where orjson has no wheel for it, building one needs Rust


def run_tests(end: str) -> int:
    uv, folder = [sys.executable, "-m", "uv"], TOOLS / f"versions-{end}"
    python = folder / "bin" / "python"
    base = sys.executable
    if end == "newest":
        base = str(from_conda_forge("python", f"python={NEWEST_PYTHON}"))
    install = [*uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", str(python)]
    commands = [[*uv, "venv", "--quiet", "--seed", "--clear", "--python", base, str(folder)]]
    if end == "lowest":
        # The test tools come second, and uv leaves alone whatever already satisfies them.
        commands.append([*install, "--resolution", "lowest-direct", "--editable", ".[llm,otel]"])
    commands.append([*install, "--editable", ".[dev]"])
    for command in commands:
        subprocess.run(command, check=True)
    path = os.pathsep.join([str(ensure_server().parent), os.environ["PATH"]])
    tests = [str(python), "-m", "pytest", "--quiet", "--numprocesses", "4", "--dist", "worksteal"]
    return subprocess.run(tests, env=os.environ | {"PATH": path}, check=False).returncode


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["lowest", "newest"])
    only = parser.parse_args().only
    sys.exit(max(map(run_tests, [only] if only else ["lowest", "newest"])))
