"""Timing in CPU seconds, with the contenders taking turns so that drift hits them all alike."""

import gc
import statistics
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Sample:
    """One figure per repeat."""

    values: Sequence[float]

    @property
    def median(self) -> float:
        return statistics.median(self.values)

    def over(self, other: "Sample") -> "Sample":
        """The ratio, repeat by repeat."""
        return Sample([a / b for a, b in zip(self.values, other.values, strict=True)])

    def scaled(self, factor: float) -> "Sample":
        return Sample([value * factor for value in self.values])

    def __str__(self) -> str:
        digits = 0 if self.median >= 100 else 1 if self.median >= 10 else 2
        median, low, high = (
            f"{value:,.{digits}f}" for value in (self.median, min(self.values), max(self.values))
        )
        return f"{median} ({low} to {high})" if len(self.values) > 1 else median


def cpu_seconds(
    contenders: Mapping[str, Callable[[], object]], repeats: int = 9
) -> dict[str, Sample]:
    """What one call of each contender costs this process, after one call to warm up."""
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(repeats + 1):
        for name, contender in contenders.items():
            gc.collect()
            start = time.process_time()
            contender()
            seconds[name].append(time.process_time() - start)
    return {name: Sample(values[1:]) for name, values in seconds.items()}


def cpu_of(pid: int) -> float:
    """The CPU seconds that a running process has used, on all its threads."""
    if sys.platform == "linux":
        # The clock of clock_getcpuclockid(3). psutil counts only in steps of 10 ms here.
        return time.clock_gettime(~pid << 3 | 2)
    times = psutil.Process(pid).cpu_times()
    return float(times.user + times.system)


def figure(name: str, sample: Sample, unit: str) -> None:
    print(f"  {name:<62} {sample} {unit}", flush=True)


def target(
    name: str, ratio: Sample, *, at_most: float = float("inf"), at_least: float = 0.0
) -> bool:
    """Print a ratio beside its target, and tell whether its median meets it."""
    met = at_least <= ratio.median <= at_most
    wanted = f"at least {at_least:g}" if at_least else f"at most {at_most:g}"
    print(f"  {name:<62} {ratio}, {wanted}: {'met' if met else 'MISSED'}", flush=True)
    return met
