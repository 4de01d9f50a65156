"""Work is charged to the budget, so that no expression can hang a worker or fill its memory."""

import subprocess
import sys

import pytest

from deemster import RequestError
from deemster.engine.core.limits import MAX_WORK
from deemster.engine.judge.decision import decide
from tests.support.commands import environment
from tests.support.judging import changes, judged, policy, snapshot


def doubling(first, form):
    steps = {f"v{n + 1}": form.format(f"variables.v{n}") for n in range(40)}
    return {"v0": first} | steps


def files(count):
    return changes(*(f"src/module{number}/file.py" for number in range(count)))


@pytest.mark.parametrize(
    "parameters",
    [
        {"require": "size(variables.v40) > 0 || true", "variables": doubling("'a'", "{0} + {0}")},
        {"require": "size(variables.v40) > 0 || true", "variables": doubling("[1]", "{0} + {0}")},
        {"require": "variables.v40 == variables.v40", "variables": doubling("1", "[{0}, {0}]")},
        {"require": "changes.files.all(f, changes.files.all(g, f.path + g.path != ''))"},
        {"for_each": "changes.files", "require": "!data.text.contains(item.path)"},
        {"for_each": "changes.files", "require": "(item.path + data.text).matches('a$')"},
    ],
)
def test_running_out_rejects_the_request_and_names_the_policy(parameters):
    with pytest.raises(RequestError, match='"p1"') as caught:
        judged("expression", parameters, files(3000) | {"text": "a" * 1_000_000})
    assert caught.value.code == "limit_exceeded"


@pytest.mark.parametrize(
    "require",
    [
        "changes.files.all(f, !(f.path + 'c' in changes.files.map(g, g.path)))",
        "changes.files.all(f, f.path.glob('src/**/*.py') && f.path.matches('module[0-9]+/'))",
        "changes.files.all(f, changes.total_files > 0 && f.status == 'modified')",
    ],
)
def test_cost_grows_in_step_with_the_files(require):
    def units(count):
        policies = [policy("expression", {"require": require})]
        decision = decide({"fact_snapshot": snapshot(files(count)), "applied_policies": policies})
        assert decision.result == "PASS"
        return MAX_WORK - decision.budget.left

    assert units(10_000) <= min(12 * units(1000), MAX_WORK // 5)


@pytest.mark.parametrize(
    "body", ["variables.v40", f"'{'a' * 9000}'.matches('b')"], ids=["variable", "search"]
)
def test_what_does_not_depend_on_the_item_is_worked_out_once(body):
    variables = doubling("commit_sha == 'none'", "{0} || {0}")
    parameters = {"require": f"size(changes.files.filter(f, {body})) == 0", "variables": variables}
    assert judged("expression", parameters, files(80_000))["result"] == "PASS"


def test_patterns_count_toward_the_limit_of_a_policy():
    variables = {f"v{n}": "commit_sha.matches('a') || commit_sha.glob('a')" for n in range(501)}
    with pytest.raises(RequestError, match="patterns in this policy"):
        judged("expression", {"require": "true", "variables": variables}, {})


def test_a_request_with_no_expression_loads_none_of_this():
    script = (
        "import sys, deemster.cli.commands.policy\n"
        f"deemster.judge({snapshot({})}, [{policy('pr_size')}])\n"
        "assert 'deemster.engine.judge.checkers.pr_size' in sys.modules\n"
        "assert not [name for name in sys.modules if 'judge' in name and 'expression' in name]"
    )
    subprocess.run([sys.executable, "-c", script], check=True, env=environment())
