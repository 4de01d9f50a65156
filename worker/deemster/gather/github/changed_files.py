"""A pull request's files. GitHub lists at most 3,000, and leaves out large patches."""

import re
from collections.abc import Iterable
from typing import Annotated, ClassVar

from pydantic import BeforeValidator

from deemster.engine.core.wording import describe, listing, quote
from deemster.engine.judge.facts.paths import Status, status_named
from deemster.files.json_stream import Count
from deemster.files.reading import Warn
from deemster.gather.changes import Change, Changes, escape_path
from deemster.gather.file_kinds import has_binary_extension
from deemster.gather.github.answers import Answer, Resource, read_items
from deemster.gather.github.event import Pull

_MOST_LISTED = 3000
_PAGE_SIZES = (30, 100)
_EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
_SUBMODULE_PATCH = re.compile(r"@@ [-+, 01]+ @@(?:\n[-+]Subproject commit [0-9a-f]{40,64}){1,2}\n?")


def _known_status(word: object) -> Status:
    if (status := status_named(str(word))) is None:
        raise ValueError(f"found {describe(word)}, wanted added, modified, removed or renamed")
    return status


class _File(Resource):
    # A null `sha` says that only the mode changed, and a null `blob_url` that it is a submodule.
    NULL_MEANS: ClassVar = {"sha": "", "blob_url": ""}

    filename: str
    previous_filename: str | None = None
    status: Annotated[Status, BeforeValidator(_known_status)] = "modified"
    sha: str | None = None
    blob_url: str | None = None
    additions: Count | None = None
    deletions: Count | None = None
    patch: str | None = None

    @property
    def is_blank(self) -> bool:
        """GitHub lists a binary file so, but also UTF-16 text and a diff too large to count."""
        is_explained = self.sha == _EMPTY_BLOB or (self.sha == "" and self.status == "modified")
        return not (self.patch or self.additions or self.deletions or is_explained)

    @property
    def may_be_text(self) -> bool:
        """For a blank file. One that was only moved is blank too, and has no lines."""
        return self.status != "renamed" and not has_binary_extension(self.filename)

    @property
    def is_submodule(self) -> bool:
        return bool(_SUBMODULE_PATCH.fullmatch(self.patch)) if self.patch else self.blob_url == ""


def read_files(answers: Iterable[Answer], pull: Pull | None, warn: Warn) -> Changes:
    listed = read_items(answers, _File, "a list of changed files")
    # Pages may overlap. A file that changes its type may be listed as removed and as added.
    distinct = {(file.filename, file.status): file for file in listed}
    files = [distinct[key] for key in sorted(distinct)]
    complete = _is_complete(len(files), pull.changed_files if pull else None, warn)
    uncounted = _uncounted(files, pull if complete else None)
    changes = [_change(file, is_counted=file.filename not in uncounted) for file in files]
    if lacking := [quote(change.path) for change in changes if not change.has_all_lines]:
        warn(f"GitHub left out the patch of {listing(lacking)}; --base reads it from git")
    return Changes(changes, complete)


def _is_complete(listed: int, total: int | None, warn: Warn) -> bool:
    if total is not None:
        if listed < total:
            warn(f"The list has {listed} of {total} changed files; save every page, or use --base")
        return listed >= total
    if listed >= _MOST_LISTED:
        warn(f"GitHub lists at most {_MOST_LISTED} files, so the list is taken for partial")
        return False
    if listed in _PAGE_SIZES:
        warn(f"The list of {listed} files may be one page of more; --github-event would tell")
    return True


def _uncounted(files: list[_File], pull: Pull | None) -> set[str]:
    """The files whose zero counts cannot be believed."""
    is_short = False
    if pull and pull.additions is not None and pull.deletions is not None:
        listed = sum((file.additions or 0) + (file.deletions or 0) for file in files)
        is_short = listed < pull.additions + pull.deletions
    return {file.filename for file in files if file.is_blank and (is_short or file.may_be_text)}


def _change(file: _File, *, is_counted: bool) -> Change:
    previous = file.previous_filename if file.status == "renamed" else None
    change = Change(
        path=escape_path(file.filename),
        status=file.status,
        previous_path=previous and escape_path(previous),
        additions=file.additions if is_counted or file.status == "removed" else None,
        deletions=file.deletions if is_counted else None,
        is_submodule=file.is_submodule,
    )
    change.read_patch(file.patch or "")
    return change
