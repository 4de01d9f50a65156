"""The facts that the Judge does not take as they are sent, read as the other checkers read them."""

from collections.abc import Callable, Sequence
from typing import Any

from deemster.engine.core.paths import extension
from deemster.engine.core.wording import plural, quote, quoted
from deemster.engine.judge.expression.readers import Reader, normal, partial_if, plain
from deemster.engine.judge.expression.run import Run
from deemster.engine.judge.expression.spelling import PATH, STATUS
from deemster.engine.judge.expression.values import Folder, with_gap
from deemster.engine.judge.facts import totals
from deemster.engine.judge.facts.citation import Citation
from deemster.engine.judge.facts.commits import incomplete_commit_list
from deemster.engine.judge.facts.coverage import unreported_files
from deemster.engine.judge.facts.paths import FileList, Status, status_named
from deemster.engine.judge.facts.people import Group, comparable, group_of, known_login, teams_read
from deemster.engine.judge.facts.scanners import incomplete_scans
from deemster.engine.judge.facts.snapshot import ChangedFile, CoveredFile, SuiteCounts
from deemster.engine.judge.facts.unknowns import absent, incomplete_file_list
from deemster.engine.judge.facts.view import Facts, changed_paths


def outside_data(run: Run, snapshot: Any, name: str) -> Any:
    if snapshot.get(name) is None:
        raise run.unknown(absent(name)._replace(fact_path=""))
    return snapshot[name]


def path(run: Run, file: Any, name: str) -> str:
    sent: str = file[name]
    files = run.facts.files
    if files is None or files.is_plain:
        return sent
    found = files.respelt.get(sent, sent)
    if file.get("is_submodule") is True:
        run.spend(3 + len(found) // 32)
        return Folder(found)
    return found


def previous_path(run: Run, file: ChangedFile, name: str) -> str:
    """A file that was not renamed has its own path here."""
    if file.get("previous_path"):
        return path(run, file, "path" if status(run, file, "status") == "added" else name)
    if status(run, file, "status") == "renamed":
        raise run.absent(file, name)
    return path(run, file, "path")


def status(run: Run, file: ChangedFile, name: str) -> Status:
    known = _status_of(file)
    if known is None:
        sent = file.get("status") or ""
        run.spend(len(sent))
        raise run.unknown(run.unusable(file, name, quoted(STATUS.words), quote(sent)))
    return known


OF_ALL_FILES: dict[Reader, Callable[[FileList], Sequence[Any]]] = {
    path: lambda files: files.paths[: len(files.entries)],
    status: lambda files: files.statuses[: len(files.entries)],
    previous_path: FileList.old_paths,
}
"""What these readers give for each file of a list that `is_plain`."""


def _status_of(file: ChangedFile) -> Status | None:
    return status_named(file.get("status"))


def file_extension(run: Run, file: ChangedFile, name: str) -> str:
    found = path(run, file, "path")
    run.spend(4 + len(found) // 2)
    return extension(found).casefold()


def size(nothing_if: Status) -> Reader:
    return lambda run, file, name: 0 if _status_of(file) == nothing_if else plain(run, file, name)


def lines(count: str, none_if: Status, read: Reader) -> Reader:
    """`added_lines` or `removed_lines`. With fewer than the file's count, the list is partial."""

    def read_lines(run: Run, file: Any, name: str) -> list[Any]:
        stated = file.get(count)
        if file.get(name) is None and (stated == 0 or _status_of(file) == none_if):
            return []
        listed: list[Any] = read(run, file, name)
        if len(listed) >= (stated or 0):
            return listed
        run.spend(len(listed))
        wanted, found = f"a list of {plural(stated, 'line')}", f"{len(listed)} of them"
        return with_gap(listed, run.unusable(file, name, wanted, found))

    return read_lines


def previous_owners(run: Run, file: ChangedFile, name: str) -> Any:
    if file.get("previous_owners") is not None:
        return file["previous_owners"]
    previous_path(run, file, "previous_path")  # a file from an unknown place has unknown owners
    return plain(run, file, "owners")


def total(run: Run, changes: Any, name: Any) -> int:
    facts = run.facts
    run.spend(10 + 2 * len(facts.changes.get("files") or ()))
    found = totals.total_files(facts) if name == "total_files" else totals.total_lines(facts, name)
    if found.unknown_fact:
        raise run.unknown(found.unknown_fact)
    return found.amount


def changed_tests(run: Run, metadata: Any, name: str) -> int:
    files = run.facts.files
    run.spend(10 * len(files.entries if files else ()))
    if (stated := totals.stated_test_files(run.facts)) is not None:
        return stated
    if files is None:
        raise run.absent(metadata, name)
    truths = [totals.is_changed_test(files, index) for index in range(len(files.entries))]
    gaps = (truth for truth in truths if isinstance(truth, Citation))
    if gap := next(gaps, None) or incomplete_file_list(run.facts):
        raise run.unknown(gap)
    return truths.count(True)


def test_count(run: Run, tests: SuiteCounts, name: str) -> Any:
    if tests.get("finished") is False:
        raise run.unknown(run.unusable(tests, "finished", "a whole run", "one that was cut short"))
    return plain(run, tests, name)


def covered(run: Run, counts: Any, name: str) -> Any:
    """`covered` or `patch_covered`."""
    coverable = counts.get(name.replace("covered", "coverable"))
    count = (plain if name == "covered" else patch_count)(run, counts, name)
    if coverable is not None and count > coverable:
        raise run.unknown(run.unusable(counts, name, "at most the coverable lines", "more"))
    return count


def patch_count(run: Run, file: CoveredFile, name: str) -> Any:
    """A file that the change does not touch has no changed lines."""
    if file.get(name) is None:
        sent, facts = file.get("path"), run.facts
        run.spend(5)
        if file.get("patch_coverable") == 0:
            return 0
        is_listed = sent is None or normal(run, PATH, sent) in facts.once(changed_paths)
        if not (is_listed or facts.once(incomplete_file_list)):
            return 0
    return plain(run, file, name)


_partial_files = partial_if(lambda run: incomplete_file_list(run.facts))


def changed_files(run: Run, changes: Any, name: str) -> Any:
    return (_partial_files if run.facts.partial else plain)(run, changes, name)


def gap_in_commits(run: Run) -> Citation | None:
    return run.facts.once(incomplete_commit_list)


def gap_in_findings(run: Run) -> Citation | None:
    """Every scanner has to have finished, and those that the expression names have to have run."""
    gaps = (next(incomplete_scans(run.facts, tools), None) for tools in (run.needs.tools, ()))
    return next(filter(None, gaps), None)


def gap_in_coverage(run: Run) -> Citation | None:
    """The coverage of the change is not known while the report may lack a changed file."""
    return run.facts.once(_unreported) if run.needs.patch_coverage else None


def teams(run: Run, data: Any, name: str) -> dict[str, Any]:
    """The whole map, as a variable may hold it. `teams[team]` opens only that team."""
    plain(run, data, name)
    names = run.once(_team_names, data)
    return {team: members(run, team) for team in sorted(names) if is_group(team)}


def members(run: Run, team: str) -> list[str]:
    """`teams[team]`, with the members of the teams that it lists."""
    run.spend(20 + len(team))
    if not is_group(team):
        raise run.unknown(_not_a_team(team))
    if "/" not in team and comparable(team) not in run.once(_team_names, run.facts.data):
        raise run.unknown(absent(f"teams[{quote(team)}]"))
    return run.once(_members, _group(run, team))


def member_of(run: Run, login: str, team: str) -> bool:
    """`team` may be a login, as a file's owner may."""
    run.spend(6 + (len(login) + len(team)) // 2)
    if not is_group(team) and comparable(team) in run.once(_team_names, run.facts.data):
        raise run.unknown(_not_a_team(team))
    truth = _group(run, team).has(login) if known_login(login) and known_login(team) else _NO_LOGIN
    if isinstance(truth, Citation):
        raise run.unknown(truth)
    return truth


def is_group(name: str) -> bool:
    """Whether the Judge looks the name up in `teams`."""
    return bool(teams_read([name]))


def _not_a_team(name: str) -> Citation:
    message, remedy = f"{quote(name)} is not the name of a team.", "Name the team as org/team."
    return Citation("", "org/team", quote(name), message, remedy, "facts_incomplete")


_NO_LOGIN = Citation(
    "", "a login", '""', "A login is empty.", "Send the login.", "facts_incomplete"
)


def _team_names(run: Run, data: Any) -> set[str]:
    sent = data.get("teams") or {}
    run.spend(sum(5 + len(team) // 2 for team in sent))
    return {comparable(team) for team, logins in sent.items() if logins is not None}


def _members(run: Run, group: Group) -> list[str]:
    run.spend(10 * len(group.logins))
    logins = sorted(filter(known_login, group.logins))
    return with_gap(logins, group.unknown_fact or group.unmapped_address)


def _group(run: Run, team: str) -> Group:
    key = _group, team
    if key not in run.memo:
        run.spend(200)
        run.memo[key] = group_of([team], run.facts)
    found: Group = run.memo[key]
    return found


def _unreported(facts: Facts) -> Citation | None:
    for position, file in enumerate((facts.data.get("coverage") or {}).get("files") or ()):
        if file.get("path") is None:
            return absent(f"coverage.files[{position}].path")
    files = facts.files
    unreported = unreported_files(facts, files, range(len(files.entries))) if files else []
    return unreported[0] if unreported else incomplete_file_list(facts)
