"""Trains candidate models and scores them on held-out pairs.

All tuning goes through here: a random search, a grid of options, and the choice among a few
candidates that each repeat of a repeated split makes.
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

# Whatever the caller tells its candidates apart by.
Name = TypeVar("Name", bound=Hashable)
Metrics: TypeAlias = dict[str, float]
# Opens the features that a model reads. It is called in the process that trains the model.
OpenFeatures: TypeAlias = Callable[[Model], Features]


class Holdout(NamedTuple):
    """The pairs and the seed with which candidates are trained and compared."""

    train: Pairs
    # These choose the epoch and the threshold.
    validation: Pairs
    seed: int
    # The pairs on which candidates are compared, if those are not the validation pairs.
    scored: "Pairs | None" = None


class ScoredModel(NamedTuple):
    """A trained candidate, and its metrics on the held-out pairs."""

    model: Model
    metrics: Metrics


def group_by_training(models: Mapping[Name, Model]) -> list[dict[Name, Model]]:
    """Group the models by `training_key`, so that each group can be fitted for the cost of one."""
    groups: dict[str, dict[Name, Model]] = defaultdict(dict)
    for name, model in models.items():
        groups[model.training_key()][name] = model
    return list(groups.values())


def _score(model: Model, pairs: Pairs, features: Features) -> ScoredModel:
    """Compute a trained model's metrics on labelled pairs, with their likelihood if it applies."""
    probabilities = model.probabilities(pairs, features)
    metrics = model.summary(pairs, probabilities)
    if not model.task.graded:
        metrics["likelihood"] = likelihood(model.task.targets(pairs), probabilities)
    return ScoredModel(model, metrics)


def _train_group(
    group: Mapping[Name, Model], open_features: OpenFeatures, holdout: Holdout
) -> dict[Name, ScoredModel]:
    """Train and score copies of models with one `training_key`, leaving out any that diverges."""
    models = {name: model.untrained() for name, model in group.items()}
    first = next(iter(models.values()))
    features = open_features(first)
    train, validation, seed, scored = holdout
    try:
        first.fit_together(dict.fromkeys(models.values(), seed), train, validation, features)
    except Diverged:
        # Some may have stopped early, before the shared training diverged, so try each alone.
        survivors: dict[Name, ScoredModel] = {}
        if len(group) > 1:
            for name, model in group.items():
                survivors |= _train_group({name: model}, open_features, holdout)
        return survivors
    pairs = validation if scored is None else scored
    return {name: _score(model, pairs, features) for name, model in models.items()}


def best_of(candidates: Sequence[Model], features: OpenFeatures, holdout: Holdout) -> ScoredModel:
    """Train the candidates in this process, and return the best. The first wins a tie."""
    results: dict[int, ScoredModel] = {}
    for group in group_by_training(dict(enumerate(candidates))):
        results |= _train_group(group, features, holdout)
    if not results:
        raise Diverged("training diverged with every setting; lower learning_rate or input_norm")
    metric = candidates[0].task.metric
    return results[max(sorted(results), key=lambda number: results[number].metrics[metric])]


def _group_metrics(
    group: Mapping[Name, Model], features: OpenFeatures, holdout: Holdout
) -> list[tuple[Name, Metrics | None]]:
    """Train a group in a worker process, and send back its metrics without the large models."""
    results = _train_group(group, features, holdout)
    return [(name, results[name].metrics if name in results else None) for name in group]


def score_all(
    rounds: Iterable[tuple[Mapping[Name, Model], OpenFeatures, Holdout]], description: str
) -> Iterator[tuple[Name, Metrics | None]]:
    """Train candidates on every core, and yield each one's name and metrics as it finishes.

    A round is a set of named candidates with their features and data. The metrics are None if the
    training diverged. `description` labels the progress bar.
    """
    jobs = [
        (group, features, holdout)
        for models, features, holdout in rounds
        for group in group_by_training(models)
    ]
    for finished in fan_out(_group_metrics, jobs, description, in_order=False):
        yield from finished
