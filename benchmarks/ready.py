"""The ready model against the shipped fusion, and `synonyms` on a long list."""

import os
import random
import subprocess
import sys
import tempfile
from collections import deque
from pathlib import Path
from statistics import median

import lexrel
from benchmarks.measuring import timed
from benchmarks.predicting import starter_pairs
from lexrel.pairs.table import vocabulary

# On Linux a child's peak starts from its parent's, so a small process stands between.
_LAUNCH = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _command(*arguments: str | os.PathLike[str]) -> tuple[float, float]:
    """The seconds and the peak megabytes of a run of `lexrel`."""
    command = [sys.executable, "-S", "-c", _LAUNCH, sys.executable, "-m", "lexrel", *arguments]
    seconds, peak = timed(subprocess.check_output, command)
    return seconds, int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6


def _first_answer(name: str, repeats: int = 5) -> tuple[float, float]:
    runs = [_command("predict", "hot", "cold", "--model", name) for _ in range(repeats)]
    return median(seconds for seconds, _ in runs), max(peak for _, peak in runs)


def _pairs_a_second(name: str, count: int = 2000) -> float:
    relator, pairs = lexrel.load(name), starter_pairs(count).select("left", "right").rows()
    relator.predict(*pairs[0])
    return count / timed(deque, relator.predict_many(pairs))[0]


def _synonyms(count: int = 20_000) -> tuple[float, float]:
    terms = random.Random(0).sample(vocabulary(lexrel.load().pairs), count)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "terms.txt").write_text("\n".join(terms), encoding="utf-8")
        return _command("synonyms", Path(folder, "terms.txt"))


def measure() -> dict[str, float]:
    (start, peak), (fusion_start, fusion_peak) = map(_first_answer, ("distilled", "fusion"))
    rate, fusion_rate = map(_pairs_a_second, ("distilled", "fusion"))
    related_seconds, related_peak = _command("related", "cold", "--relation", "antonym")
    synonyms_seconds, synonyms_peak = _synonyms()
    return {
        "ready_start_speedup": fusion_start / start,
        "ready_start_seconds": start,
        "ready_start_peak_mb": peak,
        "ready_start_fusion_peak_mb": fusion_peak,
        "ready_rate_speedup": rate / fusion_rate,
        "ready_pairs_a_second": rate,
        "ready_related_seconds": related_seconds,
        "ready_related_peak_mb": related_peak,
        "ready_synonyms_seconds": synonyms_seconds,
        "ready_synonyms_peak_mb": synonyms_peak,
    }
