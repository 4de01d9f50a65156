"""The tutorial, the GitHub Actions recipe and the queue, with real processes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.commands import ROOT, environment
from tests.support.manual import blocks, run_page
from tests.support.repositories import GIT_ENVIRONMENT, Repo, run, save
from tests.support.tools import tool

RECIPE = ROOT / "examples/github-actions/deemster.yml"
GATE = """
- {name: Tests pass, level: MANDATORY, policy_type: tests}
- {name: Approved, level: MANDATORY, policy_type: approvals}
"""


def test_the_tutorial_goes_from_block_to_pass(tmp_path):
    page = ROOT / "docs/tutorial.md"
    shown = [line.split(" ")[0] for block in blocks(page) for line in block.text.split("\n")]
    assert [word for word in shown if word in ("BLOCK", "PASS")] == ["BLOCK", "BLOCK", "PASS"]
    assert run_page(page, tmp_path, GIT_ENVIRONMENT | {"PYTEST_ADDOPTS": ""})


@pytest.mark.slow
def test_the_recipe_passes_actionlint():
    done = subprocess.run(
        [tool("actionlint", "actionlint"), RECIPE], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, "")


def test_the_recipes_last_step_blocks_annotates_and_summarises(tmp_path):
    origin = Repo(tmp_path / "origin", {".deemster.yml": GATE})
    origin.commit({"a.py": "x\n"})
    origin.git("clone", "-q", ".", tmp_path / "checkout")
    pull = {"base": {}, "head": {"sha": origin.git("rev-parse", "HEAD")}}
    save(tmp_path / "reviews.json", [])
    save(tmp_path / "commits.json", [])
    save(tmp_path / "reports/junit.xml", "<testsuite><testcase/></testsuite>")
    save(tmp_path / "reports/lcov.info", "SF:a.py\nDA:1,1\nend_of_record\n")
    step = yaml.safe_load(RECIPE.read_text())["jobs"]["gate"]["steps"][-1]
    variables = environment(
        PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        BASE=step["env"]["BASE"].replace("${{ github.event.pull_request.base.ref }}", "main"),
        RUNNER_TEMP=tmp_path,
        GITHUB_EVENT_PATH=save(tmp_path / "event.json", {"pull_request": pull}),
        GITHUB_STEP_SUMMARY=tmp_path / "summary.md",
    )
    command = ["bash", "-e", "-c", step["run"]]
    done = subprocess.run(
        command, cwd=tmp_path / "checkout", env=variables, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.startswith("::error title=Approved::")
    assert "- PASS: Tests pass" in (tmp_path / "summary.md").read_text()


def test_through_the_queue_the_verdict_is_the_same(queue, tmp_path):
    repo = Repo(tmp_path / "repo", {".deemster.yml": GATE})
    repo.commit({"a.py": "x\n"})
    here = ("check", *repo.flags, "--format", "json")
    queued = (*here, "--submit", "--redis-url", queue.url, "--prefix", queue.prefix)
    assert run(*queued, "--timeout", 0.1).exit_code == 3
    queue.worker()
    done = run(*queued)
    result = json.loads(done.stdout)
    assert done.exit_code == 1
    assert result["evaluation_hash"] == json.loads(run(*here).stdout)["evaluation_hash"]
    assert result in queue.messages("results", at_least=2)
