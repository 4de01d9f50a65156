"""A SARIF result, completed from what its run says of rules and files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar
from urllib.parse import unquote

from msgspec import Struct

from deemster.gather.reports.checkout import Named
from deemster.gather.reports.sarif_shapes import (
    ArtifactLocation,
    Component,
    Invocation,
    Level,
    Location,
    Result,
    RuleDescriptor,
    RuleReference,
    Run,
)
from deemster.gather.reports.scan import LONGEST_MESSAGE, Located, new_finding

T = TypeVar("T")

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(\d{1,4})\}")
_FILE_SCHEME = re.compile(r"^file:(?://(?:localhost)?)?(?:/(?=[a-z]:))?", re.IGNORECASE)


class FileReference(Struct, frozen=True, gc=False):
    uri: str | None
    base_id: str | None
    position: int
    """Among the run's artifacts."""


def file_reference(location: ArtifactLocation) -> FileReference:
    return FileReference(location.get("uri"), location.get("uriBaseId"), location.get("index", -1))


@dataclass(frozen=True, eq=False, slots=True)
class SharedRule:
    """One for all the results that name a rule alike. It hashes by identity, which is quick."""

    reference: RuleReference


class Reported(Struct, gc=False):
    """What is kept of a result until its run has been read."""

    rule: SharedRule
    level: Level | None
    text: str | None
    message_id: str | None
    arguments: tuple[str, ...]
    file: FileReference
    line: int


def reported(results: Iterable[Result]) -> Iterator[Reported]:
    """Those that are problems now: not suppressed, not passed, and not gone since the baseline."""
    # Many results have the same rule or file, and can share one copy of it.
    rule_of = cache(_shared_rule)
    files: dict[FileReference, FileReference] = {}
    for result in results:
        kind, suppressions = result.get("kind", "fail"), result.get("suppressions")
        if (
            (suppressions and any(suppression.status == "accepted" for suppression in suppressions))
            or kind in ("pass", "notApplicable")
            or result.get("baselineState") == "absent"
        ):
            continue
        rule = rule_of(result.get("rule"), result.get("ruleId"), result.get("ruleIndex", -1))
        level = result.get("level") or (None if kind == "fail" else "none")
        message, locations = result.get("message", {}), result.get("locations")
        text, arguments = message.get("text"), message.get("arguments", ())
        file, line = _place(locations[0] if locations else {})
        file, text = files.setdefault(file, file), text and text[:LONGEST_MESSAGE]
        yield Reported(rule, level, text, message.get("id"), arguments, file, line)


def _shared_rule(rule: RuleReference | None, name: str | None, index: int) -> SharedRule:
    rule = rule or RuleReference()
    named = {"id": name or rule.id, "index": max(index, rule.index)}
    return SharedRule(rule.model_copy(update=named))


def _place(location: Location) -> tuple[FileReference, int]:
    where = location.get("physicalLocation", {})
    line = where.get("region", {}).get("startLine", 0)
    return file_reference(where.get("artifactLocation", {})), line


class RunContext:
    def __init__(self, run: Run, artifacts: Sequence[FileReference]) -> None:
        self._run, self._tool = run, run.tool.driver.name
        self._artifacts = artifacts
        components = (*run.tool.extensions, run.tool.driver)
        self._rules = {rule.id: rule for part in components for rule in part.rules if rule.id}
        self._overrides = {
            self._rule(override.descriptor).id: override.configuration.level
            for invocation in run.invocations
            for override in invocation.rule_configuration_overrides
        }

    def findings(self, results: Iterable[Reported]) -> Iterator[Located]:
        tool, rule_of, file_of = self._tool, cache(self._resolved), cache(self._file)
        for result in results:
            rule, name, usual_level = rule_of(result.rule)
            level = result.level or usual_level
            if level != "none":
                is_whole = result.text is not None and not result.arguments
                message = result.text if is_whole else self._message(result, rule)
                yield new_finding(tool, level, name, message, result.line), file_of(result.file)

    def errors(self) -> Iterator[Located]:
        """The notifications of level error, once for each place that they name."""
        for invocation in self._run.invocations:
            for notification in (
                *invocation.tool_execution_notifications,
                *invocation.tool_configuration_notifications,
            ):
                descriptor = self._descriptor(notification.descriptor)
                if (notification.level or self._level(descriptor, invocation)) != "error":
                    continue
                message = notification.message.get("text", "")[:LONGEST_MESSAGE]
                for file, line in map(_place, notification.locations or [Location()]):
                    finding = new_finding(self._tool, "error", descriptor.id, message, line)
                    yield finding, self._file(file)

    def _descriptor(self, reference: RuleReference) -> RuleDescriptor:
        """A notification's, which is to it what a rule is to a result."""
        listed = self._component(reference).notifications
        named = (descriptor for descriptor in listed if descriptor.id == reference.id)
        return _at(listed, reference.index) or next(named, RuleDescriptor(id=reference.id))

    def _level(self, descriptor: RuleDescriptor, invocation: Invocation) -> Level | None:
        for override in invocation.notification_configuration_overrides:
            if override.configuration.level and self._descriptor(override.descriptor) == descriptor:
                return override.configuration.level
        return descriptor.default_configuration.level

    def _resolved(self, shared: SharedRule) -> tuple[RuleDescriptor, str | None, Level]:
        """The rule, its name in a finding, and the level of a result that states none."""
        rule = self._rule(shared.reference)
        level = self._overrides.get(rule.id) or rule.default_configuration.level
        return rule, shared.reference.id or rule.id, level or "warning"

    def _rule(self, reference: RuleReference) -> RuleDescriptor:
        """By its index, else by its id, else as a sub-rule such as CA5350/md5."""
        name = reference.id or ""
        return (
            _at(self._component(reference).rules, reference.index)
            or self._rules.get(name)
            or self._rules.get(name.rpartition("/")[0])
            or RuleDescriptor(id=reference.id)
        )

    def _component(self, reference: RuleReference) -> Component:
        tool, wanted = self._run.tool, reference.tool_component
        named = (part for part in tool.extensions if part.name == wanted.name)
        return _at(tool.extensions, wanted.index) or next(named, tool.driver)

    def _message(self, result: Reported, rule: RuleDescriptor) -> str | None:
        text = self._stored_message(result, rule) if result.text is None else result.text
        if text is None or not result.arguments:
            return text
        return _PLACEHOLDER.sub(lambda found: _filled(found, result.arguments), text)

    def _stored_message(self, result: Reported, rule: RuleDescriptor) -> str | None:
        component = self._component(result.rule.reference)
        for strings in (rule.message_strings, component.global_message_strings):
            if strings and result.message_id in strings and "text" in strings[result.message_id]:
                return strings[result.message_id]["text"]
        return None

    def _file(self, file: FileReference) -> Named | None:
        if file.uri is None:
            file = _at(self._artifacts, file.position) or file
        if not file.uri:
            return None
        bases = dict(self._run.original_uri_base_ids or {})
        root, base_id = "", file.base_id
        while base := bases.pop(base_id or "", None):  # popped, so that a cycle ends
            root = f"{_path(uri)}/{root}" if (uri := base.get("uri")) else root
            base_id = base.get("uriBaseId")
        return Named(_path(file.uri), (root,) if root else ())


def _at(items: Sequence[T], index: int) -> T | None:
    return items[index] if 0 <= index < len(items) else None


def _filled(placeholder: re.Match[str], arguments: Sequence[str]) -> str:
    if placeholder[1] is None:
        return placeholder[0][0]
    return _at(arguments, int(placeholder[1])) or ""


def _path(uri: str) -> str:
    return _FILE_SCHEME.sub("", unquote(uri))
