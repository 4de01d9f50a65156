"""Programs that some tests need, fetched from conda-forge into .tools/ when they are missing."""

import fcntl
import shutil
import subprocess
from pathlib import Path

from tests.support.commands import ROOT

TOOLS = ROOT / ".tools"


def tool(program, package):
    """The program from PATH, or else from `package`."""
    on_path = shutil.which(program)
    return Path(on_path) if on_path else from_conda_forge(program, package)


def from_conda_forge(program, package):
    """`package` may pin a version, as `python=3.14` does."""
    folder = TOOLS / package.replace("=", "-")
    TOOLS.mkdir(exist_ok=True)
    with (TOOLS / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # tests run in several processes
        if not (folder / "bin" / program).exists():
            conda = next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)
            assert conda, f"Install {program}, or micromamba so that it can be fetched."
            print(f"Installing {package} from conda-forge into {folder}")
            create = [conda, "create", "--yes", "--quiet", "--prefix", folder]
            subprocess.run(
                [*create, "--override-channels", "-c", "conda-forge", package], check=True
            )
    return folder / "bin" / program
