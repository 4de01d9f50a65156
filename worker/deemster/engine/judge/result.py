"""The Judge's result, built from a decision."""

from typing import NotRequired

import orjson
from typing_extensions import TypedDict

from deemster.engine.core.canonical import Identity
from deemster.engine.judge.decision import Decision, Result
from deemster.engine.judge.facts.citation import Citation, Code
from deemster.engine.judge.policies.policy import Level, Policy, Severity
from deemster.engine.judge.rationale import rationale
from deemster.engine.judge.rules.outcome import Outcome, Verdict


class Subject(TypedDict):
    repo_full_name: str | None
    pr_number: int | None
    commit_sha: str | None


class GrantedWaiver(TypedDict):
    user: str
    reason: str


class UsedPlugin(TypedDict):
    name: str
    version: str


class PolicyResult(TypedDict):
    policy_version_id: str
    verdict: Verdict
    severity: Severity
    violation_count: int
    reason: NotRequired[str]
    waiver: NotRequired[GrantedWaiver]


class Violation(TypedDict):
    """One fact that kept one policy from passing. `fact_path` is relative to `data`."""

    policy_version_id: str
    checker: str
    code: Code
    level: Level
    severity: Severity
    fact_path: str
    expected: str
    actual: str
    message: str
    remedy: str
    path: NotRequired[str]
    line: NotRequired[int]
    url: NotRequired[str]


class Judgement(TypedDict):
    result: Result
    fact_snapshot_id: str
    subject: Subject
    applied_policies: list[Policy]
    policy_results: list[PolicyResult]
    violated_policies: list[Violation]
    rationale: str
    plugins: NotRequired[list[UsedPlugin]]


class JudgeResult(Identity, Judgement):
    """PASS, WARN or BLOCK, with the policies and facts behind it."""


def explain(decision: Decision) -> Judgement:
    snapshot = decision.snapshot
    judged = list(zip(decision.policies, decision.outcomes, strict=True))
    judgement: Judgement = {
        "result": decision.result,
        "fact_snapshot_id": snapshot["id"],
        "subject": {
            "repo_full_name": snapshot.get("repo_full_name"),
            "pr_number": snapshot.get("pr_number"),
            "commit_sha": snapshot.get("commit_sha"),
        },
        # A deep copy: a caller who edits a result must not reach into the cache.
        "applied_policies": orjson.loads(decision.compiled.echo),
        "policy_results": [_policy_result(policy, outcome) for policy, outcome in judged],
        "violated_policies": [
            _violation(policy, citation)
            for policy, outcome in judged
            for citation in outcome.citations
        ],
        "rationale": rationale(decision),
    }
    for position, waiver in decision.waivers.items():
        granted = GrantedWaiver(user=waiver["user"] or "", reason=waiver["reason"] or "")
        judgement["policy_results"][position]["waiver"] = granted
    if plugins := decision.compiled.plugins:
        judgement["plugins"] = [{"name": n, "version": v} for n, v in plugins.items()]
    return judgement


def _policy_result(policy: Policy, outcome: Outcome) -> PolicyResult:
    result: PolicyResult = {
        "policy_version_id": policy["policy_version_id"],
        "verdict": outcome.verdict,
        "severity": policy["severity"],
        "violation_count": outcome.total,
    }
    if outcome.verdict == "SKIPPED":
        result["reason"] = outcome.reason
    return result


def _violation(policy: Policy, citation: Citation) -> Violation:
    violation: Violation = {
        "policy_version_id": policy["policy_version_id"],
        "checker": policy["policy_type"],
        "code": citation.code,
        "level": policy["level"],
        "severity": policy["severity"],
        "fact_path": citation.fact_path,
        "expected": citation.expected,
        "actual": citation.actual,
        "message": citation.message,
        "remedy": citation.remedy,
    }
    if citation.path is not None:
        violation["path"] = citation.path
    if citation.line is not None:
        violation["line"] = citation.line
    if citation.url is not None:
        violation["url"] = citation.url
    return violation
