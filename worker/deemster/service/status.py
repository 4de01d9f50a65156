"""The whole queue at a glance, with a warning for whatever can lose data or stall."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from redis.exceptions import ResponseError

from deemster.streams import layout
from deemster.streams.link import Link
from deemster.streams.names import ADVISORS, WORKERS
from deemster.streams.survey import StreamState, server_time, survey

_SILENT_SECONDS = 60


@dataclass(frozen=True)
class Concern:
    code: str
    message: str


@dataclass(frozen=True)
class Status:
    redis: str
    partitions: int
    workers: int
    advisors: int
    rejections: int
    advice_missed: int
    streams: list[StreamState]
    warnings: list[Concern]


async def read_status(link: Link) -> Status:
    streams = {name: await survey(link, name) for p in link.partitions for name in p.streams}
    workers = await _running(link, WORKERS)
    warnings = [concern for server in await _servers(link) for concern in _risks(*server)]
    if not workers:
        warnings.append(Concern("no_worker", "No worker is running, so requests only queue up."))
    missed = 0
    for partition in link.partitions:
        missed += int(await link.redis.get(partition.advice_missed) or 0)
        warnings += _stalls(streams[partition.results], await link.redis.get(partition.paused))
    for stream, count in (await layout.strays(link)).items():
        cure = "Correct its producer, and run `deemster partitions adopt`."
        warnings.append(Concern("stranded", f"No worker reads the {count} in {stream}. {cure}"))
    return Status(
        redis=str(link.settings.address),
        partitions=len(link.partitions),
        workers=workers,
        advisors=await _running(link, ADVISORS),
        rejections=sum(streams[partition.rejected].length for partition in link.partitions),
        advice_missed=missed,
        streams=list(streams.values()),
        warnings=warnings,
    )


async def _running(link: Link, group: str) -> int:
    """Every consumer announces itself in every partition, so the first speaks for all."""
    first = link.partitions[0]
    return int(await link.redis.zcount(first.presence(group), await server_time(link), "+inf"))


async def _servers(link: Link) -> list[tuple[str, Mapping[str, Any]]]:
    """INFO of each primary. It answers on managed servers that forbid CONFIG."""
    if link.cluster:
        nodes = link.redis.get_primaries()
        return [(node.name, await link.redis.info(target_nodes=node)) for node in nodes]
    try:
        return [(str(link.settings.address), await link.redis.info())]
    except ResponseError:
        return [(str(link.settings.address), {})]


def _risks(server: str, info: Mapping[str, Any]) -> Iterator[Concern]:
    if not info:
        yield Concern("unchecked", f"{server} denies INFO, so its persistence is not known.")
        return
    if not info.get("aof_enabled"):
        yield Concern(
            "no_persistence",
            f"{server} has no append-only file, so a restart loses what came after its last "
            "snapshot, if it takes any. Set appendonly yes.",
        )
    if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
        yield Concern(
            "eviction",
            f"{server} evicts by {policy}, which can drop requests, results or duplicate marks. "
            "Set maxmemory-policy noeviction.",
        )
    if info.get("maxmemory") and info["used_memory"] > 0.9 * info["maxmemory"]:
        yield Concern("memory", f"{server} uses over 90% of its maxmemory; producers stop at 100%.")
    if info.get("role") != "master":
        yield Concern("read_only", f"{server} is a replica, and takes no writes.")


def _stalls(results: StreamState, paused: bytes | None) -> Iterator[Concern]:
    if paused:
        yield Concern("paused", f"The workers are paused: {paused.decode(errors='replace')}.")
    if not results.groups:
        yield Concern("no_reader", f"No group reads {results.name}, so it keeps every result.")
    for group in results.groups:
        if group.backlog and (group.idle_seconds is None or group.idle_seconds > _SILENT_SECONDS):
            yield Concern(
                "no_reader",
                f"The group {group.name} has {group.backlog} results of {results.name} waiting, "
                "and no active consumer. If it is abandoned, use `deemster groups drop`.",
            )
