from collections.abc import Iterator, Sequence

from pydantic import Field

from deemster.engine.core.wording import plural, quote
from deemster.engine.judge.approval import Approval, by_members, discounted
from deemster.engine.judge.doubts import every, missing, negation
from deemster.engine.judge.facts import Facts
from deemster.engine.judge.outcome import (
    PASSED,
    Citation,
    Outcome,
    all_of,
    failed,
    failed_by_each,
    ground,
    passed_unless,
    unknown,
)
from deemster.engine.judge.owners import owners_agree
from deemster.engine.judge.parameters import Login, Some
from deemster.engine.judge.people import group_of
from deemster.engine.judge.phrases import quoted
from deemster.engine.judge.reviews import Standing, committers, is_author, is_fresh, standings
from deemster.engine.judge.scope import Scope, ScopedChecker
from deemster.engine.judge.snapshot import Count


class Approvals(ScopedChecker):
    """The change is approved.

    Each person's latest review that is not a comment decides. The author's own never counts.
    """

    min: Count = Field(1, description="The fewest approvals.")
    from_: Some[Login] | None = Field(
        None, alias="from", description="Whose approvals count toward `min`. Default: anybody's."
    )
    code_owners: bool = Field(
        False, description="Each owned file also needs the approval of one of its owners."
    )
    dismiss_stale: bool = Field(
        False, description="A later commit voids an approval, unless it only merges the base in."
    )
    allow_committers: bool = Field(
        True, description="If false, the author of any commit but a base merge cannot approve."
    )
    block_on_changes_requested: bool = Field(
        True, description="An open change request fails. With `from`, only theirs does."
    )

    def check_scope(self, facts: Facts, scope: Scope | None) -> Outcome:
        approvals = self._approvals(facts)
        outcomes = []
        if self.min:
            outcomes.append(self._enough(approvals, facts))
        if self.block_on_changes_requested:
            outcomes.append(self._no_objection(facts))
        if self.code_owners:
            outcomes.append(owners_agree(approvals, facts, scope))
        return all_of(outcomes)

    def check_in_doubt(self, facts: Facts, scope: Scope | None, doubt: Citation) -> Outcome:
        """Here the paths act as a `when` would."""
        passes = self.check_scope(facts, scope).verdict == "PASS"
        return PASSED._replace(doubt=doubt) if passes else unknown(doubt)

    def grounds(self, facts: Facts) -> Iterator[Citation]:
        counted = [
            a.standing for a in self._listed(self._approvals(facts), facts) if a.counts is True
        ]
        if not (self.min and counted):
            fact_path = "" if facts.data.get("reviews") is None else "reviews"
            yield ground(fact_path, len(counted), "No review is lacking.", "Request changes.")
            return
        for standing in counted:
            user = quote(standing.user)
            yield ground(
                f"reviews[{standing.position}]",
                standing.user,
                f"{user} approved.",
                f"Have the approval by {user} withdrawn.",
            )

    def _approvals(self, facts: Facts) -> list[Approval]:
        return [self._weigh(standing, facts) for standing in facts.once(standings)]

    def _weigh(self, standing: Standing, facts: Facts) -> Approval:
        instead = "was dismissed" if standing.objects is False else "requests changes"
        approval = Approval(standing, standing.approves, instead).provided(
            negation(is_author(standing.user, facts)), "is the author's own"
        )
        if not self.allow_committers:
            committed = facts.once(committers).has(standing.user)
            approval = approval.provided(negation(committed), "is by the author of a commit")
        # A review of unknown state may be a comment, and leave a fresher approval standing.
        if self.dismiss_stale and standing.objects is False:
            approval = approval.provided(is_fresh(standing, facts), "is of an earlier commit")
        return approval

    def _listed(self, approvals: Sequence[Approval], facts: Facts) -> Sequence[Approval]:
        if self.from_ is None:
            return approvals
        return by_members(approvals, group_of(self.from_, facts), f"is not by {quoted(self.from_)}")

    def _enough(self, approvals: Sequence[Approval], facts: Facts) -> Outcome:
        if facts.data.get("reviews") is None:
            return missing("reviews")
        approvals = self._listed(approvals, facts)
        count = sum(approval.counts is True for approval in approvals)
        doubts = [a.counts for a in approvals if not isinstance(a.counts, bool)]
        if count >= self.min:
            return PASSED
        if count + len(doubts) >= self.min:
            return unknown(doubts[0])
        whose = "" if self.from_ is None else f" from {quoted(self.from_)}"
        return failed(
            Citation(
                "reviews",
                expected=f">= {self.min}",
                actual=str(count),
                message=f"{plural(count, 'approval counts', 'approvals count')}; "
                f"the minimum is {self.min}.{discounted(approvals)}",
                remedy=f"Get {plural(self.min - count, 'more approval')}{whose}.",
            )
        )

    def _no_objection(self, facts: Facts) -> Outcome:
        if facts.data.get("reviews") is None:
            return missing("reviews")
        group = None if self.from_ is None else group_of(self.from_, facts)
        objectors, doubt = [], None
        for standing in facts.once(standings):
            listed = group is None or not standing.user or group.has(standing.user)
            blocks = every([standing.objects, listed, negation(is_author(standing.user, facts))])
            if blocks is True:
                objectors.append(standing)
            elif blocks is not False:
                doubt = doubt or blocks
        if objectors:
            return failed_by_each(map(_objection, objectors), len(objectors))
        return passed_unless(doubt)


def _objection(standing: Standing) -> Citation:
    user = quote(standing.user)
    return Citation(
        f"reviews[{standing.position}].state",
        expected="no open change request",
        actual="CHANGES_REQUESTED",
        message=f"{user} requested changes.",
        remedy=f"Get an approval from {user}, or have that review dismissed.",
    )
