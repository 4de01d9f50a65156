"""Code owners: each owned file needs the approval of one of its owners."""

from collections.abc import Sequence
from typing import Literal

from deemster.engine.core.wording import quote
from deemster.engine.judge.approval import Approval, by_members, discounted
from deemster.engine.judge.doubts import Truth, absent, missing, some, unlisted
from deemster.engine.judge.facts import Facts
from deemster.engine.judge.outcome import Citation, Outcome, failed_by_each, passed_unless
from deemster.engine.judge.people import group_of
from deemster.engine.judge.phrases import quoted
from deemster.engine.judge.scope import Scope

OwnerFact = Literal["owners", "previous_owners"]

# A move needs the owners of both paths, or it would take a file out of its owners' hands.
_OWNER_FACTS: tuple[OwnerFact, ...] = ("owners", "previous_owners")


def owners_agree(approvals: Sequence[Approval], facts: Facts, scope: Scope | None) -> Outcome:
    if scope is None:
        return missing("changes.files")
    by_owners: dict[tuple[str, ...], Truth] = {(): True}
    unapproved, doubt = [], None
    for index in scope.indexes():
        file = scope.files.entries[index]
        if file.get("owners") is None:
            doubt = doubt or absent(f"changes.files[{index}].owners")
        for fact in _OWNER_FACTS:
            owners = tuple(file.get(fact) or ())
            if owners not in by_owners:
                by_owners[owners] = _one_approved(owners, approvals, facts)
            approved = by_owners[owners]
            if approved is False:
                unapproved.append((index, fact))
            elif approved is not True:
                doubt = doubt or approved
    if unapproved:
        citations = (_unapproved(*place, scope, approvals, facts) for place in unapproved)
        return failed_by_each(citations, len(unapproved))
    return passed_unless(doubt or unlisted(facts))


def _one_approved(owners: Sequence[str], approvals: Sequence[Approval], facts: Facts) -> Truth:
    if facts.data.get("reviews") is None:
        return absent("reviews")
    return some(a.counts for a in by_members(approvals, group_of(owners, facts), ""))


def _unapproved(
    index: int, fact: OwnerFact, scope: Scope, approvals: Sequence[Approval], facts: Facts
) -> Citation:
    file = scope.files.entries[index]
    owners = file.get(fact) or []
    path = file["path"] if fact == "owners" else file.get("previous_path") or file["path"]
    group = group_of(owners, facts)
    theirs = [approval for approval in approvals if group.has(approval.standing.user) is True]
    return Citation(
        f"changes.files[{index}].{fact}",
        expected=f"an approval by {quoted(owners)}",
        actual="none",
        message=f"No owner of {quote(path)} has approved.{discounted(theirs)}",
        remedy=f"Get an approval from {quoted(owners)}.",
        path=file["path"],
    )
