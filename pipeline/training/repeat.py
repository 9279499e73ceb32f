"""One job on a repeated split, which picks one repeat's settings and keeps its predictions."""

import time
from collections.abc import Sequence
from typing import Any

from lexrel.files import atomic, write_json
from lexrel.fingerprint import digest
from lexrel.models.core.base import Model
from lexrel.tuning.tuner import Holdout, best_of
from pipeline.training.fit import parts_to_fit, what_was_learnt, with_share, write_predictions
from pipeline.training.models import stored_features
from pipeline.training.runs import FACTS, PREDICTIONS, Run


def _picked(winner: Model, candidates: Sequence[Model]) -> dict[str, Any]:
    """The winner's value for each setting in which the candidates differ."""
    listed = [each.settings.model_dump(mode="json") for each in candidates]
    varied = {key for key in listed[0] if any(each[key] != listed[0][key] for each in listed)}
    return winner.settings.model_dump(mode="json", include=varied)


def fit_repeat(
    candidates: Sequence[Model], run: Run, facts: dict[str, Any], share: float, first_seed: int
) -> None:
    """Train each candidate on the run's one repeat, and keep the one that validates best."""
    start, [repeat] = time.process_time(), run.seeds
    # No two trainings of a model share a seed, so that the spread over repeats includes its luck.
    seed = int(digest(first_seed, run.dataset, repeat), 16) % 2**31
    parts = parts_to_fit(run.group, run.dataset, run.split, repeat)
    parts = with_share(parts, candidates[0].task, share, seed)
    holdout = Holdout(parts.train, parts.validation, seed)
    model, metrics = best_of(candidates, lambda each: stored_features(run.group, each), holdout)
    tested = model.probabilities(parts.test, stored_features(run.group, model))
    learnt = what_was_learnt(model, {model.task.metric: metrics[model.task.metric]})
    write_json(run.timing(repeat), time.process_time() - start)
    with atomic(run.folder(repeat)) as draft:
        write_json(draft / FACTS, facts | learnt | {"picked": _picked(model, candidates)})
        write_predictions(model, tested, draft / PREDICTIONS)
