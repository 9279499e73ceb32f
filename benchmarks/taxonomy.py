"""`lexrel taxonomy` on a list, and on ten times its terms."""

from benchmarks.ready import list_cost


def measure(count: int = 2000) -> dict[str, float]:
    (seconds, peak), (more_seconds, more_peak) = (list_cost("taxonomy", n * count) for n in (1, 10))
    return {
        "taxonomy_seconds": seconds,
        "taxonomy_peak_mb": peak,
        "tenfold_taxonomy_time": more_seconds / seconds,
        "tenfold_taxonomy_peak_mb": more_peak,
    }
