"""A `filter` or `map` over all items at once gives what it gives item by item."""

import pytest

from deemster.engine.judge.expression import columns
from tests.support.expressions import UNKNOWN, value_of
from tests.support.omissions import thinned
from tests.support.pull_requests import Cases

SOURCES = [
    "changes.files.map(f, f.path)",
    "changes.files.map(f, f.status)",
    "changes.files.map(f, f.previous_path)",
    "changes.files.map(f, f.previous_path != f.path, f.previous_path)",
    "changes.files.map(f, f.status == 'added' && f.path.glob('*.py'), f.path)",
    "changes.files.map(f, f.additions > 0 || f.path.startsWith('docs/'), f.size_bytes)",
    "changes.files.filter(f, !f.is_test_file).map(f, f.previous_path)",
    "changes.files.map(f, f.path).filter(p, p.glob('/lib/auth/keys/'))",
    "changes.files.map(f, f.path.glob('auth/'))",
    "commits.map(c, c.message.matches('^fix') && c.author != 'dev1', c.sha)",
]


def all_data():
    for seed in range(60):
        cases = Cases(seed)
        snapshot = cases.snapshot()
        data = (thinned(snapshot, cases) if seed % 2 else snapshot)["data"]
        for file in data.get("changes", {}).get("files", [])[: seed % 3 // 2]:
            file |= cases.choice([{"path": f"./{file['path']}"}, {"status": "odd"}])
        yield data


@pytest.mark.parametrize("source", SOURCES)
def test_columns_change_no_value(source, monkeypatch):
    transform, built = columns.transform, []

    def noting(*parts):
        built.append(transform(*parts))
        return built[-1]

    monkeypatch.setattr(columns, "transform", noting)
    at_once = [value_of(source, data) for data in all_data()]
    assert built
    assert all(built)
    assert any(value != UNKNOWN for value in at_once)
    monkeypatch.setattr(columns, "transform", lambda *parts: None)
    assert at_once == [value_of(source, data) for data in all_data()]
