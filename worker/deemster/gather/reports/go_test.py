"""The output of `go test -json`. A test and each of its subtests count once each."""

import re
import secrets
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

import orjson

from deemster.engine.core.wording import quote
from deemster.files.reading import SourceError
from deemster.gather.reports.formats import Report
from deemster.gather.reports.suite_counts import Outcome, Tally

_ENDINGS: dict[str, Outcome] = {"skip": "skipped", "pass": "passed", "fail": "failed"}
_RANKS = list(_ENDINGS.values())
# Before Go 1.24, a package that does not build gets this line among the events.
_NOT_BUILT = re.compile(r"FAIL\s+(\S+) \[(?:build|setup) failed\]")
_CRASH = re.compile(f"panic: |fatal error: |{_NOT_BUILT.pattern}")
_CRASH_INITIALS = "pfF"
_LINES_AT_ONCE = 200


@dataclass
class _Package:
    tests: dict[str, Outcome] = field(default_factory=dict)
    running: dict[str, int] = field(default_factory=dict)
    has_ended: bool = False
    has_failed: bool = False
    has_crashed: bool = False

    def note(self, action: str, test: str, output: str) -> None:
        if action == "start":
            self.has_ended = False
        elif action == "run" and not test.startswith("Benchmark"):  # those get no "pass"
            self.running[test] = self.running.get(test, 0) + 1
            self.has_ended = False
        elif action not in _ENDINGS:
            if _CRASH.match(output):
                self.has_crashed = True
        elif test:
            if others := self.running.pop(test, 0) - 1:
                self.running[test] = others
            self._end_test(test, _ENDINGS[action])
        else:
            self.has_ended = True
            self.has_failed |= action == "fail"

    def add_to(self, tally: Tally) -> None:
        is_bad = self.has_failed or not self.has_ended
        left_running = [test for test, count in self.running.items() if count > 0]
        for test in left_running:
            # In a package that passes, the test's own output has swallowed its last event.
            self._end_test(test, "failed" if is_bad else "passed")
        tally.outcomes.update(self.tests.values())
        if is_bad:
            tally.outcomes["failed"] += "failed" not in self.tests.values()
            tally.finished &= self.has_ended and not (left_running or self.has_crashed)

    def _end_test(self, test: str, outcome: Outcome) -> None:
        """`-count` runs a test several times, and one failure fails it."""
        earlier = self.tests.setdefault(test, outcome)
        if earlier != outcome:
            self.tests[test] = max(outcome, earlier, key=_RANKS.index)


def read_go_test(report: Report) -> Tally:
    tally = Tally()
    packages: dict[str, _Package] = defaultdict(_Package)
    for number, (line, event) in enumerate(chain.from_iterable(_parsed(report.lines)), start=1):
        if type(event) is not dict:  # what `2>&1` mixed in
            if not_built := _NOT_BUILT.match(line.strip()):
                packages[not_built[1]].note("fail", "", "")
                tally.finished = False
            continue
        action, package = event.get("Action"), event.get("Package", "")
        test, output = event.get("Test", ""), event.get("Output", "")
        if not (action and str is type(action) is type(package) is type(test) is type(output)):
            cause = f"found {quote(line.strip())}, wanted a whole event of `go test`"
            raise SourceError(report.path, cause, number)
        if action == "output" and output[:1] not in _CRASH_INITIALS and package in packages:
            continue  # half of all events, and they change nothing
        if action == "build-fail":
            tally.finished = False
        elif action != "build-output":
            packages[package].note(action, test, output)
    for events in packages.values():
        events.add_to(tally)
    return tally


def _parsed(lines: Iterator[str]) -> Iterator[Iterator[tuple[str, Any]]]:
    """Each line with its value. Parsing many as one list is quicker, if each is one JSON value.

    A number that no report can foresee goes between them, and shows whether that is so.
    """
    mark = secrets.randbits(32)
    while batch := list(islice(lines, _LINES_AT_ONCE)):
        try:
            values = orjson.loads(f"[{f',{mark},'.join(batch)}]")
        except orjson.JSONDecodeError:
            values = []
        is_whole = len(values) % 2 and values[1::2] == [mark] * (len(batch) - 1)
        yield zip(batch, values[::2] if is_whole else map(_event, batch), strict=True)


def _event(line: str) -> Any:
    """None if the line is not meant as an event, and an empty one if it is damaged."""
    line = line.strip()
    try:
        return orjson.loads(line) if line.startswith("{") else None
    except orjson.JSONDecodeError:
        return {}
