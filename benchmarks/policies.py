"""How the Judge's cost grows with policies and with files, from a request's bytes to its result's.

Run as `python -m benchmarks.policies`.
"""

import sys
from collections.abc import Callable

import orjson

from benchmarks.measure import cpu_seconds, figure, target
from deemster.engine.core.values import JsonObject
from deemster.messages.answer import answer

_SERVICES = 100
_NAMES = ("api/view{}.py", "web/page{}.ts", "docs/note{}.md", "tests/test_{}.py", "db/step{}.sql")


def changed_file(number: int) -> JsonObject:
    name = _NAMES[number // _SERVICES % len(_NAMES)].format(number)
    return {
        "path": f"services/s{number % _SERVICES}/{name}",
        "status": "modified",
        "additions": number % 40,
        "deletions": number % 7,
        "is_test_file": name.startswith("tests/"),
    }


def path_policy(number: int) -> JsonObject:
    """Each has patterns of its own. The first kind and the third are violated."""
    service = f"/services/s{number}/"
    policy_type, parameters = [
        (
            "security_path",
            {"security_paths": [f"{service}db/", f"*.key{number}", f"vault{number}/"]},
        ),
        ("files", {"forbid": [f"**/build{number}/*.o"], "exclude_paths": [f"{service}docs/"]}),
        ("file_extension", {"forbidden_extensions": ["sql"], "include_paths": [service]}),
        ("pr_size", {"max_files": 500, "include_paths": [service], "exclude_paths": ["*.md"]}),
        ("coverage", {"include_paths": [f"{service}**/*.py"]}),
    ][number % 5]
    return {
        "policy_version_id": f"p{number}",
        "level": "MANDATORY",
        "policy_type": policy_type,
        "parameters": parameters,
    }


def judging(files: int, policies: int) -> Callable[[], bytes]:
    changes = {"total_files": files, "files": [changed_file(number) for number in range(files)]}
    payload = orjson.dumps(
        {
            "fact_snapshot": {"id": "s1", "data": {"changes": changes}},
            "applied_policies": [path_policy(number) for number in range(policies)],
        }
    )
    verdicts = [judged["verdict"] for judged in answer(payload)["policy_results"]]
    if not set(verdicts) <= {"PASS", "FAIL"}:
        raise SystemExit(f"Not every policy was judged: {verdicts}")
    return lambda: orjson.dumps(answer(payload))


def main() -> int:
    print("Path policies")
    one, fifty, large = cpu_seconds(
        {"one": judging(3000, 1), "fifty": judging(3000, 50), "large": judging(30_000, 50)},
        repeats=15,
    ).values()
    figure("3,000 files, 1 policy", one.scaled(1000), "ms")
    figure("3,000 files, 50 policies", fifty.scaled(1000), "ms")
    figure("30,000 files, 50 policies", large.scaled(1000), "ms")
    met = [
        target("50 policies over 1", fifty.over(one), at_most=5),
        target("30,000 files over 3,000", large.over(fifty), at_most=12),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
