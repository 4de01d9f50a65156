"""The registry: every `policy_type`, and the checker that judges it."""

from collections.abc import Mapping

from deemster.engine.judge.checker import Checker
from deemster.engine.judge.checkers import (
    approvals,
    author,
    checks,
    content,
    coverage,
    file_extension,
    files,
    findings,
    labels,
    logic,
    pr_size,
    pr_state,
    security_path,
    tests,
    text,
)

CHECKERS: Mapping[str, type[Checker]] = {
    "approvals": approvals.Approvals,
    "author": author.Author,
    "checks": checks.Checks,
    "content": content.Content,
    "coverage": coverage.Coverage,
    "file_extension": file_extension.FileExtension,
    "files": files.Files,
    "findings": findings.Findings,
    "labels": labels.Labels,
    "pr_size": pr_size.PrSize,
    "pr_state": pr_state.PrState,
    "security_path": security_path.SecurityPath,
    "tests": tests.Tests,
    "text": text.Text,
    "all": logic.AllOf,
    "any": logic.AnyOf,
    "not": logic.Not,
}
