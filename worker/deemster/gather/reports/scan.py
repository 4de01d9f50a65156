"""What every format of findings comes down to."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field

from deemster.engine.judge.facts.snapshot import Finding
from deemster.gather.reports.checkout import Named

LONGEST_MESSAGE = 1000

Located = tuple[Finding, Named | None]
"""A finding, and its file, which is yet to be found in the repository."""


class LocatedList:
    """Kept as two lists: a pair for each finding would keep the garbage collector busy."""

    def __init__(self, located: Iterable[Located] = ()) -> None:
        self.findings: list[Finding] = []
        self.files: list[Named | None] = []
        for finding, file in located:
            self.findings.append(finding)
            self.files.append(file)

    def add(self, finding: Finding, file: Named | None) -> None:
        self.findings.append(finding)
        self.files.append(file)


@dataclass
class Scan:
    """One run of one tool."""

    tool: str
    results: LocatedList = field(default_factory=LocatedList)
    errors: LocatedList = field(default_factory=LocatedList)
    """The tool's own errors, such as a file that it could not parse."""
    fault: str = ""
    """Why the run as a whole cannot be trusted, in words that follow the tool's name."""
    has_results: bool = True
    """False if it has such a fault and lists no result at all."""


def new_finding(tool: str, level: str, rule: str | None, message: str | None, line: int) -> Finding:
    finding: Finding = {"tool": tool, "level": level}
    if rule:
        finding["rule"] = sys.intern(rule)  # a few names, repeated many times
    if message:
        finding["message"] = message
    if line > 0:
        finding["line"] = line
    return finding
