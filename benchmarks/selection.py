"""Selection against the loop that one would write without it, and how its time grows.

The target's baseline is a plain Decimal loop that does the job: it checks that every score is in
[0, 1], and hashes the request with the engine's own function. It checks no shapes and explains
nothing. The bare loop, which trusts its input and has no hash, is shown beside it.
"""

import json
import random
import sys
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from benchmarks.measure import cpu_seconds, figure, target
from deemster import select
from deemster.engine.core.canonical import identify
from deemster.engine.selection import VERSION, evaluate_request

Request = dict[str, Any]
Spelling = Callable[[float], object]

TERMS = 10
CANDIDATES = 10_000
SPELLINGS: dict[str, Spelling] = {
    "strings of six places": lambda score: f"{score:.6f}",
    "numbers of six places": lambda score: round(score, 6),
    "strings of 28 places": lambda score: f"{score:.28f}",
}


def request_of(count: int, spell: Spelling) -> Request:
    """Nearly all scores differ, and about one candidate in ten is infeasible."""
    chance = random.Random(count)
    constraints = ["fitsViewport", "preserveGroupCohesion"]
    terms = [
        {"key": f"term{n}", "weight": f"{chance.uniform(0.1, 1):.2f}", "weightClass": "medium"}
        for n in range(TERMS)
    ]
    candidates = [
        {
            "id": f"candidate-{n}",
            "hardConstraints": {key: chance.random() < 0.95 for key in constraints},
            "softTerms": {term["key"]: spell(chance.uniform(0.001, 0.999)) for term in terms},
        }
        for n in range(count)
    ]
    compiled = {"hardConstraints": constraints, "softTerms": terms}
    request: Request = json.loads(
        json.dumps({"compiledRequest": compiled, "candidates": candidates})
    )
    return request


def plain_loop(request: Request) -> tuple[str, Decimal]:
    identify("selection", VERSION, request)
    compiled = request["compiledRequest"]
    weights = [(term["key"], Decimal(term["weight"])) for term in compiled["softTerms"]]
    total = sum(weight for _, weight in weights)
    zero, one = Decimal(0), Decimal(1)
    winner, best = "", Decimal(-1)
    for candidate in request["candidates"]:
        scores, weighted = candidate["softTerms"], zero
        for key, weight in weights:
            value = Decimal(str(scores[key]))
            if not zero <= value <= one:
                raise ValueError(candidate["id"], key)
            weighted += weight * value
        if all(candidate["hardConstraints"][key] for key in compiled["hardConstraints"]):
            score = weighted / total
            if score > best or (score == best and candidate["id"] < winner):
                winner, best = candidate["id"], score
    return winner, best


def bare_loop(request: Request) -> tuple[str, Decimal]:
    """It never reads the scores of an infeasible candidate."""
    compiled = request["compiledRequest"]
    weights = [(term["key"], Decimal(term["weight"])) for term in compiled["softTerms"]]
    total = sum(weight for _, weight in weights)
    winner, best = "", Decimal(-1)
    for candidate in request["candidates"]:
        if all(candidate["hardConstraints"][key] for key in compiled["hardConstraints"]):
            scores = candidate["softTerms"]
            weighted = Decimal(0)
            for key, weight in weights:
                weighted += weight * Decimal(str(scores[key]))
            score = weighted / total
            if score > best or (score == best and candidate["id"] < winner):
                winner, best = candidate["id"], score
    return winner, best


def against_the_loops(name: str, spell: Spelling) -> bool:
    request = request_of(CANDIDATES, spell)
    result: Any = evaluate_request(request)
    for winner, score in (plain_loop(request), bare_loop(request)):
        assert result["selectedCandidate"] == winner
        assert abs(Decimal(result["selectedScore"]) - score) < Decimal("1e-25")
    seconds = cpu_seconds(
        {
            "plain": lambda: plain_loop(request),
            "bare": lambda: bare_loop(request),
            "engine": lambda: evaluate_request(request),
            "select": lambda: select(request["compiledRequest"], request["candidates"]),
        }
    )
    engine, called = seconds["engine"], seconds["select"]
    print(f"{CANDIDATES:,} candidates, {TERMS} terms, scores as {name}")
    figure("the engine", engine.scaled(1000), "ms")
    figure("the engine, over the bare loop", engine.over(seconds["bare"]), "times")
    figure("deemster.select, over the bare loop", called.over(seconds["bare"]), "times")
    met = [
        target("the engine, over the plain loop", engine.over(seconds["plain"]), at_most=1),
        target("deemster.select, over the plain loop", called.over(seconds["plain"]), at_most=1),
    ]
    return all(met)


def growth() -> bool:
    spell = SPELLINGS["strings of six places"]
    small, large = request_of(CANDIDATES, spell), request_of(10 * CANDIDATES, spell)
    plain = {**small["compiledRequest"], "satisficeThreshold": "1"}
    idle = [{"relaxOrder": n + 1, "relaxationAction": "dropTerm"} for n in range(1000)]
    ruled = {**plain, "relaxationRules": idle}
    seconds = cpu_seconds(
        {
            "small": lambda: evaluate_request(small),
            "large": lambda: evaluate_request(large),
            "plain": lambda: evaluate_request({**small, "compiledRequest": plain}),
            "ruled": lambda: evaluate_request({**small, "compiledRequest": ruled}),
        }
    )
    print("Growth")
    figure("1,000 idle rules, over none", seconds["ruled"].over(seconds["plain"]), "times")
    return target("ten times the candidates", seconds["large"].over(seconds["small"]), at_most=12)


def main() -> int:
    met = [against_the_loops(name, spell) for name, spell in SPELLINGS.items()]
    return 0 if all([*met, growth()]) else 1


if __name__ == "__main__":
    sys.exit(main())
