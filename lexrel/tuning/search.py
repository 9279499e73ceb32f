"""Random search over a model's settings, with an Optuna study of scores for each dataset.

A trial's settings depend on its number alone, and pruning waits until all the trials have run on a
dataset. So neither the number of workers nor an interruption changes the outcome.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, product
from math import ceil
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, TypeAlias

import optuna
from optuna.trial import TrialState

from lexrel.errors import LexrelError
from lexrel.models.core.base import Model
from lexrel.pairs.table import Pairs
from lexrel.tuning.tuner import Holdout, OpenFeatures, score_all

FORMAT_VERSION = 1
# With pruning, the best one in PRUNING_FACTOR of the trials goes on to the next dataset, but never
# fewer than MIN_KEPT of them.
PRUNING_FACTOR, MIN_KEPT = 3, 4
# A search fails if the model refuses this many draws of one setting in a row.
_MAX_DRAWS = 200

# The values to try for each setting.
Space: TypeAlias = Mapping[str, Sequence[Any]]


@dataclass(frozen=True)
class Search:
    """What a search tries, and the data on which it scores each trial."""

    space: Space
    # Makes an untrained model from settings, and raises `LexrelError` if they do not fit together.
    create: Callable[[dict[str, Any]], Model]
    # Each dataset's train and validation pairs, the smallest dataset first. Trials are ranked by
    # their mean validation score.
    datasets: Sequence[tuple[Pairs, Pairs]]
    features: OpenFeatures
    # Whether to drop the weaker trials after each dataset.
    prune: bool = False
    seed: int = 0
    # Fixed values for the first trials, with a mapping for each. Their other settings are drawn.
    starts: Sequence[Mapping[str, Any]] = ()

    def draw(self, number: int) -> dict[str, Any]:
        """Return the settings of the trial with this number.

        Settings are drawn one at a time. A value that the model refuses, given those drawn before
        it, is drawn again.
        """
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        sampler = optuna.samplers.RandomSampler(self.seed * 1_000_003 + number)
        study = optuna.create_study(sampler=sampler)
        start = self.starts[number] if number < len(self.starts) else {}
        settings: dict[str, Any] = {}
        for name, values in self.space.items():
            if name in start:
                if start[name] not in values:
                    raise LexrelError(f"the search's space lacks {name} {start[name]}")
                # Take the space's own value, which may be of another type: 1.0 equals 1.
                settings[name] = values[values.index(start[name])]
                continue
            for attempt in count(1):
                settings[name] = values[study.ask().suggest_int(name, 0, len(values) - 1)]
                try:
                    self.create(settings)
                    break
                except LexrelError:
                    if attempt == _MAX_DRAWS:
                        raise
        return settings

    def grid(self) -> Iterator[dict[str, Any]]:
        """Yield every combination of the space's values that the model accepts."""
        for values in product(*self.space.values()):
            settings = dict(zip(self.space, values, strict=True))
            with suppress(LexrelError):
                self.create(settings)
                yield settings


class Trial(NamedTuple):
    """One draw of settings, and how it scored."""

    settings: dict[str, Any]
    # The validation score on each dataset, in order, until the trial was pruned or diverged.
    scores: list[float]


def open_study(path: Path) -> optuna.Study:
    """Open or create the SQLite file that stores one dataset's scores."""
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    path.parent.mkdir(parents=True, exist_ok=True)
    study = optuna.create_study(
        storage=f"sqlite:///{path}", study_name="lexrel", direction="maximize", load_if_exists=True
    )
    if study.user_attrs.get("format_version", FORMAT_VERSION) > FORMAT_VERSION:
        raise LexrelError(f"{path} was written by a newer lexrel; upgrade to read it")
    study.set_user_attr("format_version", FORMAT_VERSION)
    return study


def _scores_on(
    search: Search, dataset: int, trials: Mapping[int, Trial], folder: Path
) -> dict[int, float | None]:
    """Return each trial's score on one dataset, or None if its training diverged.

    Only the trials that have no stored score are trained.
    """
    study = open_study(folder / f"{dataset}.sqlite")
    scores = {stored.user_attrs["number"]: stored.value for stored in study.trials}
    missing = {n: search.create(trial.settings) for n, trial in trials.items() if n not in scores}
    holdout = Holdout(*search.datasets[dataset], search.seed)
    description = f"trials on dataset {dataset + 1} of {len(search.datasets)}"
    for number, metrics in score_all([(missing, search.features, holdout)], description):
        scores[number] = metrics[missing[number].task.metric] if metrics else None
        record = optuna.trial.create_trial(
            state=TrialState.COMPLETE if metrics else TrialState.PRUNED,
            value=scores[number],
            user_attrs={"number": number, "settings": trials[number].settings},
        )
        study.add_trial(record)
    return scores


def run_search(search: Search, budget: int, folder: Path) -> list[Trial]:
    """Run the first `budget` trials, and return them with their scores.

    Each score is stored in `folder` as it comes, so an interrupted search resumes.
    """
    trials = [Trial(search.draw(number), []) for number in range(budget)]
    running = dict(enumerate(trials))
    for dataset in range(len(search.datasets)):
        if dataset > 0 and search.prune:
            ranked = sorted(running, key=lambda number: (-fmean(trials[number].scores), number))
            kept = max(MIN_KEPT, ceil(len(ranked) / PRUNING_FACTOR))
            running = {number: trials[number] for number in ranked[:kept]}
        scores = _scores_on(search, dataset, running, folder)
        for number in list(running):
            if (score := scores[number]) is None:
                del running[number]
            else:
                trials[number].scores.append(score)
    return trials
