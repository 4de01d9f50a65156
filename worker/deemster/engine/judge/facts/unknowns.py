"""Three-valued logic. An unknown is the citation of the fact that would have decided."""

from collections.abc import Iterable

from deemster.engine.core.wording import quote
from deemster.engine.judge.facts.citation import Citation
from deemster.engine.judge.facts.paths import FileList
from deemster.engine.judge.facts.view import Facts

Truth = bool | Citation
"""True, false, or the citation of an unknown fact. Compare it with `is`: a citation is truthy."""


def absent(fact_path: str) -> Citation:
    return Citation(
        fact_path,
        expected="present",
        actual="absent",
        message=f"The snapshot does not have {fact_path}.",
        remedy=f"Send a snapshot that has {fact_path}.",
        code="fact_missing",
    )


NO_HEAD_COMMIT = absent("commit_sha")._replace(fact_path="")  # it lies outside `data`


def incomplete_file_list(facts: Facts) -> Citation | None:
    """Why the file list cannot show that a file is absent, or None if it can."""
    if facts.files is None:
        return absent("changes.files")
    if not facts.partial:
        return None
    listed, total = len(facts.files.entries), facts.changes.get("total_files") or 0
    if total > listed:
        extent = f"{listed} of {total} files"
    elif (facts.data.get("ingestion_status") or {}).get("complete") is False:
        extent = "an incomplete ingestion"
    else:
        extent = "changed lines, and no file"
    return Citation(
        "changes.files",
        expected="the whole file list",
        actual=extent,
        message=f"The file list is partial ({extent}), so it cannot show what is absent.",
        remedy="Send the whole file list, or split the change until it can be listed.",
        code="facts_incomplete",
    )


def unknown_status(files: FileList, index: int) -> Citation:
    """For a file whose status the Judge does not know."""
    path, word = files.entries[index].path, files.entries[index].status or ""
    expected = "added, modified, removed or renamed"
    return Citation(
        f"changes.files[{index}].status",
        expected,
        actual=word,
        message=f"The status {quote(word)} of {quote(path)} is not known.",
        remedy=f"Send the status as {expected}.",
        code="facts_incomplete",
        path=path,
    )


def unknown_old_path(files: FileList, index: int) -> Citation:
    """For a file among `renames_without_old_path`."""
    path = files.entries[index].path
    return absent(f"changes.files[{index}].previous_path")._replace(
        message=f"{quote(path)} is renamed, and the snapshot does not say from where.",
        remedy="Send its previous_path. Or send the file as modified, and accept the risk that "
        "its old path is not checked.",
        path=path,
    )


def unseen_submodule(files: FileList, slot: int) -> Citation:
    """For a slot among `submodules_entered_by`."""
    fact_path, path = files.cite(slot)
    return Citation(
        fact_path,
        expected="the files that changed in the submodule",
        actual=path,
        message=f"A pattern names a path inside the submodule {quote(path)}, "
        "whose files are not listed.",
        remedy="Name the whole submodule in the pattern, or leave it out with exclude_paths.",
        code="facts_incomplete",
        path=path,
    )


def every(truths: Iterable[Truth]) -> Truth:
    """False if one is, else the first unknown, else true."""
    found: Truth = True
    for truth in truths:
        if truth is False:
            return False
        if found is True:
            found = truth
    return found


def some(truths: Iterable[Truth]) -> Truth:
    """True if one is, else the first unknown, else false."""
    found: Truth = False
    for truth in truths:
        if truth is True:
            return True
        found = found or truth
    return found


def negation(truth: Truth) -> Truth:
    return not truth if isinstance(truth, bool) else truth
