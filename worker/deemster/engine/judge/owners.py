"""Code owners: each owned file needs the approval of one of its owners."""

from collections.abc import Sequence

from deemster.engine.core.wording import quote
from deemster.engine.judge.approval import Approval, by_members, discounted
from deemster.engine.judge.doubts import Truth, absent, missing, some, unlisted
from deemster.engine.judge.facts import Facts
from deemster.engine.judge.outcome import Citation, Outcome, failed_by_each, passed_unless
from deemster.engine.judge.people import group_of
from deemster.engine.judge.phrases import quoted
from deemster.engine.judge.scope import Scope


def owners_agree(approvals: Sequence[Approval], facts: Facts, scope: Scope | None) -> Outcome:
    if scope is None:
        return missing("changes.files")
    by_owners: dict[tuple[str, ...], Truth] = {(): True}
    unapproved, doubt = [], None
    for index in scope.indexes():
        owners = scope.files.entries[index].get("owners")
        if owners is None:
            doubt = doubt or absent(f"changes.files[{index}].owners")
            continue
        if tuple(owners) not in by_owners:
            by_owners[tuple(owners)] = _one_approved(owners, approvals, facts)
        approved = by_owners[tuple(owners)]
        if approved is False:
            unapproved.append(index)
        elif approved is not True:
            doubt = doubt or approved
    if unapproved:
        citations = (_unapproved(index, scope, approvals, facts) for index in unapproved)
        return failed_by_each(citations, len(unapproved))
    return passed_unless(doubt or unlisted(facts))


def _one_approved(owners: Sequence[str], approvals: Sequence[Approval], facts: Facts) -> Truth:
    if facts.data.get("reviews") is None:
        return absent("reviews")
    return some(a.counts for a in by_members(approvals, group_of(owners, facts), ""))


def _unapproved(index: int, scope: Scope, approvals: Sequence[Approval], facts: Facts) -> Citation:
    file = scope.files.entries[index]
    owners = file.get("owners") or []
    group = group_of(owners, facts)
    theirs = [approval for approval in approvals if group.has(approval.standing.user) is True]
    return Citation(
        f"changes.files[{index}].owners",
        expected=f"an approval by {quoted(owners)}",
        actual="none",
        message=f"No owner of {quote(file['path'])} has approved.{discounted(theirs)}",
        remedy=f"Get an approval from {quoted(owners)}.",
        path=file["path"],
    )
