"""Random search over a model's settings, kept in an Optuna study.

A trial's settings depend on its number alone. If it may be pruned, that is against the trials of
earlier waves, which end at trials 4, 8, 16 and so on, and never against those that happen to have
finished. So neither the number of workers nor an interruption changes the outcome.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, product
from pathlib import Path
from typing import Any, TypeAlias

import optuna
from optuna.distributions import IntDistribution
from optuna.trial import FrozenTrial, TrialState

from lexrel.errors import Diverged, LexrelError
from lexrel.fanout import fan_out
from lexrel.models.core.base import Model, by_training
from lexrel.models.core.features import Features
from lexrel.pairs.table import Pairs

FORMAT_VERSION = 1
FIRST_WAVE = 4
# A trial may be pruned after these epochs, and after each dataset.
CHECKPOINTS = (2, 4, 8)
_MAX_DRAWS = 200

Space: TypeAlias = Mapping[str, Sequence[Any]]


@dataclass(frozen=True)
class Search:
    # Each setting's values. A value that the model refuses beside earlier ones is drawn again.
    space: Space
    create: Callable[[dict[str, Any]], Model]
    # Each dataset's train and validation pairs, the smallest first. A trial's score is its mean.
    datasets: Sequence[tuple[Pairs, Pairs]]
    features: Callable[[Model], Features]
    prune: bool = False
    seed: int = 0
    # Fixed values for the first trials, one mapping a trial. Their other settings are drawn.
    starts: Sequence[Mapping[str, Any]] = ()

    def settings(self, choices: Mapping[str, int]) -> dict[str, Any]:
        return {name: self.space[name][choice] for name, choice in choices.items()}

    def draw(self, number: int) -> dict[str, int]:
        sampler = optuna.samplers.RandomSampler(self.seed * 1_000_003 + number)
        blank = optuna.create_study(sampler=sampler)
        start = self.starts[number] if number < len(self.starts) else {}
        choices: dict[str, int] = {}
        for name, values in self.space.items():
            if name in start:
                if start[name] not in values:
                    raise LexrelError(f"the search's space lacks {name} {start[name]}")
                choices[name] = values.index(start[name])
                continue
            for attempt in count(1):
                choices[name] = blank.ask().suggest_int(name, 0, len(values) - 1)
                try:
                    self.create(self.settings(choices))
                    break
                except LexrelError:
                    if attempt == _MAX_DRAWS:
                        raise
        return choices

    def grid(self) -> Iterator[dict[str, Any]]:
        """Every combination of the space's values that the model accepts."""
        for values in product(*self.space.values()):
            with suppress(LexrelError):
                self.create(settings := dict(zip(self.space, values, strict=True)))
                yield settings


class _Trial:
    """A trial under way, which reports its progress to Optuna's pruner.

    It reports the sum of its scores so far divided by the number of datasets, which only rises.
    """

    def __init__(self, search: Search, number: int, earlier: list[FrozenTrial]) -> None:
        self._search, self._number, self._choices = search, number, search.draw(number)
        self._rivals = optuna.create_study(
            direction="maximize", pruner=optuna.pruners.MedianPruner(n_startup_trials=1)
        )
        self._rivals.add_trials(earlier)
        self._asked, self._steps = self._rivals.ask(), count()
        self._history: list[float] = []
        self._scores: list[float] = []

    def _report(self, value: float, prunable: bool = True) -> None:
        share = (sum(self._scores) + value) / len(self._search.datasets)
        self._asked.report(share, next(self._steps))
        if prunable and self._asked.should_prune():
            raise optuna.TrialPruned

    def _on_epoch(self, value: float) -> None:
        self._history.append(value)
        if len(self._history) in CHECKPOINTS:
            self._report(max(self._history))

    def begin_dataset(self) -> Model:
        model = self._search.create(self._search.settings(self._choices))
        model.on_epoch, self._history = self._on_epoch, []
        return model

    def end_dataset(self, value: float) -> None:
        more_to_come = len(self._scores) + 1 < len(self._search.datasets)
        for _ in range(1 + sum(epoch > len(self._history) for epoch in CHECKPOINTS)):
            self._report(value, prunable=more_to_come)
        self._scores.append(value)

    def frozen(self) -> FrozenTrial:
        search = self._search
        complete = len(self._scores) == len(search.datasets)
        return optuna.trial.create_trial(
            state=TrialState.COMPLETE if complete else TrialState.PRUNED,
            value=sum(self._scores) / len(self._scores) if complete else None,
            params=self._choices,
            distributions={key: IntDistribution(0, len(v) - 1) for key, v in search.space.items()},
            intermediate_values=self._rivals.trials[-1].intermediate_values,
            user_attrs={"number": self._number, "settings": search.settings(self._choices)},
        )


def _run_trials(
    search: Search, numbers: list[int], earlier: list[FrozenTrial]
) -> list[FrozenTrial]:
    """Run trials whose models would train to the same weights, with one training for them all."""
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    trials = [_Trial(search, number, earlier) for number in numbers]
    try:
        for train, validation in search.datasets:
            models = [trial.begin_dataset() for trial in trials]
            features = search.features(models[0])
            models[0].fit_alike(models, train, validation, features, search.seed)
            for trial, model in zip(trials, models, strict=True):
                scores = model.summary(validation, model.probabilities(validation, features))
                trial.end_dataset(scores[model.task.metric])
    except (optuna.TrialPruned, Diverged):
        if len(numbers) > 1:
            # Some of them may have stopped before the shared training diverged.
            return [each for number in numbers for each in _run_trials(search, [number], earlier)]
    return [trial.frozen() for trial in trials]


def _waves(trials: int, prune: bool) -> Iterator[range]:
    start, end = 0, FIRST_WAVE if prune else trials
    while start < trials:
        yield range(start, min(end, trials))
        start, end = end, 2 * end


def _jobs(search: Search, numbers: list[int]) -> list[list[int]]:
    """Group the trials into jobs. A trial that may be pruned gets its own, so it can stop alone."""
    if search.prune:
        return [[number] for number in numbers]
    return by_training({n: search.create(search.settings(search.draw(n))) for n in numbers})


def open_study(path: Path) -> optuna.Study:
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    path.parent.mkdir(parents=True, exist_ok=True)
    study = optuna.create_study(
        storage=f"sqlite:///{path}", study_name="lexrel", direction="maximize", load_if_exists=True
    )
    if study.user_attrs.get("format_version", FORMAT_VERSION) > FORMAT_VERSION:
        raise LexrelError(f"{path} was written by a newer lexrel; upgrade to read it")
    study.set_user_attr("format_version", FORMAT_VERSION)
    return study


def run_search(search: Search, trials: int, path: Path) -> list[FrozenTrial]:
    """The first `trials` trials, by number. Each is stored at `path` as it ends, and runs once."""
    study = open_study(path)
    done = {trial.user_attrs["number"]: trial for trial in study.trials}
    for wave in _waves(trials, search.prune):
        earlier = [done[number] for number in range(wave.start)]
        missing = [number for number in wave if number not in done]
        jobs = [(search, numbers, earlier) for numbers in _jobs(search, missing)]
        for ended in fan_out(_run_trials, jobs, f"trials from {wave.start}", in_order=False):
            study.add_trials(ended)
            done |= {trial.user_attrs["number"]: trial for trial in ended}
    return [done[number] for number in range(trials)]
