from functools import partial
from typing import Annotated, Any

import typer
from optuna.trial import FrozenTrial

from lexrel.errors import LexrelError
from lexrel.files import write_json
from lexrel.fingerprint import code_digest, digest
from lexrel.progress import notify
from lexrel.tuning.search import Search, run_search
from pipeline import paths
from pipeline.params import Params, load_params, pick
from pipeline.tables import read_split
from pipeline.training.models import create_model, stored_features, vectors_label
from pipeline.training.runs import plan


def describe_search(params: Params, name: str) -> Search:
    group, _, model = name.partition("/")
    chosen = params.search
    split = pick(chosen.splits, group, "group in search.splits:")
    runs = plan(params, group, model, splits=[split])
    space = pick(chosen.spaces, params.models[group][model].family, "family in search.spaces:")
    datasets = sorted(
        (read_split(group, run.dataset, split)[:2] for run in runs), key=lambda parts: len(parts[0])
    )
    create = partial(create_model, params, group, model, with_preset=False)
    return Search(
        space, create, datasets, partial(stored_features, group), chosen.prune, chosen.seed
    )


def _fingerprint(search: Search) -> str:
    """Of all that a trial's outcome depends on, so that a changed search gets a new study."""
    model = search.create({})
    fixed = model.settings.model_dump(mode="json", exclude={*search.space, "device"})
    return digest(
        [fixed, model.task.model_dump(), list(search.space.items()), search.prune, search.seed],
        code_digest(type(model).__module__, Search.__module__),
        search.features(model).digest(*(part for parts in search.datasets for part in parts)),
    )


def _record(trial: FrozenTrial) -> dict[str, Any]:
    return {
        "settings": trial.user_attrs["settings"],
        "validation": None if trial.value is None else round(trial.value, 4),
        "checkpoints": len(trial.intermediate_values),
        "last": round(trial.intermediate_values.get(trial.last_step or 0, 0.0), 4),
    }


def search(
    names: Annotated[
        list[str] | None,
        typer.Argument(help="Keys of search.trials, such as antonymy/siamese; all if none."),
    ] = None,
) -> None:
    """Search a model's settings on validation data. An interrupted search resumes."""
    params = load_params()
    for name in names or params.search.trials:
        budget = pick(params.search.trials, name, "search in search.trials:")
        described = describe_search(params, name)
        study = paths.STUDIES / name / f"{_fingerprint(described)}.sqlite"
        trials = [_record(trial) for trial in run_search(described, budget, study)]
        finished = [trial for trial in trials if trial["validation"] is not None]
        if not finished:
            raise LexrelError(f"every trial of {name} diverged; see search.spaces")
        best = max(finished, key=lambda trial: trial["validation"])
        vectors = vectors_label(described.features(described.create({})))
        facts = {"vectors": vectors, "pruning": described.prune, "best": best}
        write_json(paths.SEARCHES / f"{name}.json", facts | {"trials": trials})
        notify(f"{name}: {best['validation']:.3f} on validation with {best['settings']}")
