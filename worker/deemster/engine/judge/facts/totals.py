"""The size of the whole change. A stated total holds unless the files contradict it."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from deemster.engine.judge.facts.citation import Citation
from deemster.engine.judge.facts.paths import FileList
from deemster.engine.judge.facts.unknowns import (
    Truth,
    absent,
    incomplete_file_list,
    unknown_status,
)
from deemster.engine.judge.facts.view import Facts

LineFigure = Literal["additions", "deletions"]


class Total(Struct):
    """With an unknown fact, the amount is a lower bound."""

    amount: int
    fact_path: str
    unknown_fact: Citation | None = None


def total_files(facts: Facts) -> Total:
    stated, files = facts.changes.get("total_files"), facts.files
    listed = 0 if files is None else len(files.entries)
    if stated is not None and stated >= listed and (stated or not facts.states_changed_lines):
        return Total(stated, "changes.total_files")
    if files is None and stated is None:
        return Total(0, "", absent("changes.total_files"))
    return Total(listed, "changes.files", incomplete_file_list(facts))


def total_lines(facts: Facts, figure: LineFigure) -> Total:
    """The larger of the stated total and the sum over the files."""
    stated, files = facts.changes.get(figure), facts.files
    if stated is not None and stated >= facts.once(_listed_lines)[figure]:
        return Total(stated, "changes")
    if files is None:
        return Total(0, "changes", absent(f"changes.{figure}"))
    return lines_of(facts, files, range(len(files.entries)), figure)


def lines_of(facts: Facts, files: FileList, indexes: Sequence[int], figure: LineFigure) -> Total:
    files.spend(len(indexes), 2)
    entries, lines, unknown_fact = files.entries, 0, None
    for index in indexes:
        if (count := getattr(entries[index], figure)) is not None:
            lines += count
        elif unknown_fact is None:
            unknown_fact = absent(f"changes.files[{index}].{figure}")
    return Total(lines, "changes.files", unknown_fact or incomplete_file_list(facts))


def _listed_lines(facts: Facts) -> dict[LineFigure, int]:
    additions = deletions = 0
    for file in facts.files.entries if facts.files else ():
        additions += file.additions or 0
        deletions += file.deletions or 0
    return {"additions": additions, "deletions": deletions}


def is_changed_test(files: FileList, index: int) -> Truth:
    """A test that was removed, or none of whose lines changed, does not come with the change."""
    file, status = files.entries[index], files.statuses[index]
    if file.is_test_file is False or status == "removed" or file.additions == file.deletions == 0:
        return False
    if file.is_test_file is None:
        return absent(f"changes.files[{index}].is_test_file")
    return status is not None or unknown_status(files, index)


def stated_test_files(facts: Facts, enough: int | None = None) -> int | None:
    """`metadata.test_files_changed_count`, unless a whole file list shows fewer.

    The files are read only until they prove `enough` tests, if that is given.
    """
    stated, files = (facts.data.get("metadata") or {}).get("test_files_changed_count"), facts.files
    if not stated or files is None or facts.partial:
        return stated
    possible = proven = 0
    for index, file in enumerate(files.entries):
        if file.is_test_file is not False and (test := is_changed_test(files, index)):
            possible, proven = possible + 1, proven + (test is True)
            if possible == stated or proven == enough:
                return stated
    return None
