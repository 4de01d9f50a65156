"""A downstream consumer (Pillar 5.4) on stock FastStream, with nothing imported from deemster.

It stores each result by its hash, and points each pull request at its latest verdict.
Usage: python consumer.py verdicts.db
"""

import asyncio
import json
import os
import socket
import sqlite3
import sys
from contextlib import suppress
from typing import Any

from faststream import FastStream
from faststream.redis import RedisBroker, StreamSub
from redis.exceptions import ResponseError

STREAM = os.environ.get("DEEMSTER_PREFIX", "evaluation") + ".results"
GROUP, CONSUMER = "pillar-5.4", f"{socket.gethostname()}-{os.getpid()}"
IDLE_MILLISECONDS = round(float(os.environ.get("DEEMSTER_CLAIM_IDLE_SECONDS", 30)) * 1000)

broker = RedisBroker(os.environ.get("DEEMSTER_REDIS_URL", "redis://127.0.0.1:6379"))
app = FastStream(broker)
database = sqlite3.connect(sys.argv[1])
database.executescript("""
    CREATE TABLE IF NOT EXISTS results (evaluation_hash TEXT PRIMARY KEY, body TEXT);
    CREATE TABLE IF NOT EXISTS latest (
        repo TEXT, pr INTEGER, verdict TEXT, evaluation_hash TEXT, ms INTEGER, sequence INTEGER,
        PRIMARY KEY (repo, pr)
    );
""")


@app.on_startup
async def start_from_the_beginning() -> None:
    """FastStream would create the group at `$`, and skip the results that are already there."""
    redis = await broker.connect()
    with suppress(ResponseError):  # it exists
        await redis.xgroup_create(STREAM, GROUP, id="0", mkstream=True)


# The second subscriber takes over what a consumer that crashed had not acknowledged.
@broker.subscriber(stream=StreamSub(STREAM, group=GROUP, consumer=CONSUMER, max_records=64))
@broker.subscriber(
    stream=StreamSub(STREAM, group=GROUP, consumer=CONSUMER, min_idle_time=IDLE_MILLISECONDS)
)
async def store(result: dict[str, Any]) -> None:
    """A result may come twice, and out of order. Neither changes what ends up stored."""
    with database:
        database.execute(
            "INSERT OR IGNORE INTO results VALUES (?, ?)",
            (result["evaluation_hash"], json.dumps(result)),
        )
        subject = result.get("subject") or {}
        pull_request = subject.get("repo_full_name"), subject.get("pr_number")
        if None in pull_request:
            return
        order = [int(part) for part in result["source_id"].split("-")]  # as integers, not as text
        database.execute(
            """INSERT INTO latest VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
               SET (verdict, evaluation_hash, ms, sequence) =
                   (excluded.verdict, excluded.evaluation_hash, excluded.ms, excluded.sequence)
               WHERE (excluded.ms, excluded.sequence) > (ms, sequence)""",
            (*pull_request, result["result"], result["evaluation_hash"], *order),
        )


if __name__ == "__main__":
    asyncio.run(app.run())
