"""Approvals, and why some do not count."""

from collections.abc import Sequence
from typing import NamedTuple

from deemster.engine.core.wording import listing, quote
from deemster.engine.judge.doubts import Truth, every
from deemster.engine.judge.people import Group
from deemster.engine.judge.reviews import Standing


class Approval(NamedTuple):
    """A person's latest review, and whether it counts as an approval."""

    standing: Standing
    counts: Truth
    why_not: str = ""

    def provided(self, condition: Truth, otherwise: str) -> "Approval":
        if self.counts is False:
            return self
        return Approval(self.standing, every([self.counts, condition]), otherwise)


def by_members(approvals: Sequence[Approval], group: Group, otherwise: str) -> list[Approval]:
    """A review without a user is already in doubt, and might be a member's."""
    return [
        a.provided(group.has(a.standing.user), otherwise) if a.standing.user else a
        for a in approvals
    ]


def discounted(approvals: Sequence[Approval]) -> str:
    reasons = [
        f"the latest review by {quote(approval.standing.user)} {approval.why_not}"
        for approval in approvals
        if approval.counts is False
    ]
    return f" Not counted: {listing(reasons)}." if reasons else ""
