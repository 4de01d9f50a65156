from bisect import bisect_right
from collections.abc import Iterator, Sequence

from msgspec import Struct
from pydantic import Field

from deemster.engine.core.wording import plural, quote, quoted
from deemster.engine.judge.facts.citation import Citation
from deemster.engine.judge.facts.paths import FileList
from deemster.engine.judge.facts.records import FileRecord
from deemster.engine.judge.facts.unknowns import absent, incomplete_file_list
from deemster.engine.judge.facts.view import FILE_LIST, Facts
from deemster.engine.judge.rules.outcome import (
    Outcome,
    failed_by_each,
    missing,
    pass_citation,
    passed_unless,
)
from deemster.engine.judge.rules.parameters import LineRegexes, Statuses
from deemster.engine.judge.rules.regexes import Regex, first_matches
from deemster.engine.judge.rules.scope import Scope, ScopedChecker


class _AddedLines(Struct):
    """The lines of one file whose text is known, and their positions among its lines."""

    texts: list[bytes]
    positions: Sequence[int]
    unknown_fact: Citation | None


class Content(ScopedChecker):
    """The lines that the pull request adds must not contain forbidden text.

    A violation gives the file and the line number. It never shows the text, which may be a secret.
    Moving a file adds no line, so use `files` to keep files from being moved into a folder.
    """

    forbid: LineRegexes = Field(description="No added line may contain a match for any of these.")
    statuses: Statuses | None = Field(None, description="Check only the files with these statuses.")

    def check_scope(self, facts: Facts, scope: Scope | None) -> Outcome:
        if scope is None:
            return missing("changes.files")
        return scope.check_by_status(self.statuses, lambda seen: self._search(facts, seen))

    def _search(self, facts: Facts, scope: Scope) -> Outcome:
        files, known = scope.files, facts.once(_lines_by_file)
        indexes, starts, unknown_fact = scope.indexes(), [], None
        texts: list[bytes] = []
        for index in indexes:
            if (added := known.get(index)) is None:
                added = known[index] = _added_lines(files, index, facts)
            starts.append(len(texts))
            texts += added.texts
            unknown_fact = unknown_fact or added.unknown_fact
        found = first_matches(self.forbid, texts, facts.budget)

        def cite(number: int) -> Citation:
            file = bisect_right(starts, number) - 1
            index = indexes[file]
            position = known[index].positions[number - starts[file]]
            return _cite(files.entries, index, position, found[number])

        if found:
            return failed_by_each(map(cite, sorted(found)), len(found))
        return passed_unless(unknown_fact or incomplete_file_list(facts))

    def reads(self) -> Iterator[str]:
        yield from (*FILE_LIST, "changes.files.added_lines", "changes.files.additions")

    def explain_pass(self, facts: Facts) -> Iterator[Citation]:
        sources = quoted([regex.source for regex in self.forbid])
        message, remedy = f"No added line matches {sources}.", f"Add a line that matches {sources}."
        yield pass_citation("changes.files", "no match", message, remedy)


def _added_lines(files: FileList, index: int, facts: Facts) -> _AddedLines:
    lines = files.entries[index].added_lines or ()
    facts.budget.spend(50 + 6 * len(lines))
    texts = [line.text.encode() for line in lines if line.text is not None]
    unknown_fact = _unseen_lines(files, index)
    if len(texts) == len(lines):
        return _AddedLines(texts, range(len(lines)), unknown_fact)
    first = [line.text for line in lines].index(None)
    return _AddedLines(
        texts,
        [position for position, line in enumerate(lines) if line.text is not None],
        unknown_fact or absent(f"changes.files[{index}].added_lines[{first}].text"),
    )


def _lines_by_file(facts: Facts) -> dict[int, _AddedLines]:
    """Filled by the first rule that sees each file."""
    return {}


def _unseen_lines(files: FileList, index: int) -> Citation | None:
    file = files.entries[index]
    lines, additions = file.added_lines, file.additions
    if lines is not None and len(lines) >= (additions or 0):
        return None
    fact_path = f"changes.files[{index}].added_lines"
    if lines is None:
        adds_nothing = additions == 0 or files.statuses[index] == "removed"
        return None if adds_nothing else absent(fact_path)._replace(path=file.path)
    expected = plural(additions or 0, "added line")
    return Citation(
        fact_path,
        expected,
        actual=str(len(lines)),
        message=f"The snapshot has {len(lines)} of the {expected} of {quote(file.path)}.",
        remedy="Send every added line, or leave the file out with exclude_paths.",
        code="facts_incomplete",
        path=file.path,
    )


def _cite(entries: list[FileRecord], index: int, position: int, regex: Regex) -> Citation:
    path = entries[index].path
    line = (entries[index].added_lines or [])[position].line
    place = f"{'an added line' if line is None else f'line {line}'} of {quote(path)}"
    return Citation(
        f"changes.files[{index}].added_lines[{position}]",
        expected=f"no match for {quote(regex.source)}",
        actual="a match",
        message=f"The forbidden {quote(regex.source)} is found in {place}.",
        remedy=f"Remove or rewrite {place}.",
        path=path,
        line=line,
    )
