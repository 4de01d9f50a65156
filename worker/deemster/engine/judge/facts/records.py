"""The facts that come by the thousand, as the checkers go through them.

A field of a struct is read three times as fast as a key of a dict. Each class has the fields of
its namesake in `snapshot.py`, and building it checks their types.
"""

from typing import Any

from msgspec import Struct

from deemster.engine.judge.facts.snapshot import Count


class _Record(Struct, forbid_unknown_fields=True, gc=False):
    pass


class LineRecord(_Record):
    line: Count | None = None
    text: str | None = None


class FileRecord(_Record):
    path: str
    previous_path: str | None = None
    extension: str | None = None
    status: str | None = None
    additions: Count | None = None
    deletions: Count | None = None
    is_test_file: bool | None = None
    size_bytes: Count | None = None
    previous_size_bytes: Count | None = None
    added_lines: list[LineRecord] | None = None
    owners: list[str] | None = None
    previous_owners: list[str] | None = None
    removed_lines: Any = None
    is_submodule: Any = None


class CoverageRecord(_Record):
    path: str | None = None
    covered: Count | None = None
    coverable: Count | None = None
    patch_covered: Count | None = None
    patch_coverable: Count | None = None


class ChangeRecords(Struct):
    files: list[FileRecord] | None = None


class ReportRecords(Struct):
    files: list[CoverageRecord] | None = None


class CoverageRecords(ReportRecords):
    base: ReportRecords | None = None


class Records(Struct):
    """The lists of a snapshot's `data`, each in the same place as there."""

    changes: ChangeRecords | None = None
    coverage: CoverageRecords | None = None
