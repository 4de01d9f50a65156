"""Prometheus metrics: the board's counters summed over processes, and the queue as it is now."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector

from deemster.service import board
from deemster.service.board import Column, Row
from deemster.streams.errors import QueueError
from deemster.streams.link import connected
from deemster.streams.names import ADVISORS, WORKERS
from deemster.streams.settings import Settings
from deemster.streams.survey import GroupState, survey

_SURVEY_SECONDS = 4.0

Series = Mapping[tuple[str, ...], float]


@dataclass
class _Collected(Collector):
    metrics: list[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.metrics


def exposition(settings: Settings, rows: Sequence[Row]) -> str:
    metrics = list(_process_metrics(rows))
    try:
        metrics += asyncio.run(asyncio.wait_for(_queue_metrics(settings), _SURVEY_SECONDS))
        reachable = True
    except (QueueError, TimeoutError):
        reachable = False
    up = reachable and all(row["connected"] for row in rows)
    metrics.append(_gauge("redis_up", "Whether every process can use Redis.", {(): up}))
    registry = CollectorRegistry()
    registry.register(_Collected(metrics))
    return generate_latest(registry).decode()


def _process_metrics(rows: Sequence[Row]) -> Iterator[Metric]:
    def total(column: Column) -> float:
        return sum(row[column] for row in rows)

    results: Series = {pair: total(("results", *pair)) for pair in board.VERDICTS}
    rejections: Series = {(code,): total(("rejections", code)) for code in board.REJECTION_CODES}
    advice: Series = {(source,): total(("advice", source)) for source in board.ADVICE_SOURCES}
    yield _counter("results", "Results published.", results, "kind", "verdict")
    yield _counter("rejections", "Rejections published.", rejections, "code")
    yield _counter("advice", "Advice published.", advice, "source")
    yield _counter("duplicates", "Duplicates suppressed.", {(): total("duplicates")})
    yield _counter("reclaims", "Entries taken over from the dead.", {(): total("reclaims")})
    yield _counter("redis_faults", "Calls to Redis that failed.", {(): total("faults")})
    yield _gauge("paused", "Whether a downstream backlog stops reading.", {(): total("paused") > 0})
    strays = max(row["strays"] for row in rows)
    yield _gauge("stranded_requests", "Requests in streams that no worker reads.", {(): strays})
    bounds = [*(str(float(bound)) for bound in board.LATENCY_BOUNDS), "+Inf"]
    counts = accumulate(total(("latency", bucket)) for bucket in range(len(bounds)))
    yield HistogramMetricFamily(
        "deemster_latency_seconds",
        "From the publishing of a request to that of its answer.",
        list(zip(bounds, counts, strict=True)),
        total("latency_sum"),
    )


async def _queue_metrics(settings: Settings) -> list[Metric]:
    lengths: dict[tuple[str, ...], float] = {}
    groups: dict[tuple[str, ...], list[GroupState]] = {}
    missed = 0
    async with connected(settings) as link:
        for number, partition in enumerate(link.partitions):
            missed += int(await link.redis.get(partition.advice_missed) or 0)
            for stream in partition.streams:
                state = await survey(link, stream)
                place = (stream.removeprefix(f"{partition.stem}."), str(number))
                lengths[place] = state.length
                for group in state.groups:
                    # Users name their groups, and no label takes a user's text.
                    role = group.name if group.name in (WORKERS, ADVISORS) else "downstream"
                    groups.setdefault((*place, role), []).append(group)

    def worst(name: str, figure: str, description: str) -> Metric:
        series = {key: max(getattr(g, figure) for g in found) for key, found in groups.items()}
        return _gauge(name, description, series, "topic", "partition", "group")

    return [
        _gauge("stream_length", "Entries in a stream.", lengths, "topic", "partition"),
        worst("lag", "lag", "Entries not yet delivered to a group."),
        worst("pending", "pending", "Entries delivered and not yet acknowledged."),
        worst(
            "oldest_pending_seconds", "oldest_pending_seconds", "The oldest pending entry's age."
        ),
        _counter("advice_missed", "Requests trimmed before an advisor saw them.", {(): missed}),
    ]


def _counter(name: str, description: str, series: Series, *labels: str) -> Metric:
    return _filled(CounterMetricFamily(f"deemster_{name}", description, labels=labels), series)


def _gauge(name: str, description: str, series: Series, *labels: str) -> Metric:
    return _filled(GaugeMetricFamily(f"deemster_{name}", description, labels=labels), series)


def _filled(family: CounterMetricFamily | GaugeMetricFamily, series: Series) -> Metric:
    for values, value in series.items():
        family.add_metric(values, float(value))
    return family
