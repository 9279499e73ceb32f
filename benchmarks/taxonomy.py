"""`lexrel taxonomy` on a list, and on ten times its terms."""

import random
import tempfile
from pathlib import Path

import lexrel
from benchmarks.measuring import command_cost
from lexrel.pairs.table import vocabulary


def _cost(count: int) -> tuple[float, float]:
    """Return the seconds and peak megabytes on some of the ready model's training terms."""
    terms = random.Random(0).sample(vocabulary(lexrel.load().pairs), count)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "terms.txt").write_text("\n".join(terms), encoding="utf-8")
        return command_cost("taxonomy", Path(folder, "terms.txt"))


def measure(count: int = 2000) -> dict[str, float]:
    (seconds, peak), (more_seconds, more_peak) = (_cost(n * count) for n in (1, 10))
    return {
        "taxonomy_seconds": seconds,
        "taxonomy_peak_mb": peak,
        "tenfold_taxonomy_time": more_seconds / seconds,
        "tenfold_taxonomy_peak_mb": more_peak,
    }
