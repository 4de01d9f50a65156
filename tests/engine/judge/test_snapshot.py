import json
from copy import deepcopy

import pytest
from pydantic import ValidationError

from deemster import RequestError
from deemster.engine.judge.checkers import CHECKERS
from deemster.engine.judge.facts.reading import SNAPSHOT, read_snapshot
from deemster.engine.judge.facts.records import CoverageRecord, FileRecord, LineRecord
from deemster.engine.judge.facts.snapshot import AddedLine, ChangedFile, CoveredFile
from tests.support.checker_cases import cases_of
from tests.support.commands import VECTORS, json_lines

INTRUDERS = [None, True, -1, 0, 0.5, "1", "true", [], [1], ["a"], [{}], {}, {"a": 1}]


def places(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            step = (*path, key if isinstance(key, str) else 0)
            yield step, value, key
            yield from places(value[key], step)


@pytest.mark.parametrize("where", ["file", "line", "changes"])
def test_an_unknown_field_is_dropped_and_the_request_stays_as_it_was(where):
    def snapshot(**extra):
        line = {"line": 1, "text": "a", **extra.get("line", {})}
        file = {"path": "a", "added_lines": [line], **extra.get("file", {})}
        return {"id": "s1", "data": {"changes": {"files": [file], **extra.get("changes", {})}}}

    sent = snapshot(**{where: {"mine": 1}})
    assert read_snapshot(sent)[0] == snapshot()
    assert sent == snapshot(**{where: {"mine": 1}})


@pytest.mark.parametrize(
    ("record", "shape"),
    [(LineRecord, AddedLine), (FileRecord, ChangedFile), (CoverageRecord, CoveredFile)],
)
def test_a_record_has_the_fields_of_its_shape(record, shape):
    assert set(record.__struct_fields__) == set(shape.__annotations__)


def test_msgspec_accepts_only_what_pydantic_does_and_reads_it_alike():
    cases = json_lines((VECTORS / "gates.jsonl").read_text())
    snapshots = [case["request"]["fact_snapshot"] for case in cases]
    snapshots += [deepcopy(case.snapshot) for name in CHECKERS for case in cases_of(name)]
    tried = set()
    for snapshot in snapshots:
        for path, container, key in list(places(snapshot)):
            if path in tried:
                continue
            tried.add(path)
            original = container[key]
            for container[key] in INTRUDERS:
                try:
                    expected = SNAPSHOT.validate_python(snapshot)
                except ValidationError:
                    with pytest.raises(RequestError):
                        read_snapshot(snapshot)
                else:
                    read, _ = read_snapshot(snapshot)
                    assert json.dumps(read, sort_keys=True) == json.dumps(expected, sort_keys=True)
            container[key] = original
    assert len(tried) > 70
