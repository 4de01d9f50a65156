"""The results, and what each request gives today, in a temporary database on disk."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import orjson

from deemster.engine.core.canonical import canonical_json
from deemster.messages.models import Message
from deemster.sources.requests import Sourced

_LEADS = ("evaluation_hash", "id", "request_id", "source_id")
_MOST_PER_LEAD = 16
_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE results (payload, place);
    CREATE TABLE answers (
        fingerprint, place, kind, evaluation_hash, id, request_id, source_id, unreadable,
        verified DEFAULT 0, paired DEFAULT 0
    );
    CREATE TABLE bodies (body);
    CREATE INDEX by_fingerprint ON answers (fingerprint, verified);
"""


class Row(NamedTuple):
    """An answer, made ready for the ledger by the process that computed it."""

    columns: tuple[object, ...]
    body: bytes


class Candidate(NamedTuple):
    number: int
    place: str
    answer: Message


def row_of(answer: Message, place: str) -> Row:
    # In a record such a request is kept on purpose, and elsewhere the file is at fault.
    unreadable = answer.get("code") == "invalid_json" and answer["source_id"] is None
    leads = map(answer.get, _LEADS)
    columns = (fingerprint(answer), _bytes(place), answer["kind"], *leads, unreadable)
    return Row(columns, orjson.dumps(answer))


def fingerprint(message: Message) -> bytes | None:
    """Equal for two messages that are equal as JSON, apart from their timestamps."""
    try:
        return hashlib.sha256(canonical_json(message | {"timestamp": None})).digest()
    except ValueError:  # a number that no result has
        return None


class Ledger:
    """Results and answers are numbered from 1, in the order of their files."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.executescript(_SCHEMA)
        self._run = self._database.execute
        self.answers = 0

    def close(self) -> None:
        self._database.close()

    def add_result(self, line: Sourced) -> None:
        self._run("INSERT INTO results VALUES (?, ?)", (line.payload, _bytes(line.place)))

    def result(self, number: int) -> Sourced:
        payload, place = self._run("SELECT * FROM results WHERE rowid = ?", [number]).fetchone()
        return Sourced(payload, _text(place))

    def add_answers(self, rows: Iterable[Row]) -> None:
        for columns, body in rows:
            self._run("INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, 0)", columns)
            self._run("INSERT INTO bodies VALUES (?)", [body])
            self.answers += 1

    def verify(self, result: Message) -> int | None:
        """How many results before it the same request gave, or None if no request gives it."""
        found = self._run(
            "SELECT rowid, verified FROM answers WHERE fingerprint = ? ORDER BY verified LIMIT 1",
            [fingerprint(result)],
        ).fetchone()
        if found is None:
            return None
        self._run("UPDATE answers SET verified = verified + 1 WHERE rowid = ?", found[:1])
        return int(found[1])

    def index_leads(self) -> None:
        """Only `candidates` needs this, so an untouched record never pays for it."""
        for lead in _LEADS:
            self._run(f"CREATE INDEX by_{lead} ON answers ({lead}, verified)")
        self._run("CREATE INDEX by_both ON answers (evaluation_hash, request_id)")

    def candidates(self, result: Message, position: int | None) -> Iterator[Candidate]:
        """The requests that a result which none gives may be from.

        One that has its own result already counts only if both hash and `request_id` point to it.
        """
        values: dict[str, object] = {"position": position}
        for name in ("kind", *_LEADS):
            values[name] = result[name] if isinstance(result.get(name), str) else None
        for condition in (
            "evaluation_hash = :evaluation_hash AND request_id IS :request_id",
            "verified = 0 AND evaluation_hash = :evaluation_hash",
            "verified = 0 AND id = :id",
            "verified = 0 AND kind IS :kind AND source_id = :source_id",
            "verified = 0 AND kind IS :kind AND request_id = :request_id",
            "verified = 0 AND kind IS :kind AND request_id IS :request_id AND rowid = :position",
        ):
            yield from self._select(f"{condition} LIMIT {_MOST_PER_LEAD}", values)

    def pair(self, candidate: Candidate) -> None:
        self._run("UPDATE answers SET paired = 1 WHERE rowid = ?", [candidate.number])

    def unanswered(self) -> int:
        query = "SELECT count(*) FROM answers WHERE NOT (verified OR paired OR unreadable)"
        return int(self._run(query).fetchone()[0])

    def unreadable(self) -> Iterator[Candidate]:
        """Lines that are no JSON object, unless the results hold their rejections."""
        return self._select("unreadable AND NOT verified", {})

    def _select(self, condition: str, values: dict[str, object]) -> Iterator[Candidate]:
        body = "(SELECT body FROM bodies WHERE rowid = answers.rowid)"
        query = f"SELECT rowid, place, {body} FROM answers WHERE {condition}"
        for number, place, answer in self._run(query, values):
            yield Candidate(number, _text(place), orjson.loads(answer))


def _bytes(place: str) -> bytes:
    return place.encode(errors="backslashreplace")  # a file's name need not be UTF-8


def _text(place: bytes) -> str:
    return place.decode()
