"""The Lua scripts, called one at a time, in states that running workers seldom leave."""

from functools import partial

import pytest

from deemster.cli.queue import with_connection
from deemster.client import Settings
from deemster.streams.group_reader import BacklogLimit, GroupReader, Reply, Topics


@pytest.fixture
def script(queue):
    def run(name, topics, *arguments):
        keys = [queue.stream(topic) for topic in topics]
        return with_connection(
            Settings(**queue.settings), lambda made: made.script(name, keys, arguments)
        )

    return run


@pytest.fixture
def held(queue):
    """The id of an entry that the consumer `first` has held for a minute."""
    stream, (entry_id,) = queue.stream("requests.judge"), queue.add("{}")
    queue.redis.xgroup_create(stream, "workers", "0")
    queue.redis.xreadgroup("workers", "first", {stream: ">"})
    queue.redis.xclaim(stream, "workers", "first", 0, [entry_id], idle=60_000)
    return entry_id


def holder(queue):
    (pending,) = queue.redis.xpending_range(queue.stream("requests.judge"), "workers", "-", "+", 9)
    return pending["consumer"].decode()


def test_of_two_consumers_that_found_one_entry_only_the_first_claims_it(queue, script, held):
    keys = ["requests.judge", "suspects.one"]
    assert script("claim", keys, "workers", "second", 50_000, held, 6) == [[b"data", b"{}"], 1]
    assert script("claim", keys, "workers", "third", 50_000, held, 6) is None
    assert holder(queue) == "second"
    assert queue.redis.ttl(queue.stream("suspects.one")) > 0


def test_a_heartbeat_does_not_take_back_what_another_has_claimed(queue, script, held):
    script("renew", ["requests.judge"], "workers", "woken", held)
    assert holder(queue) == "first"


def test_a_consumer_that_is_present_or_holds_an_entry_is_not_forgotten(queue, script, held):
    for name in ("present", "gone"):
        queue.redis.xgroup_createconsumer(queue.stream("requests.judge"), "workers", name)
    script("present", ["state.workers", "state.versions.present"], "present", 600, "{}")
    assert script("forget", ["requests.judge", "state.workers"], "workers", 0) == 1
    assert (holder(queue), queue.group()["consumers"]) == ("first", 2)


def test_results_stay_if_the_downstream_group_has_just_been_destroyed(queue, script):
    queue.redis.xadd(queue.stream("results"), {"__data__": "{}"})
    queue.redis.xgroup_create(queue.stream("results"), "recorder", "$")
    keys = ["results", "state.sizes.results", "state.acknowledged"]
    script("trim_results", keys, 0, 0, "store")
    assert queue.length("results") == 1
    assert script("trim_results", keys, 0, 0, "recorder") == 1


def test_results_that_a_rewound_group_needs_are_kept_whatever_their_age_and_size(queue, script):
    results, history = queue.stream("results"), queue.stream("state.acknowledged")
    for entry_id in ("5-1", "5-2", "9-1"):
        queue.redis.xadd(results, {"__data__": "{}"}, id=entry_id)
    queue.redis.zadd(queue.stream("state.sizes.results"), {0: 0, 2000: 5, 3000: 9})
    queue.redis.zadd(history, {"9-2": 1})  # long ago, all were acknowledged
    queue.redis.xgroup_create(results, "store", "5-1")
    keys = ["results", "state.sizes.results", "state.acknowledged"]
    assert script("trim_results", keys, 600_000, 10**9, "store") == 0
    assert queue.redis.zrange(history, 0, -1) == [b"5-2"]
    assert script("trim_results", keys, 600_000, 1, "store") == 1


def as_a_worker(queue, work):
    """Read all the requests, and run `work(commit, entries)`."""

    async def run(connection):
        topics = Topics("workers", ["requests.judge"], "results")
        reader = GroupReader(connection, connection.partitions[0], topics, "one")
        await reader.join()
        (batch,) = await reader.read(64, BacklogLimit())
        return await work(partial(reader.commit, "requests.judge"), batch.entries)

    return with_connection(Settings(**queue.settings), run)


def result(entry, name, size=2):
    return Reply(entry, {"evaluation_hash": name, "request_id": None}, b"x" * size)


def test_a_commit_does_not_note_an_entry_that_it_passed_over(queue):
    ids = queue.add(*"abcd")

    async def work(commit, entries):
        queue.redis.xack(queue.stream("requests.judge"), "workers", ids[2])
        await commit([Reply(entry) for entry in entries[1:]], 60)

    as_a_worker(queue, work)
    ranges = queue.redis.zrange(queue.stream("state.answered.workers.judge"), 0, -1)
    assert [noted.split()[1].decode() for noted in ranges] == [ids[1], ids[3]]


def test_a_commit_asks_for_a_set_of_marks_that_it_was_not_given(queue, script, held):
    keys = ["requests.judge", "results", "rejected", "marks.workers", "answered", "sizes"]
    arguments = ("workers", 10**12, 300, 1, f"{held} hash 0 ", "{}", "mark")
    given = [
        key.decode().removeprefix(f"{queue.prefix}.") for key in script("commit", keys, *arguments)
    ]
    queue.redis.zadd(queue.stream("marks.workers"), {10**13: 10**13})  # as another worker would
    wanted = script("commit", keys + given, *arguments)
    assert queue.stream(f"marks.workers.{10**13}").encode() in wanted
    assert (queue.length("results"), holder(queue)) == (0, "first")


def test_sizes_have_one_total_per_millisecond_and_outlast_trimming(queue, script):
    results, sizes = queue.stream("results"), queue.stream("state.sizes.results")
    future = 9 * 10**12  # so that the next entries share a millisecond
    queue.redis.xadd(results, {"__data__": "{}"}, id=f"{future}-1")
    queue.add(*"ab")

    async def work(commit, entries):
        for entry in entries:
            await commit([result(entry, entry.id, size=500_000)], 60)

    as_a_worker(queue, work)
    assert queue.redis.zrange(sizes, 0, -1, withscores=True) == [(b"0", 0), (b"1000000", future)]
    queue.redis.xadd(results, {"__data__": "{}"}, id=f"{future + 5}-1")
    queue.redis.xgroup_create(results, "store", f"{future + 1}-0")
    script("trim_results", ["results", "state.sizes.results", "state.acknowledged"], 0, 0, "store")
    assert queue.redis.zrange(sizes, 0, -1, withscores=True) == [(b"1000000", 0)]


def test_the_bytes_of_a_pending_result_count_and_those_of_a_deleted_one_do_not(queue, script):
    results = queue.stream("results")
    queue.redis.xadd(results, {"__data__": "{}"}, id="5-1")
    queue.redis.zadd(queue.stream("state.sizes.results"), {0: 0, 2000: 5})
    queue.redis.xgroup_create(results, "store", "0")
    queue.redis.xreadgroup("store", "one", {results: ">"})

    def read():
        keys = ["results", "state.sizes.results", "state.paused"]
        return script("read", keys, "workers", "one", 1, 1, 1, 100, 1000, "")

    assert b"MiB" in read()
    queue.redis.xack(results, "store", "5-1")
    queue.redis.zadd(queue.stream("state.sizes.results"), {9000: 7})  # as XDEL leaves it
    assert read() == []


def test_ids_are_compared_as_numbers(queue, script):
    stream = queue.stream("requests.scoring")
    for entry_id in ("9-1", "9-2", "10-1"):
        queue.redis.xadd(stream, {"data": "{}"}, id=entry_id)
    for group, position in (("workers", "9-1"), ("auditors", "10-1")):
        queue.redis.xgroup_create(stream, group, position)
    script("trim", ["requests.scoring", "sizes", "missed"], 0, "workers", "", 0, 0)
    assert queue.length("requests.scoring") == 2
