"""Trains candidate models and scores them on held-out pairs.

All tuning goes through here: a random search, a grid of options, and a repeat's short list.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from lexrel.errors import Diverged
from lexrel.evaluation.metrics import likelihood
from lexrel.fanout import fan_out
from lexrel.models.core.base import Model
from lexrel.models.core.features import Features
from lexrel.pairs.table import Pairs

Name = TypeVar("Name", bound=Hashable)
Metrics: TypeAlias = dict[str, float]
OpenFeatures: TypeAlias = Callable[[Model], Features]


class Holdout(NamedTuple):
    """The pairs and the seed of one training."""

    train: Pairs
    # These choose the epoch and the threshold.
    validation: Pairs
    seed: int
    # The pairs on which candidates are compared, if those are not the validation pairs.
    scored: "Pairs | None" = None


class Outcome(NamedTuple):
    model: Model
    metrics: Metrics


def by_training(models: Mapping[Name, Model]) -> list[list[Name]]:
    """Group the models' names by `training_key`, so that `fit_alike` can fit each group at once."""
    groups = defaultdict(list)
    for name, model in models.items():
        groups[model.training_key()].append(name)
    return list(groups.values())


def _outcome(model: Model, pairs: Pairs, features: Features) -> Outcome:
    probabilities = model.probabilities(pairs, features)
    metrics = model.summary(pairs, probabilities)
    if not model.task.graded:
        metrics["likelihood"] = likelihood(model.task.targets(pairs), probabilities)
    return Outcome(model, metrics)


def _try_alike(
    alike: Sequence[Model], features: OpenFeatures, holdout: Holdout
) -> list[Outcome | None]:
    """Train models with one `training_key` at once. One whose training diverges has no outcome."""
    models, opened = [model.untrained() for model in alike], features(alike[0])
    train, validation, seed, scored = holdout
    try:
        models[0].fit_alike(models, train, validation, opened, seed)
    except Diverged:
        if len(alike) == 1:
            return [None]
        # Some of them may have stopped early, before the shared training diverged.
        return [found for model in alike for found in _try_alike([model], features, holdout)]
    return [_outcome(model, validation if scored is None else scored, opened) for model in models]


def best_of(candidates: Sequence[Model], features: OpenFeatures, holdout: Holdout) -> Outcome:
    """Train the candidates in this process, and return the best. The first wins a tie."""
    found: dict[int, Outcome] = {}
    for numbers in by_training(dict(enumerate(candidates))):
        outcomes = _try_alike([candidates[number] for number in numbers], features, holdout)
        found |= {number: each for number, each in zip(numbers, outcomes, strict=True) if each}
    if not found:
        raise Diverged("training diverged with every setting; lower learning_rate or input_norm")
    metric = candidates[0].task.metric
    return found[max(sorted(found), key=lambda number: found[number].metrics[metric])]


def _job(
    models: Mapping[Name, Model], features: OpenFeatures, holdout: Holdout
) -> list[tuple[Name, Metrics | None]]:
    outcomes = _try_alike([*models.values()], features, holdout)
    return [
        (name, each.metrics if each else None) for name, each in zip(models, outcomes, strict=True)
    ]


def score_all(
    rounds: Iterable[tuple[Mapping[Name, Model], OpenFeatures, Holdout]], description: str
) -> Iterator[tuple[Name, Metrics | None]]:
    """Train each round's candidates on every core, and yield each one's metrics as it ends."""
    jobs = [
        ({name: models[name] for name in names}, features, holdout)
        for models, features, holdout in rounds
        for names in by_training(models)
    ]
    for ended in fan_out(_job, jobs, description, in_order=False):
        yield from ended
