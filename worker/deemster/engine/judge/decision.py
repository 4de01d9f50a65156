"""From a request to a verdict per policy, and the worst of them. What is UNKNOWN never passes."""

from itertools import pairwise
from typing import Literal

import orjson
from msgspec import Struct

from deemster.engine.core.budget import Budget, BudgetError
from deemster.engine.core.errors import LimitError, RequestError
from deemster.engine.core.values import JsonObject
from deemster.engine.core.wording import quote
from deemster.engine.judge.checkers import CHECKERS
from deemster.engine.judge.facts.reading import read_facts
from deemster.engine.judge.facts.snapshot import FactSnapshot, Waiver
from deemster.engine.judge.policies.compiler import PolicySet, compile_policies
from deemster.engine.judge.policies.cost import reading_cost
from deemster.engine.judge.policies.exemptions import with_exemptions
from deemster.engine.judge.policies.policy import Policy
from deemster.engine.judge.rules.outcome import Outcome
from deemster.engine.judge.rules.registry import Registry
from deemster.engine.judge.rules.rule import UNITS_PER_CITATION

Result = Literal["PASS", "WARN", "BLOCK"]

_VIOLATION_KEY_BYTES = 200


class Decision(Struct):
    """`outcomes` and `weights` run parallel to `policies`."""

    result: Result
    snapshot: FactSnapshot
    compiled: PolicySet
    outcomes: list[Outcome]
    weights: list[Result]
    waivers: dict[int, Waiver]
    """For each policy that is waived, by position."""
    budget: Budget

    @property
    def policies(self) -> list[Policy]:
        return self.compiled.policies


def decide(request: JsonObject, registry: Registry = CHECKERS) -> Decision:
    if "fact_snapshot" not in request:
        raise RequestError.at(["fact_snapshot"], "is required, and was not found")
    compiled = compile_policies(request.get("applied_policies"), registry)
    facts = read_facts(request["fact_snapshot"], compiled.matcher)
    budget = facts.budget
    budget.spend_on(["applied_policies"], compiled.units)
    policies, outcomes = compiled.policies, []
    waivers: dict[int, Waiver] = {}
    left_before: list[int] = []
    try:
        for position, checker in enumerate(compiled.checkers):
            left_before.append(budget.left)
            if readers := compiled.readers[position]:
                budget.spend(reading_cost(readers, facts))
            outcome = checker.check(facts)
            if position in compiled.exemptible and outcome.verdict in ("FAIL", "UNKNOWN"):
                policy, exemptible = policies[position], compiled.exemptible[position]
                outcome, waiver = with_exemptions(outcome, policy, exemptible, facts)
                waivers |= {position: waiver} if waiver else {}
            if outcome.verdict != "PASS":
                _spend_on_output(outcome, policies[position], waivers.get(position), budget)
            outcomes.append(outcome)
    except BudgetError as error:
        raise _over_budget(error, policies, [*left_before, budget.left]) from None
    weights = list(map(_weigh, policies, outcomes))
    result: Result = "BLOCK" if "BLOCK" in weights else "WARN" if "WARN" in weights else "PASS"
    return Decision(result, facts.snapshot, compiled, outcomes, weights, waivers, budget)


def _spend_on_output(
    outcome: Outcome, policy: Policy, waiver: Waiver | None, budget: Budget
) -> None:
    """Citations share the request's text. Only a written result holds a copy for each of them."""
    budget.spend(UNITS_PER_CITATION * len(outcome.citations))
    if outcome.reason:
        budget.cite(len(orjson.dumps([outcome.reason, waiver])))
    names = policy["policy_version_id"], policy["policy_type"]
    for citation in outcome.citations:
        budget.cite(_VIOLATION_KEY_BYTES + len(orjson.dumps(names + citation)))


def _over_budget(error: BudgetError, policies: list[Policy], left: list[int]) -> RequestError:
    """`left` is the budget before each policy that ran, and then at the end."""
    spent = [before - after for before, after in pairwise(left)]
    ids = [policy["policy_version_id"] for policy in policies]
    last, costliest = ids[len(spent) - 1], ids[spent.index(max(spent))]
    message = f"the policy {quote(last)} {error}"
    if left[-1] < 0 and costliest != last:
        message += f"; the policy {quote(costliest)} spent the most, {max(spent)}"
    return LimitError.at(["applied_policies"], message)


def _weigh(policy: Policy, outcome: Outcome) -> Result:
    if outcome.verdict in ("PASS", "SKIPPED"):
        return "PASS"
    return policy["severity"] if policy["level"] == "MANDATORY" else "WARN"
