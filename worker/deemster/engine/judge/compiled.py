"""Policies made ready to run. Most requests repeat the same ones, so this is cached by content."""

from dataclasses import dataclass
from typing import NamedTuple

import orjson
from pydantic import ValidationError

from deemster.engine.core.cache import by_content
from deemster.engine.core.errors import LimitError, Location, RequestError, summarise
from deemster.engine.core.limits import MAX_POLICIES
from deemster.engine.core.matching import PathMatcher
from deemster.engine.core.validation import problems
from deemster.engine.core.wording import describe, listing, quote
from deemster.engine.judge.checker import Checker, Compilation
from deemster.engine.judge.checkers import CHECKERS
from deemster.engine.judge.facts import Facts
from deemster.engine.judge.outcome import Citation, Outcome, unknown
from deemster.engine.judge.policy import Policy, read_policy

_FIELD = "applied_policies"


@dataclass(frozen=True, slots=True)
class Faulty:
    """Stands in for a checker that cannot be built. It is UNKNOWN whatever the facts."""

    citation: Citation

    def check(self, facts: Facts) -> Outcome:
        return unknown(self.citation)


class PolicySet(NamedTuple):
    policies: list[Policy]
    """Sorted by `policy_version_id`. Shared between evaluations, so never handed out."""
    checkers: list[Checker | Faulty]
    matcher: PathMatcher


def compile_policies(sent: object) -> PolicySet:
    if not isinstance(sent, list):
        found = "none" if sent is None else describe(sent)
        raise RequestError.at([_FIELD], f"found {found}, wanted a list (an empty one for none)")
    if len(sent) > MAX_POLICIES:
        raise LimitError.at([_FIELD], f"found {len(sent)} policies, wanted at most {MAX_POLICIES}")
    return _compile(orjson.dumps(sent, option=orjson.OPT_SORT_KEYS))


@by_content(entries=128, largest=128 * 1024)
def _compile(content: bytes) -> PolicySet:
    by_id: dict[str, tuple[Policy, Checker | Faulty]] = {}
    expressions: list[str] = []
    for index, sent in enumerate(orjson.loads(content)):
        policy = read_policy(sent, (_FIELD, index))
        version_id = policy["policy_version_id"]
        if version_id in by_id:
            raise RequestError.at(
                (_FIELD, index, "policy_version_id"),
                f"found {quote(version_id)} a second time, wanted each id once",
            )
        compilation = Compilation()
        by_id[version_id] = policy, _checker(policy, compilation, (_FIELD, index))
        expressions += compilation.path_expressions
    policies = [by_id[version_id][0] for version_id in sorted(by_id)]
    checkers = [by_id[version_id][1] for version_id in sorted(by_id)]
    return PolicySet(policies, checkers, PathMatcher(expressions))


def _checker(policy: Policy, compilation: Compilation, location: Location) -> Checker | Faulty:
    policy_type = policy["policy_type"]
    if policy_type not in CHECKERS:
        known = listing(sorted(CHECKERS), "or", most=len(CHECKERS))
        return Faulty(
            Citation(
                "",
                expected="a known policy type",
                actual=policy_type,
                message=f"The policy type {quote(policy_type)} is not known.",
                remedy=f"Correct the policy's type to {known}.",
                code="unknown_policy_type",
            )
        )
    try:
        return CHECKERS[policy_type].model_validate(policy["parameters"], context=compilation)
    except LimitError as error:
        raise LimitError.at(location, str(error)) from None
    except ValidationError as error:
        fault = summarise(problems(error))
        return Faulty(
            Citation(
                "",
                expected=f"valid parameters for {policy_type}",
                actual=fault,
                message=f"The policy's parameters are not valid: {fault}.",
                remedy="Correct the policy's parameters.",
                code="invalid_parameters",
            )
        )
