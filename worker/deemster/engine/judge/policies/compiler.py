"""Policies made ready to run. Most requests repeat the same ones, so this is cached by content."""

from typing import Any, NamedTuple

import orjson
from pydantic import ValidationError

from deemster.engine.core.budget import Budget, BudgetError
from deemster.engine.core.cache import by_content
from deemster.engine.core.canonical import canonical_json
from deemster.engine.core.errors import LimitError, Location, RequestError
from deemster.engine.core.limits import MAX_POLICIES
from deemster.engine.core.matching import PathMatcher
from deemster.engine.core.values import JsonObject
from deemster.engine.core.wording import describe, quote
from deemster.engine.judge.policies.cost import count_readers, size_cost
from deemster.engine.judge.policies.invalid import InvalidPolicy, invalid_parameters, unknown_type
from deemster.engine.judge.policies.nesting import rules_in
from deemster.engine.judge.policies.policy import Policy, read_policy
from deemster.engine.judge.rules.base import Checker
from deemster.engine.judge.rules.compilation import Compilation
from deemster.engine.judge.rules.registry import Registry
from deemster.engine.judge.rules.rule import Rule
from deemster.engine.judge.rules.suggestions import SUGGESTION_UNITS

_FIELD = "applied_policies"
_LARGEST_CACHED = 128 * 1024

Runnable = Checker | Rule | InvalidPolicy


class PolicySet(NamedTuple):
    policies: list[Policy]
    """Sorted by `policy_version_id`. Shared between evaluations, so never handed out."""
    echo: bytes
    """Their JSON."""
    canonical: orjson.Fragment
    checkers: list[Runnable]
    matcher: PathMatcher
    exemptible: dict[int, Checker]
    """The policies that have `unless` or `waivable_by`, by position."""
    plugins: dict[str, str]
    """The version of each plug-in that they use."""
    readers: list[list[tuple[str, int]]]
    """For each policy, what `reading_cost` takes."""
    units: int
    """What compiling cost. Every request is charged this, whether or not it was cached."""


def compile_policies(sent: object, registry: Registry) -> PolicySet:
    """`sent` is a request's `applied_policies` in normal form, or their JSON with sorted keys."""
    if isinstance(sent, bytes):
        return _compile(sent, registry)
    content = orjson.dumps(sent, option=orjson.OPT_SORT_KEYS)
    if len(content) > _LARGEST_CACHED:  # `_compile` begins with a copy, which may be too large
        _spend_on_sizes(_listed(sent), Budget())
    return _compile(content, registry)


def _listed(sent: object) -> list[Any]:
    if not isinstance(sent, list):
        found = "none" if sent is None else describe(sent)
        raise RequestError.at([_FIELD], f"found {found}, wanted a list (an empty one for none)")
    if len(sent) > MAX_POLICIES:
        raise LimitError.at([_FIELD], f"found {len(sent)} policies, wanted at most {MAX_POLICIES}")
    return sent


def _spend_on_sizes(policies: list[object], budget: Budget) -> None:
    for index, policy in enumerate(policies):
        budget.spend_on((_FIELD, index), size_cost(policy))


@by_content(entries=128, largest=_LARGEST_CACHED)
def _compile(content: bytes, registry: Registry) -> PolicySet:
    by_id: dict[str, tuple[Policy, Runnable]] = {}
    compilation = Compilation(registry)
    all_sent = _listed(orjson.loads(content))
    _spend_on_sizes(all_sent, compilation.budget)
    for index, sent in enumerate(all_sent):
        policy = read_policy(sent, (_FIELD, index), registry)
        version_id = policy["policy_version_id"]
        if version_id in by_id:
            raise RequestError.at(
                (_FIELD, index, "policy_version_id"),
                f"found {quote(version_id)} a second time, wanted each id once",
            )
        by_id[version_id] = policy, _runnable(policy, registry, compilation, (_FIELD, index))
    policies = [by_id[version_id][0] for version_id in sorted(by_id)]
    checkers = [by_id[version_id][1] for version_id in sorted(by_id)]
    exemptible = {
        position: checker
        for position, rule in enumerate(checkers)
        if isinstance(rule, Rule)
        and isinstance(checker := rule.checker, Checker)
        and (checker.unless or checker.waivable_by)
    }
    return PolicySet(
        policies,
        orjson.dumps(policies),
        orjson.Fragment(canonical_json(policies)),
        checkers,
        PathMatcher(compilation.path_expressions),
        exemptible,
        _plugins(policies, registry),
        readers=list(map(count_readers, checkers)),
        units=compilation.budget.spent,
    )


def _plugins(policies: list[Policy], registry: Registry) -> dict[str, str]:
    names = {
        rule.checker
        for policy in policies
        for rule in rules_in(policy["policy_type"], policy["parameters"])
    }
    return {name: plugin.version for name in sorted(names) if (plugin := registry.plugin(name))}


def build_checker(
    checker: type[Checker], parameters: JsonObject, compilation: Compilation
) -> Checker:
    """Raises `ValidationError` or `LimitError`."""
    compilation.patterns = 0
    return checker.model_validate(parameters, context=compilation)


def _runnable(
    policy: Policy, registry: Registry, compilation: Compilation, location: Location
) -> Runnable:
    policy_type = policy["policy_type"]
    if policy_type not in registry:
        compilation.budget.spend_on(location, SUGGESTION_UNITS)
        return unknown_type(policy_type, registry)
    try:
        checker = build_checker(registry[policy_type], policy["parameters"], compilation)
    except BudgetError as error:
        spender = quote(policy["policy_version_id"])
        raise LimitError.at(location, f"the policy {spender} {error}") from None
    except LimitError as error:
        raise LimitError.at(location, str(error)) from None
    except ValidationError as error:
        compilation.budget.spend_on(location, SUGGESTION_UNITS)
        return invalid_parameters(policy_type, error, registry)
    # Most policies have none of the parameters that a `Rule` applies, and run faster without one.
    plain = checker.model_fields_set.isdisjoint(Checker.model_fields)
    return checker if plain else Rule(policy_type, checker)
