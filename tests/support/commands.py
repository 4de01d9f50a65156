"""The `deemster` command, run as a real process."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
VECTORS = ROOT / "tests" / "vectors"
DEEMSTER = [sys.executable, "-m", "deemster"]


def environment(**variables):
    """This process's environment, less any settings of the developer's own."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("DEEMSTER_")}
    return inherited | {name: str(value) for name, value in variables.items()}


def deemster(*arguments, stdin="", cwd=None, env=None):
    """Run a command to its end. No user's mistake may end in a traceback."""
    done = subprocess.run(
        [*DEEMSTER, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env=environment(**(env or {})),
        timeout=180,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]
