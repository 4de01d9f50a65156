"""Runs the snippets of a page of the manual, in order, in one folder.

A `python` block is executed, as a doctest if it has prompts. In a `console` block each `$ command`
is run, and the lines under it must match its output, with `...` as a wildcard. A block with a
`title` is written to that file.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.support.commands import ROOT, environment

_FENCE = re.compile(r'^(`{3,})(\w*)(?: title="([^"]+)")?\n(.*?)^\1$', re.MULTILINE | re.DOTALL)
_PROMPT = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
_DOCTEST = """
import doctest, sys
example = doctest.DocTestParser().get_doctest({text!r}, globals(), "page", None, 0)
runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
if runner.run(example, clear_globs=False).failed:
    sys.exit(1)
globals().update(example.globs)
"""


class Block(NamedTuple):
    language: str
    title: str
    text: str


def blocks(path):
    return [Block(*found[1:]) for found in _FENCE.findall(Path(path).read_text())]


def run_page(path, folder, env=None):
    """Returns how many snippets ran."""
    if not (folder / "examples").exists():
        shutil.copytree(ROOT / "examples", folder / "examples")
    variables = environment(**(env or {}))
    variables["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), variables["PATH"]])
    place, program, count = folder, "", 0
    for block in blocks(path):
        if block.title:
            (place / block.title).parent.mkdir(parents=True, exist_ok=True)
            (place / block.title).write_text(block.text)
        elif block.language == "python":
            # One program per page, so that a block can use the names of those before it.
            program += _DOCTEST.format(text=block.text) if ">>>" in block.text else block.text
            count += 1
        elif block.language == "console":
            place = _run_console(block.text, place, variables)
            count += 1
    if program:
        done = _run([sys.executable, "-c", program], place, variables)
        assert done.returncode == 0, done.stdout
    return count


def _run_console(text, place, variables):
    """One shell for the block, so that `$?` works. Returns the folder in which it ends."""
    commands = _PROMPT.findall(text)
    script = "".join(
        f'{command}\n_status=$?; printf "\\0"; (exit $_status)\n' for command, _ in commands
    )
    *outputs, folder = _run(["bash", "-c", script + "pwd"], place, variables).stdout.split("\0")
    for (command, expected), output in zip(commands, outputs, strict=True):
        matches = doctest.OutputChecker().check_output(
            _trimmed(expected), _trimmed(output), doctest.ELLIPSIS
        )
        assert matches, f"$ {command}\nThe page says:\n{expected}\nIt printed:\n{output}"
    return Path(folder.strip())


def _trimmed(text):
    return "\n".join(line.rstrip() for line in text.strip("\n").split("\n"))


def _run(command, folder, variables):
    return subprocess.run(
        command,
        cwd=folder,
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=180,
    )
