"""The shape of a fact snapshot. An absent fact is unknown, and null counts as absent."""

from typing import Annotated, Any, Required

import msgspec
from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from deemster.engine.core.validation import Items
from deemster.engine.judge.facts.lenient import Lenient

Count = Annotated[int, Field(ge=0), msgspec.Meta(ge=0)]


class IngestionStatus(TypedDict, total=False):
    complete: bool | None


class Author(TypedDict, total=False):
    username: str | None


class PullRequest(TypedDict, total=False):
    """`created_at` is in RFC 3339. `milestone` is its title, and "" for none."""

    title: str | None
    body: str | None
    author: Author | None
    base_branch: str | None
    head_branch: str | None
    labels: Items[str] | None
    is_draft: bool | None
    mergeable: bool | None
    behind_by: Count | None
    unresolved_threads: Count | None
    created_at: Annotated[Any, Lenient(str)]
    milestone: Annotated[Any, Lenient(str)]
    requested_reviewers: Annotated[Any, Lenient(list[str])]
    assignees: Annotated[Any, Lenient(list[str])]


class AddedLine(TypedDict, total=False):
    line: Count | None
    text: str | None


class ChangedFile(TypedDict, total=False):
    """`previous_owners` are those of a renamed file's old path. Left out, they are `owners`."""

    path: Required[str]
    previous_path: str | None
    extension: str | None
    status: str | None
    additions: Count | None
    deletions: Count | None
    is_test_file: bool | None
    size_bytes: Count | None
    previous_size_bytes: Count | None
    added_lines: Items[AddedLine] | None
    owners: Items[str] | None
    previous_owners: Items[str] | None
    removed_lines: Annotated[Any, Lenient(list[AddedLine])]
    is_submodule: Annotated[Any, Lenient(bool)]


class Changes(TypedDict, total=False):
    total_files: Count | None
    additions: Count | None
    deletions: Count | None
    files: Items[ChangedFile] | None


class Metadata(TypedDict, total=False):
    test_files_changed_count: Count | None


class Commit(TypedDict, total=False):
    """`is_base_merge` says that the commit only merges the base branch in."""

    sha: str | None
    author: str | None
    message: str | None
    is_base_merge: bool | None
    parent_count: Annotated[Any, Lenient(Count)]
    verified: Annotated[Any, Lenient(bool)]


class Review(TypedDict, total=False):
    """`state` is APPROVED, CHANGES_REQUESTED, COMMENTED or DISMISSED, in any letter case."""

    user: str | None
    state: str | None
    commit_sha: str | None


class CheckRun(TypedDict, total=False):
    """`id` grows with creation, and `conclusion` is null while the check runs."""

    id: Required[int]
    name: Required[str]
    workflow: str | None
    app: str | None
    conclusion: str | None
    commit_sha: str | None


class LineCounts(TypedDict, total=False):
    covered: Count | None
    coverable: Count | None


class CoveredFile(LineCounts, total=False):
    """The `patch_` figures count only the lines that the change adds."""

    path: str | None
    patch_covered: Count | None
    patch_coverable: Count | None


class CoverageReport(LineCounts, total=False):
    """`files` lists every file of the report, changed or not."""

    files: Items[CoveredFile] | None


class CoverageFacts(CoverageReport, total=False):
    """`base` is the base branch's report. Its `files` let `max_drop` leave paths out."""

    base: CoverageReport | None


class SuiteCounts(TypedDict, total=False):
    """`failed` includes errors. `finished` is false for a run that was cut short."""

    total: Count | None
    failed: Count | None
    skipped: Count | None
    finished: Annotated[Any, Lenient(bool)]


class Finding(TypedDict, total=False):
    """`level` is error, warning or note."""

    tool: str | None
    rule: str | None
    level: str | None
    path: str | None
    line: Count | None
    message: str | None


class Scanner(TypedDict, total=False):
    """One run of a tool. `failed_paths` are the files that it could not scan."""

    tool: Required[str]
    finished: bool | None
    failed_paths: list[str] | None


class Waiver(TypedDict, total=False):
    """`policy` is the policy's name, or else its id."""

    policy: str | None
    user: str | None
    reason: str | None
    commit_sha: str | None


class Data(TypedDict, total=False):
    """`commits` and `reviews` are oldest first. `teams` maps `org/team` to its logins."""

    ingestion_status: IngestionStatus | None
    pull_request: PullRequest | None
    changes: Changes | None
    metadata: Metadata | None
    commits: Items[Commit] | None
    reviews: Items[Review] | None
    teams: Annotated[dict[str, Items[str] | None], Field(fail_fast=True)] | None
    checks: Items[CheckRun] | None
    coverage: CoverageFacts | None
    tests: SuiteCounts | None
    findings: Items[Finding] | None
    scanners: Annotated[Any, Lenient(list[Scanner])]
    waivers: Annotated[Any, Lenient(list[Waiver])]
    observed_at: Annotated[Any, Lenient(str)]


@with_config(ConfigDict(strict=True, defer_build=True))
class FactSnapshot(TypedDict, total=False):
    """What is known of a pull request at one commit. Unknown fields are allowed, and hashed."""

    id: Required[str]
    repo_full_name: str | None
    pr_number: int | None
    commit_sha: str | None
    data: Required[Data]
