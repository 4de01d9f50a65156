"""Approvals, and why some do not count."""

from collections.abc import Sequence

from msgspec import Struct

from deemster.engine.core.wording import listing, quote
from deemster.engine.judge.facts.people import Group
from deemster.engine.judge.facts.reviews import LatestReview
from deemster.engine.judge.facts.unknowns import Truth, every

_LISTED = 10


class Approval(Struct):
    """A person's latest review, and whether it counts as an approval."""

    latest: LatestReview
    counts: Truth
    why_not: str = ""

    def provided(self, condition: Truth, otherwise: str) -> "Approval":
        if self.counts is False or condition is True:
            return self
        return Approval(self.latest, every([self.counts, condition]), otherwise)


def by_members(approvals: Sequence[Approval], group: Group, otherwise: str) -> list[Approval]:
    """A review without a user already counts as unknown, and might be a member's."""
    return [
        a.provided(group.has(a.latest.user), otherwise) if a.latest.user else a for a in approvals
    ]


def discounted(approvals: Sequence[Approval]) -> str:
    refused = [approval for approval in approvals if approval.counts is False]
    reasons = [
        f"the latest review by {quote(a.latest.user)} {a.why_not}" for a in refused[:_LISTED]
    ]
    reasons += [""] * len(refused[_LISTED:])  # only counted
    return f" Not counted: {listing(reasons, most=_LISTED)}." if reasons else ""
