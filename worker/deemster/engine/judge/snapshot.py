"""The shape of a fact snapshot. An absent fact is unknown, and null counts as absent."""

from typing import Annotated, Required, TypeVar

from pydantic import ConfigDict, Field, TypeAdapter, with_config
from typing_extensions import TypedDict

T = TypeVar("T")

Count = Annotated[int, Field(ge=0)]
# Stopping at the first bad item keeps a million mistakes from costing a million error objects.
Items = Annotated[list[T], Field(fail_fast=True)]


class IngestionStatus(TypedDict, total=False):
    complete: bool | None


class Author(TypedDict, total=False):
    username: str | None


class PullRequest(TypedDict, total=False):
    title: str | None
    author: Author | None
    base_branch: str | None
    labels: Items[str] | None
    is_draft: bool | None


class ChangedFile(TypedDict, total=False):
    path: Required[str]
    previous_path: str | None
    extension: str | None
    status: str | None
    additions: Count | None
    deletions: Count | None
    is_test_file: bool | None


class Changes(TypedDict, total=False):
    total_files: Count | None
    additions: Count | None
    deletions: Count | None
    files: Items[ChangedFile] | None


class Metadata(TypedDict, total=False):
    test_files_changed_count: Count | None


class Data(TypedDict, total=False):
    ingestion_status: IngestionStatus | None
    pull_request: PullRequest | None
    changes: Changes | None
    metadata: Metadata | None


@with_config(ConfigDict(strict=True))
class FactSnapshot(TypedDict, total=False):
    """What is known of a pull request at one commit. Unknown fields are allowed, and hashed."""

    id: Required[str]
    repo_full_name: str | None
    pr_number: int | None
    commit_sha: str | None
    data: Required[Data]


SNAPSHOT = TypeAdapter(FactSnapshot)
