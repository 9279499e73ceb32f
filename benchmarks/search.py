"""Times a search that runs one trial on each core against the same trials run one at a time."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import cast

from benchmarks.measuring import timed
from benchmarks.plain import train_plainly
from benchmarks.training import BEST
from lexrel.models.parasiamese import Parasiamese
from lexrel.tuning.search import Search, run_search
from pipeline.params import load_params
from pipeline.tuning.search import describe_search


def _plainly(search: Search, trials: int) -> float:
    """Run the trials one at a time, each on all the cores, and return the best validation F1."""
    models = [search.create(search.draw(number)) for number in range(trials)]
    features = search.features(models[0])
    return max(train_plainly(cast(Parasiamese, m), *search.datasets[0], features) for m in models)


def measure(trials: int = 8) -> dict[str, float]:
    search = describe_search(load_params(), f"antonymy/{BEST}")
    search = replace(search, datasets=search.datasets[-1:])  # The largest is the adjectives.
    with tempfile.TemporaryDirectory() as folder:
        seconds, done = timed(run_search, search, trials, Path(folder))
    plain_seconds, plain_f1 = timed(_plainly, search, trials)
    return {
        "search_speedup": plain_seconds / seconds,
        "search_trials": trials,
        "search_plain_seconds": plain_seconds,
        "search_seconds": seconds,
        "search_plain_f1": plain_f1,
        "search_f1": max(score for trial in done for score in trial.scores),
    }
