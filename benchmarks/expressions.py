"""`all` over the changed files, beside the C++ binding of CEL.

Both start from a compiled expression and a snapshot that is parsed and valid, as in a worker. The
time includes handing over the facts: for deemster, building its view of them, and for the binding,
converting them. Run as `python -m benchmarks.expressions`.
"""

import sys
from collections.abc import Callable

from benchmarks.measure import Sample, cpu_seconds, figure, target
from benchmarks.peers.cel_cpp import VERSION, cel_module
from benchmarks.policies import changed_file
from deemster.engine.core.values import JsonObject
from deemster.engine.judge.checkers import CHECKERS
from deemster.engine.judge.facts.reading import read_snapshot
from deemster.engine.judge.facts.records import Records
from deemster.engine.judge.facts.view import Facts
from deemster.engine.judge.policies.compiler import compile_policies

ALL = "changes.files.all(f, f.additions < 500)"
WITH_PATHS = "changes.files.all(f, f.additions < 500 && !f.path.endsWith('.exe'))"
_FILES_PER_REPEAT = 30_000

Holds = Callable[[JsonObject, Records], bool]


def ours(source: str) -> Holds:
    policy = {"policy_version_id": "p1", "level": "MANDATORY", "policy_type": "expression"}
    compiled = compile_policies([policy | {"parameters": {"require": source}}], CHECKERS)
    (checker,) = compiled.checkers

    def holds(data: JsonObject, records: Records) -> bool:
        facts = Facts({"id": "s1", "data": data}, compiled.matcher, data, records=records)
        return checker.check(facts).verdict == "PASS"

    return holds


def theirs(source: str) -> Holds:
    cel = cel_module()
    expression = cel.NewEnv(variables={"changes": cel.Type.DYN}).compile(source)
    return lambda data, _: expression.eval(data=data).value() is True


def repeated(holds: Holds, files: int) -> Callable[[], None]:
    data = {"changes": {"files": [changed_file(number) for number in range(files)]}}
    _, records = read_snapshot({"id": "s1", "data": data})

    def run() -> None:
        for _ in range(_FILES_PER_REPEAT // files):
            if not holds(data, records):
                raise SystemExit("The expression was not true.")

    return run


def compared(source: str, files: int) -> Sample:
    """Prints both times, and gives ours over the binding's."""
    contenders = {"deemster": ours(source), f"cel-expr-python {VERSION}": theirs(source)}
    runs = {name: repeated(holds, files) for name, holds in contenders.items()}
    seconds = cpu_seconds(runs, repeats=15)
    for name, sample in seconds.items():
        figure(f"{files:,} files, {name}", sample.scaled(1e6 * files / _FILES_PER_REPEAT), "µs")
    mine, peer = seconds.values()
    return mine.over(peer)


def main() -> int:
    print(ALL)
    met = [
        target(f"{files:,} files, over the binding", compared(ALL, files), at_most=1 / 3)
        for files in (20, 3000)
    ]
    runs = {str(files): repeated(ours(ALL), files) for files in (3000, 30_000)}
    small, large = cpu_seconds(runs, repeats=25).values()
    met.append(target("30,000 files over 3,000", large.over(small).scaled(10), at_most=12))
    print(WITH_PATHS)
    for files in (20, 3000):
        figure(f"{files:,} files, over the binding", compared(WITH_PATHS, files), "")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
