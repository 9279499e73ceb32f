"""The ready model against the shipped fusion."""

from collections import deque
from collections.abc import Iterator
from statistics import median

import lexrel
from benchmarks.measuring import command_cost, timed
from benchmarks.predicting import starter_pairs


def _short_commands(*lines: str, rounds: int = 9) -> Iterator[tuple[float, float]]:
    """Yield each command's median seconds and peak megabytes.

    They take turns, to share the noise.
    """
    taken = [[command_cost(*line.split()) for line in lines] for _ in range(rounds)]
    for runs in zip(*taken, strict=True):
        yield median(seconds for seconds, _ in runs), max(peak for _, peak in runs)


def _pairs_a_second(name: str, count: int = 2000) -> float:
    relator, pairs = lexrel.load(name), starter_pairs(count).select("left", "right").rows()
    relator.predict(*pairs[0])
    return count / timed(deque, relator.predict_many(pairs))[0]


def measure() -> dict[str, float]:
    (start, peak), (fusion_start, fusion_peak), (related_seconds, related_peak) = _short_commands(
        "predict hot cold", "predict hot cold --model fusion", "related cold --relation antonym"
    )
    rate, fusion_rate = map(_pairs_a_second, ("distilled", "fusion"))
    return {
        "ready_start_speedup": fusion_start / start,
        "ready_start_seconds": start,
        "ready_start_peak_mb": peak,
        "ready_start_fusion_peak_mb": fusion_peak,
        "ready_rate_speedup": rate / fusion_rate,
        "ready_pairs_a_second": rate,
        "ready_related_seconds": related_seconds,
        "ready_related_peak_mb": related_peak,
    }
