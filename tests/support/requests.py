"""Requests of every kind that differ from one another."""

import json

from tests.support.commands import ROOT

EXAMPLES = ROOT / "worker" / "deemster" / "examples"
STAMP = ("request_id", "source_id", "timestamp")


def example(kind):
    return json.loads((EXAMPLES / f"{kind}.json").read_bytes())


def judge_request(number=0, **fields):
    """Every third one is blocked."""
    path = "auth/login.py" if number % 3 == 0 else f"src/module_{number}.py"
    return {
        "fact_snapshot": {
            "id": f"snapshot-{number}",
            "repo_full_name": "example/shop",
            "pr_number": number,
            "data": {"changes": {"files": [{"path": path}]}},
        },
        "applied_policies": [
            {"policy_version_id": "p1", "level": "MANDATORY", "policy_type": "security_path"}
        ],
        **fields,
    }


def selection_request(number=0, **fields):
    scores = {"a": number % 7 / 10, f"b{number}": 0.35}
    return {
        "compiledRequest": {"softTerms": [{"key": "fit", "weight": 1, "weightClass": "high"}]},
        "candidates": [
            {"id": name, "hardConstraints": {}, "softTerms": {"fit": score}}
            for name, score in scores.items()
        ],
        **fields,
    }


def scoring_request(number=0, **fields):
    return {"piece": f"line {number}", "trace": {"frame_id": "harbour"}, **fields}


REQUESTS = {"judge": judge_request, "selection": selection_request, "scoring": scoring_request}


def unstamped(answer):
    return {name: value for name, value in answer.items() if name not in STAMP}
