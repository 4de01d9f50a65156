"""The Dockerfile's instructions, carried out in a folder that stands in for the image's /opt."""

import json
import os
import re
import shutil
from string import Template

from docker.utils.build import exclude_paths

from tests.deploy.programs import DEPLOY, output
from tests.support.commands import ROOT
from tests.support.tools import from_conda_forge


def build_context():
    """The files that .dockerignore lets through, by the Docker SDK's reading of it."""
    lines = (ROOT / ".dockerignore").read_text().splitlines()
    paths = exclude_paths(str(ROOT), [line for line in lines if line and not line.startswith("#")])
    return sorted(path for path in paths if (ROOT / path).is_file())


class Image:
    def __init__(self, folder):
        self.opt, self._stages = folder / "opt", folder / "stages"
        self.entrypoint, self.command = [], []
        self._stage = None
        text = (DEPLOY / "Dockerfile").read_text().replace("\\\n", "")
        for line in text.replace("/opt/", f"{self.opt}/").splitlines():
            if line and not line.startswith("#"):
                instruction, _, rest = line.partition(" ")
                getattr(self, f"_{instruction.lower()}")(rest)

    def _from(self, rest):
        """Each stage starts empty, so the last has only what it copies."""
        if self._stage:
            shutil.move(self.opt, self._stages / self._stage)
        version, self._stage = re.fullmatch(r"python:([\d.]+)-slim(?: AS (\w+))?", rest).groups()
        python = from_conda_forge("python", f"python={version}")
        self.env = {"PATH": f"{python.parent}:/usr/bin:/bin"}
        self.user = self.group = 0
        self._arguments, self._folder = {}, self.opt
        self.opt.mkdir()

    def _arg(self, rest):
        self._arguments.update([rest.split("=", 1)])

    def _env(self, rest):
        self.env.update([Template(rest).substitute(self.env).split("=", 1)])

    def _workdir(self, rest):
        self._folder /= rest
        self._folder.mkdir(parents=True)

    def _copy(self, rest):
        match rest.split():
            case [".", "."]:
                for path in build_context():
                    (self._folder / path).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(ROOT / path, self._folder / path)
            case [stage, source, target]:
                kept = self._stages / stage.removeprefix("--from=")
                shutil.copytree(kept / os.path.relpath(source, self.opt), target, symlinks=True)
            case _:
                raise NotImplementedError(rest)

    def _run(self, rest):
        # How pip reaches its index is the machine's business, and not the image's.
        index = {k: v for k, v in os.environ.items() if re.match(r"(?i)pip_|ssl_|.*_proxy$", k)}
        output("sh", "-c", rest, cwd=self._folder, env=index | self._arguments | self.env)

    def _user(self, rest):
        self.user, self.group = map(int, rest.split(":"))

    def _entrypoint(self, rest):
        self.entrypoint = json.loads(rest)

    def _cmd(self, rest):
        self.command = json.loads(rest)
