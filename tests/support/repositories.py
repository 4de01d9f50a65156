"""Real git repositories, and the commands that read them, run in this process."""

import json
import os
import subprocess
from pathlib import Path

from click.testing import CliRunner

from deemster.cli.main import main

GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{role}_NAME": "dev-one" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "dev-one@example.com" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_DATE": "2026-01-01T00:00:00Z" for role in ("AUTHOR", "COMMITTER")},
}


def run(*arguments, stdin=None, env=None):
    return CliRunner().invoke(main, list(map(str, arguments)), stdin, env, catch_exceptions=False)


def snapshot(*arguments):
    done = run("facts", *arguments)
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


def refusal(*arguments):
    """The message of a command that must end as bad input, having printed nothing."""
    done = run(*arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    return done.stderr


def save(path, content):
    """Write text, bytes, or anything else as JSON."""
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def numbered(count, word="line"):
    return "".join(f"{word} {number}\n" for number in range(1, count + 1))


class Repo:
    """`main` has the given files, and the branch `work` is checked out."""

    def __init__(self, folder, files, *init_options):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main", "--template=", *init_options)
        self.commit(files, "Start")
        self.git("switch", "-q", "-c", "work")
        self.flags = ("--repo", self.folder, "--base", "main")

    def git(self, *arguments, check=True):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
        done = subprocess.run(
            ["git", *map(str, arguments)],
            cwd=self.folder,
            env=inherited | GIT_ENVIRONMENT,
            capture_output=True,
            text=True,
        )
        assert not (check and done.returncode), done.stderr
        return done.stdout.strip()

    def commit(self, files, message="Work", *options):
        """None removes a file."""
        for name, content in files.items():
            if content is None:
                (self.folder / name).unlink()
            else:
                save(self.folder / name, content)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, *options)

    def commit_on_main(self, files):
        self.git("switch", "-q", "main")
        self.commit(files, "Move on")
        self.git("switch", "-q", "work")

    def data(self, *arguments):
        return snapshot(*self.flags, *arguments)["data"]

    def files(self, *arguments):
        return {file["path"]: file for file in self.data(*arguments)["changes"]["files"]}
