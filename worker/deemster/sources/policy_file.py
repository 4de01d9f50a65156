"""Reading a policy file: what it may leave out, and where each policy stands in it."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from deemster.engine.core.canonical import canonical_json
from deemster.engine.core.errors import RequestError
from deemster.engine.core.limits import MAX_POLICIES
from deemster.engine.core.values import JsonObject
from deemster.engine.core.wording import describe, quote
from deemster.engine.judge.nesting import Steps
from deemster.engine.judge.policy import Policy, read_policy
from deemster.sources.documents import Document, load_document
from deemster.sources.files import SourceError

_DIGEST_LENGTH = 12


class Entry(NamedTuple):
    policy: Policy
    written: JsonObject
    steps: Steps


@dataclass
class PolicyFile:
    document: Document
    entries: list[Entry] = field(default_factory=list)
    mistakes: list[SourceError] = field(default_factory=list)


def read_policy_file(path: str | Path, text: str | None = None) -> PolicyFile:
    """Raises `SourceError` if there is no list of policies. Other mistakes are collected."""
    document = load_document(path, text)
    file = PolicyFile(document)
    first_places: dict[str, Steps] = {}
    for steps, written in _listed(document):
        try:
            policy = _completed(written, steps)
        except RequestError as error:
            file.mistakes += [document.error(e["path"], e["message"]) for e in error.errors]
            continue
        first = first_places.setdefault(policy["policy_version_id"], steps)
        if first != steps:
            cause = f"the id {quote(policy['policy_version_id'])} is repeated"
            cause += f"; the policy on line {document.line_of(first)} has it too"
            file.mistakes.append(document.error((*steps, "policy_version_id"), cause))
        file.entries.append(Entry(policy, written, steps))
    return file


def _listed(document: Document) -> list[tuple[Steps, Any]]:
    value = document.value
    steps: Steps = ()
    if isinstance(value, dict) and "policies" in value:
        value, steps = value["policies"], ("policies",)
    if not isinstance(value, list):
        wanted = "a list (write [] for none)" if steps else 'a list under "policies"'
        raise document.error(steps, f"found {describe(value)}, wanted {wanted}")
    if len(value) > MAX_POLICIES:
        raise document.error(steps, f"found {len(value)} policies, wanted at most {MAX_POLICIES}")
    return [((*steps, index), written) for index, written in enumerate(value)]


def _completed(written: object, steps: Steps) -> Policy:
    if not isinstance(written, dict):
        raise RequestError.at(steps, f"found {describe(written)}, wanted a policy")
    sent = {"level": "MANDATORY"} | written
    if sent.get("policy_version_id") is not None:
        return read_policy(sent, steps)
    if sent.get("name") in (None, ""):
        raise RequestError.at(steps, "wanted a name or a policy_version_id, and found neither")
    # Hashed in the echoed form, so that layout, comments and spelling make no new version.
    policy = read_policy(sent | {"policy_version_id": "derived"}, steps)
    digest = hashlib.sha256(canonical_json(policy)).hexdigest()[:_DIGEST_LENGTH]
    policy["policy_version_id"] = f"{policy['name']}@{digest}"
    return policy
