"""Each reviewer's latest review, and whether it is of the latest code."""

from msgspec import Struct

from deemster.engine.core.wording import quote
from deemster.engine.judge.facts.citation import Citation
from deemster.engine.judge.facts.commits import incomplete_commit_list, stops_short
from deemster.engine.judge.facts.people import author_of, comparable, known_login, unknown_login
from deemster.engine.judge.facts.unknowns import NO_HEAD_COMMIT, Truth, absent, every
from deemster.engine.judge.facts.view import Facts

_APPROVED, _CHANGES_REQUESTED, _DISMISSED = "approved", "changes_requested", "dismissed"
_COMMENTS = ("commented", "pending")  # a pending review has not been submitted


class LatestReview(Struct):
    """One person's latest review that is not a comment."""

    position: int
    user: str
    approves: Truth
    objects: Truth


def latest_reviews(facts: Facts) -> list[LatestReview]:
    """Oldest first. A review without a user might be anybody's, and replace an earlier one."""
    found: dict[str | int, LatestReview] = {}
    still_approves: Truth = True
    still_objects: Truth = True
    for position, review in reversed(list(enumerate(facts.data.get("reviews") or ()))):
        user, state = known_login(review.get("user")), (review.get("state") or "").casefold()
        person = position if user is None else comparable(user)
        if state in _COMMENTS or person in found:
            continue
        approves: Truth = state == _APPROVED
        objects: Truth = state == _CHANGES_REQUESTED
        if state not in (_APPROVED, _CHANGES_REQUESTED, _DISMISSED):
            approves = objects = _unreadable_state(position, review.get("state"))
        known: Truth = user is not None or unknown_login(
            f"reviews[{position}].user", review.get("user")
        )
        found[person] = LatestReview(
            position,
            user or "",
            approves=every([approves, known, still_approves]),
            objects=every([objects, known, still_objects]),
        )
        if approves is not True:
            still_approves = every([still_approves, known])
        if objects is not True:
            still_objects = every([still_objects, known])
    return list(found.values())[::-1]


def is_author(user: str, facts: Facts) -> Truth:
    author = facts.once(_comparable_author)
    return author if isinstance(author, Citation) else comparable(user) == author


def _comparable_author(facts: Facts) -> str | Citation:
    author = author_of(facts)
    return author if isinstance(author, Citation) else comparable(author)


def is_fresh(latest: LatestReview, facts: Facts) -> Truth:
    """Whether the review is on the head commit, or only base merges followed its commit."""
    sha = (facts.data.get("reviews") or [])[latest.position].get("commit_sha")
    if sha is None:
        return absent(f"reviews[{latest.position}].commit_sha")
    return is_current(sha, facts)


def is_current(sha: str, facts: Facts) -> Truth:
    """Whether this is the head commit, or only base merges followed it."""
    head = facts.snapshot.get("commit_sha")
    if head is None:
        return NO_HEAD_COMMIT
    if sha == head:
        return True
    commits = facts.data.get("commits")
    if commits is None:
        return absent("commits")
    tail = facts.once(_tail)
    if sha not in tail:
        if None in tail:
            return absent(f"commits[{tail[None]}].sha")
        # The reviewed commit may be among those that a partial list lacks.
        partial = facts.once(incomplete_commit_list)
        return partial if partial and sha not in facts.once(_shas) else False
    last = commits[-1].get("sha")
    if last is None:
        return absent(f"commits[{len(commits) - 1}].sha")
    return last == head or stops_short(last, head)._replace(
        message="The commits do not end with the head commit, so an approval may be stale.",
        remedy="Send every commit, or get the head commit approved.",
    )


def _shas(facts: Facts) -> set[str | None]:
    return {commit.get("sha") for commit in facts.data.get("commits") or ()}


def _tail(facts: Facts) -> dict[str | None, int]:
    """The commits that only base merges follow, and their positions."""
    tail = {}
    for position, commit in reversed(list(enumerate(facts.data.get("commits") or ()))):
        tail[commit.get("sha")] = position
        if not commit.get("is_base_merge"):
            break
    return tail


def _unreadable_state(position: int, state: str | None) -> Citation:
    fact_path = f"reviews[{position}].state"
    if state is None:
        return absent(fact_path)
    expected = "APPROVED, CHANGES_REQUESTED, COMMENTED or DISMISSED"
    return Citation(
        fact_path,
        expected,
        actual=state,
        message=f"The review state {quote(state)} is not known.",
        remedy=f"Send the state as {expected}.",
        code="facts_incomplete",
    )
