"""`deemster whatif` over a record of 100,000 requests: its use of the cores, and its memory."""

import random
import subprocess
import sys
import time
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import orjson
import psutil

from benchmarks.measure import Sample, figure, target
from deemster.audit.parallel import cores
from deemster.audit.record.lines import request_line
from deemster.streams.entries import read_entry

FEW, MANY, REPEATS = 10_000, 100_000, 3
POLICIES = Path(__file__).parents[1] / "examples" / "policy-tests" / "policies.yml"


class Run(NamedTuple):
    seconds: float
    busy_cores: float
    idle_cores: float
    """What is neither busy nor idle went to other programs."""
    megabytes: float
    """The peak resident size of the command and its processes together."""


def write_record(path: Path, count: int) -> None:
    """Pull requests of 1 to 40 files, as the recorder writes them."""
    rng = random.Random(0)
    request = orjson.loads((files("deemster") / "examples" / "judge.json").read_bytes())
    snapshot = request["fact_snapshot"]
    file = snapshot["data"]["changes"]["files"][0]
    snapshot["data"]["metadata"]["test_files_changed_count"] = 1
    with path.open("wb") as record:
        for number in range(count):
            folders = rng.choices(["auth", "cart", "web"], [1, 50, 50], k=rng.randint(1, 40))
            changed = [file | {"path": f"src/{f}/m{rng.randrange(999)}.py"} for f in folders]
            snapshot["data"]["changes"] |= {"files": changed, "total_files": len(changed)}
            snapshot["pr_number"] = number
            entry = read_entry("judge", b"1-%d" % number, {b"data": orjson.dumps(request)})
            record.write(request_line("judge", entry) + b"\n")


def run(record: Path, count: int, *options: str) -> Run:
    command = [sys.executable, "-m", "deemster", "whatif", "--policies", str(POLICIES), str(record)]
    start, before, peak = time.perf_counter(), _children_seconds(), 0
    idle_before = psutil.cpu_times().idle
    with psutil.Popen(
        [*command, "--format", "json", *options], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            peak = max(peak, _resident(process))
            time.sleep(0.05)
        report = orjson.loads(process.stdout.read())
    seconds = time.perf_counter() - start
    if report["total"] != count or not report["changed"]:
        raise SystemExit("Not all were judged, or none changed, so this measures nothing.")
    busy, idle = _children_seconds() - before, psutil.cpu_times().idle - idle_before
    return Run(seconds, busy / seconds, idle / seconds, peak / 1e6)


def _children_seconds() -> float:
    times = psutil.Process().cpu_times()
    return times.children_user + times.children_system


def _resident(process: psutil.Process) -> int:
    try:
        return sum(one.memory_info().rss for one in (process, *process.children(recursive=True)))
    except psutil.NoSuchProcess:
        return 0


def main() -> bool:
    print(f"whatif, on {cores()} cores")
    with TemporaryDirectory() as folder:
        small, large = Path(folder, "few.jsonl"), Path(folder, "many.jsonl")
        write_record(small, FEW)
        write_record(large, MANY)
        rounds = [
            (run(small, FEW), run(large, MANY), run(large, MANY, "--processes", "1"))
            for _ in range(REPEATS)
        ]
    few, many, alone = (
        {field: Sample([getattr(one, field) for one in runs]) for field in Run._fields}
        for runs in zip(*rounds, strict=True)
    )
    figure(f"{MANY:,} requests", many["seconds"], "s")
    figure("speed, over that of one process", alone["seconds"].over(many["seconds"]), "times")
    figure(f"peak memory for {MANY:,}", many["megabytes"], "MB")
    figure("left idle on the machine", many["idle_cores"], "cores")
    share = many["busy_cores"].scaled(1 / cores())
    growth = many["megabytes"].over(few["megabytes"])
    return all(
        [
            target("share of all cores kept busy", share, at_least=0.8),
            target(f"memory for {MANY:,}, over that for {FEW:,}", growth, at_most=1.5),
        ]
    )


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
