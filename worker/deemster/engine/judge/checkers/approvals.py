from collections.abc import Iterator, Sequence
from functools import cached_property

from pydantic import Field

from deemster.engine.core.wording import plural, quote, quoted
from deemster.engine.judge.facts.approvals import Approval, by_members, discounted
from deemster.engine.judge.facts.citation import Citation
from deemster.engine.judge.facts.commits import COMMIT_LIST, committers
from deemster.engine.judge.facts.owners import OwnerApprovals
from deemster.engine.judge.facts.people import AUTHOR, group_of, teams_read
from deemster.engine.judge.facts.reviews import (
    LatestReview,
    is_author,
    is_fresh,
    latest_reviews,
)
from deemster.engine.judge.facts.snapshot import Count
from deemster.engine.judge.facts.unknowns import every, incomplete_file_list, negation
from deemster.engine.judge.facts.view import FILE_LIST, Facts
from deemster.engine.judge.rules.outcome import (
    PASSED,
    Outcome,
    all_of,
    failed,
    failed_by_each,
    missing,
    pass_citation,
    passed_unless,
    unknown,
)
from deemster.engine.judge.rules.parameters import Login, Some
from deemster.engine.judge.rules.scope import Scope, ScopedChecker


class Approvals(ScopedChecker):
    """The pull request must have enough approvals.

    Only each person's latest review counts. Comments and the author's own reviews are ignored.
    """

    min: Count = Field(1, description="The minimum number of approvals.")
    from_: Some[Login] | None = Field(
        None,
        alias="from",
        description="Whose approvals count toward `min`. By default, anybody's do.",
    )
    code_owners: bool = Field(
        False,
        description="If true, each changed file that has code owners also needs approval from one.",
    )
    dismiss_stale: bool = Field(
        False,
        description="If true, a new commit cancels earlier approvals, "
        "unless it only merges the base branch in.",
    )
    allow_committers: bool = Field(
        True,
        description="If false, an approval by the author of any commit does not count. "
        "Commits that only merge the base branch in are ignored.",
    )
    block_on_changes_requested: bool = Field(
        True,
        description="If true, the policy fails while a reviewer requests changes. "
        "With `from`, only the reviewers in that list count.",
    )

    @cached_property
    def _not_listed(self) -> str:
        return f"is not by {quoted(self.from_ or ())}"

    def check_scope(self, facts: Facts, scope: Scope | None) -> Outcome:
        approvals = self._approvals(facts)
        outcomes = []
        if self.min:
            outcomes.append(self._enough(approvals, facts))
        if self.block_on_changes_requested:
            outcomes.append(self._no_objection(facts))
        if self.code_owners:
            outcomes.append(_owners_approve(approvals, facts, scope))
        return all_of(outcomes)

    def check_unlisted(self, facts: Facts, scope: Scope | None, unknown_fact: Citation) -> Outcome:
        """The policy may not apply, so a failure is UNKNOWN, as under an unknown `when`."""
        passes = self.check_scope(facts, scope).verdict == "PASS"
        return PASSED._replace(unknown_fact=unknown_fact) if passes else unknown(unknown_fact)

    def reads(self) -> Iterator[str]:
        yield from (AUTHOR, "reviews.user", "reviews.state", *teams_read(self.from_ or ()))
        if self.narrows:
            yield from FILE_LIST
        if self.code_owners:
            yield from (
                *FILE_LIST,
                "changes.files.owners",
                "changes.files.previous_owners",
                "teams",
            )
        if self.dismiss_stale:
            yield from (*COMMIT_LIST, "reviews.commit_sha")
        if not self.allow_committers:
            yield from (*COMMIT_LIST, "commits.author", "teams")

    def explain_pass(self, facts: Facts) -> Iterator[Citation]:
        counted = [
            a.latest for a in self._listed(self._approvals(facts), facts) if a.counts is True
        ]
        if not (self.min and counted):
            fact_path = "" if facts.data.get("reviews") is None else "reviews"
            yield pass_citation(
                fact_path, len(counted), "No review is lacking.", "Request changes."
            )
            return
        for latest in counted:
            user = quote(latest.user)
            yield pass_citation(
                f"reviews[{latest.position}]",
                latest.user,
                f"{user} approved.",
                f"Have the approval by {user} withdrawn.",
            )

    def _approvals(self, facts: Facts) -> list[Approval]:
        """Worked out for the first rule that weighs reviews in this way."""
        weighed, terms = facts.once(_weighed), (self.allow_committers, self.dismiss_stale)
        if terms not in weighed:
            weighed[terms] = [self._weigh(latest, facts) for latest in facts.once(latest_reviews)]
        return weighed[terms]

    def _weigh(self, latest: LatestReview, facts: Facts) -> Approval:
        instead = "was dismissed" if latest.objects is False else "requests changes"
        approval = Approval(latest, latest.approves, instead).provided(
            negation(is_author(latest.user, facts)), "is the author's own"
        )
        if not self.allow_committers:
            committed = facts.once(committers).has(latest.user)
            approval = approval.provided(negation(committed), "is by the author of a commit")
        # A review of unknown state may be a comment, and leave a fresher approval in force.
        if self.dismiss_stale and latest.objects is False:
            approval = approval.provided(is_fresh(latest, facts), "is of an earlier commit")
        return approval

    def _listed(self, approvals: Sequence[Approval], facts: Facts) -> Sequence[Approval]:
        if self.from_ is None:
            return approvals
        return by_members(approvals, group_of(self.from_, facts), self._not_listed)

    def _enough(self, approvals: Sequence[Approval], facts: Facts) -> Outcome:
        if facts.data.get("reviews") is None:
            return missing("reviews")
        approvals = self._listed(approvals, facts)
        count = [approval.counts for approval in approvals].count(True)
        if count >= self.min:
            return PASSED
        unknown_facts = [a.counts for a in approvals if not isinstance(a.counts, bool)]
        if count + len(unknown_facts) >= self.min:
            return unknown(unknown_facts[0])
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
        objectors, unknown_fact = [], None
        for latest in facts.once(latest_reviews):
            if latest.objects is False:
                continue
            listed = group is None or not latest.user or group.has(latest.user)
            blocks = every([latest.objects, listed, negation(is_author(latest.user, facts))])
            if blocks is True:
                objectors.append(latest)
            elif blocks is not False:
                unknown_fact = unknown_fact or blocks
        if objectors:
            return failed_by_each(map(_objection, objectors), len(objectors))
        return passed_unless(unknown_fact)


def _weighed(facts: Facts) -> dict[tuple[bool, bool], list[Approval]]:
    return {}


def _owners_approve(approvals: Sequence[Approval], facts: Facts, scope: Scope | None) -> Outcome:
    if scope is None:
        return missing("changes.files")
    files, owners = scope.files, OwnerApprovals(approvals, facts)
    unapproved, unknown_fact = owners.unapproved_files(files, scope.indexes())
    if unapproved:
        citations = (owners.cite(files, *place) for place in unapproved)
        return failed_by_each(citations, len(unapproved))
    return passed_unless(unknown_fact or incomplete_file_list(facts))


def _objection(latest: LatestReview) -> Citation:
    user = quote(latest.user)
    return Citation(
        f"reviews[{latest.position}].state",
        expected="no open change request",
        actual="CHANGES_REQUESTED",
        message=f"{user} requested changes.",
        remedy=f"Get an approval from {user}, or have that review dismissed.",
    )
