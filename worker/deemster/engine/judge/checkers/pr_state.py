from collections.abc import Callable, Iterator

from pydantic import Field

from deemster.engine.core.budget import Budget
from deemster.engine.core.wording import plural, quote, quoted
from deemster.engine.judge.facts.citation import Citation
from deemster.engine.judge.facts.unknowns import absent
from deemster.engine.judge.facts.view import Facts
from deemster.engine.judge.rules.base import Checker
from deemster.engine.judge.rules.outcome import Outcome, all_of, failed, unknown
from deemster.engine.judge.rules.parameters import Name, SomeNames

Reading = tuple[bool, Callable[[], Citation]]
"""Whether a fact is as wanted, and its citation, whose remedy turns it into its opposite."""


class PrState(Checker):
    """The pull request must be in a certain state.

    Setting a boolean parameter to false requires the opposite. Leave it out to allow either state.
    """

    needs_one_of = (
        "base_branches",
        "draft",
        "mergeable",
        "up_to_date",
        "threads_resolved",
        "repositories",
    )

    base_branches: SomeNames | None = Field(
        None, description="It must target one of these branches."
    )
    draft: bool | None = Field(None, description="Whether it must be a draft.")
    mergeable: bool | None = Field(
        None, description="Whether it must be free of conflicts with its base branch."
    )
    up_to_date: bool | None = Field(
        None, description="Whether it must have every commit of its base branch."
    )
    threads_resolved: bool | None = Field(
        None, description="Whether all its review threads must be resolved."
    )
    repositories: SomeNames | None = Field(
        None,
        description="It must be in one of these repositories, written `owner/name`. "
        "Case does not matter.",
    )

    def check(self, facts: Facts) -> Outcome:
        cited = [cite() for as_wanted, cite in self._readings(facts) if not as_wanted]
        return all_of([failed(one) if one.code == "violated" else unknown(one) for one in cited])

    def reads(self) -> Iterator[str]:
        wanted = {
            "base_branch": self.base_branches,
            "is_draft": self.draft,
            "mergeable": self.mergeable,
            "behind_by": self.up_to_date,
            "unresolved_threads": self.threads_resolved,
        }
        return (f"pull_request.{fact}" for fact, value in wanted.items() if value is not None)

    def explain_pass(self, facts: Facts) -> Iterator[Citation]:
        return (cite() for _, cite in self._readings(facts))

    def _readings(self, facts: Facts) -> Iterator[Reading]:
        pull_request = facts.pull_request
        if self.repositories:
            yield _repository(facts.snapshot.get("repo_full_name"), self.repositories, facts.budget)
        if self.base_branches:
            yield _base_branch(pull_request.get("base_branch"), self.base_branches, facts.budget)
        if self.draft is not None:
            yield _flag("is_draft", pull_request.get("is_draft"), self.draft)
        if self.mergeable is not None:
            yield _flag("mergeable", pull_request.get("mergeable"), self.mergeable)
        if self.up_to_date is not None:
            yield _count("behind_by", pull_request.get("behind_by"), self.up_to_date)
        if self.threads_resolved is not None:
            threads = pull_request.get("unresolved_threads")
            yield _count("unresolved_threads", threads, self.threads_resolved)


_FLAGS = {
    ("is_draft", True): ("The pull request is a draft.", "Mark it as ready for review."),
    ("is_draft", False): ("The pull request is not a draft.", "Turn it into a draft."),
    ("mergeable", True): ("The pull request can be merged.", "Wait until it has a conflict."),
    ("mergeable", False): ("The pull request cannot be merged.", "Resolve its conflicts."),
}


def _repository(name: str | None, names: SomeNames, budget: Budget) -> Reading:
    """The name lies outside `data`, so its `fact_path` is empty."""
    if not name:
        return False, lambda: absent("repo_full_name")._replace(fact_path="")
    budget.spend(len(names) * len(name) // 8)
    listed = any(Name(wanted.casefold()).among([name.casefold()], budget) for wanted in names)

    def cite() -> Citation:
        remedy = f"Open the pull request in {'another repository' if listed else quoted(names)}."
        return Citation("", quoted(names), name, f"The repository is {quote(name)}.", remedy)

    return listed, cite


def _base_branch(branch: str | None, names: SomeNames, budget: Budget) -> Reading:
    fact_path = "pull_request.base_branch"
    if branch is None:
        return False, lambda: absent(fact_path)
    listed = any(name.among([branch], budget) for name in names)

    def cite() -> Citation:
        wanted = quoted(names)
        remedy = f"Change the base branch to {'another' if listed else wanted}."
        return Citation(fact_path, wanted, branch, f"The base branch is {quote(branch)}.", remedy)

    return listed, cite


def _flag(fact: str, value: bool | None, wanted: bool) -> Reading:
    fact_path = f"pull_request.{fact}"
    if value is None:
        return False, lambda: absent(fact_path)
    return value == wanted, lambda: Citation(
        fact_path, str(wanted).lower(), str(value).lower(), *_FLAGS[fact, value]
    )


def _count(fact: str, count: int | None, zero_wanted: bool) -> Reading:
    if count is None:
        return False, lambda: absent(f"pull_request.{fact}")
    return (count == 0) == zero_wanted, lambda: _cite_count(fact, count, zero_wanted)


def _cite_count(fact: str, count: int, zero_wanted: bool) -> Citation:
    if fact == "behind_by":
        message = f"The branch is {plural(count, 'commit')} behind its base."
        remedy = "Merge the base branch in, or rebase." if count else "Wait for the base to move."
    else:
        message = f"{plural(count, 'review thread is', 'review threads are')} unresolved."
        remedy = f"Resolve {plural(count, 'review thread')}." if count else "Open a review thread."
    expected = "0" if zero_wanted else ">= 1"
    return Citation(f"pull_request.{fact}", expected, str(count), message, remedy)
