"""One job on a repeated split, which picks one repeat's settings and keeps its predictions."""

import time
from collections.abc import Sequence
from typing import Any

from lexrel.files import atomic, write_json
from lexrel.fingerprint import digest
from lexrel.models.core.base import Model
from lexrel.tuning.tuner import Holdout, best_of
from pipeline.training.fit import parts_to_fit, subsample_train, training_summary, write_predictions
from pipeline.training.models import stored_features
from pipeline.training.runs import RUN_FILE, TEST_FILE, Run


def _chosen_settings(winner: Model, candidates: Sequence[Model]) -> dict[str, Any]:
    """The winner's value for each setting in which the candidates differ."""
    settings = [each.settings.model_dump(mode="json") for each in candidates]
    varied = {key for key in settings[0] if any(each[key] != settings[0][key] for each in settings)}
    return winner.settings.model_dump(mode="json", include=varied)


def fit_repeat(
    candidates: Sequence[Model], run: Run, facts: dict[str, Any], share: float, first_seed: int
) -> None:
    """Train each candidate on the run's one repeat, and keep the one that validates best."""
    start, [repeat] = time.process_time(), run.seeds
    # Each repeat has its own seed, so that the variance over repeats includes that of training.
    seed = int(digest(first_seed, run.dataset, repeat), 16) % 2**31
    parts = parts_to_fit(run.group, run.dataset, run.split, repeat)
    parts = subsample_train(parts, candidates[0].task, share, seed)
    holdout = Holdout(parts.train, parts.validation, seed)
    model, metrics = best_of(candidates, lambda each: stored_features(run.group, each), holdout)
    on_test = model.probabilities(parts.test, stored_features(run.group, model))
    summary = training_summary(model, {model.task.metric: metrics[model.task.metric]})
    write_json(run.timing(repeat), time.process_time() - start)
    with atomic(run.folder(repeat)) as draft:
        write_json(
            draft / RUN_FILE, facts | summary | {"picked": _chosen_settings(model, candidates)}
        )
        write_predictions(model, on_test, draft / TEST_FILE)
