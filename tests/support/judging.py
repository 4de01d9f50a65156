"""Short ways to put a case to the Judge."""

import re

from deemster import judge


def snapshot(data):
    return {"id": "s1", "commit_sha": "c2", "data": data}


def policy(policy_type, parameters=None, **fields):
    stated = {"policy_type": policy_type, "parameters": parameters or {}}
    return {"policy_version_id": "p1", "level": "MANDATORY"} | stated | fields


def judged(policy_type, parameters, data):
    return judge(snapshot(data), [policy(policy_type, parameters)])


def changes(*paths):
    return {"changes": {"files": [{"path": path} for path in paths]}}


def verdicts(result):
    return [entry["verdict"] for entry in result["policy_results"]]


def fact_at(data, fact_path):
    """The fact that a `fact_path` leads to, or None."""
    if fact_path.startswith("teams."):
        return (data.get("teams") or {}).get(fact_path.removeprefix("teams."))
    for name, index in re.findall(r"(\w+)|\[(\d+)\]", fact_path):
        data = data.get(name) if name else data[int(index)]
        if data is None:
            break
    return data
