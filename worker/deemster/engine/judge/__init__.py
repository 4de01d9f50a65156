"""The Judge: a pull request's facts and its policies give PASS, WARN or BLOCK, and why."""

from deemster.engine.core.canonical import identify
from deemster.engine.core.values import JsonObject
from deemster.engine.judge.checkers import CHECKERS
from deemster.engine.judge.decision import decide
from deemster.engine.judge.result import JudgeResult, Violation, explain
from deemster.engine.judge.rules.registry import Registry

__all__ = ["VERSION", "JudgeResult", "Violation", "evaluate_request"]

VERSION = "1.1.0"


def evaluate_request(
    request: JsonObject, version: str = VERSION, registry: Registry = CHECKERS
) -> JudgeResult:
    """Judge a whole request in normal form. Raises `RequestError`."""
    decision = decide(request, registry)
    judgement = explain(decision)
    inputs: JsonObject = {
        "fact_snapshot": request["fact_snapshot"],
        "applied_policies": decision.compiled.canonical,
    }
    if "plugins" in judgement:
        inputs["plugins"] = judgement["plugins"]
    return {**identify("judge", version, inputs, decision.budget, is_normal=True), **judgement}
