import hashlib
import json
from functools import partial
from typing import Annotated, Any

import typer
from optuna.trial import FrozenTrial

from lexrel.errors import LexrelError
from lexrel.files import write_json
from lexrel.models.core.base import Model
from lexrel.models.core.features import Features
from lexrel.progress import notify
from lexrel.training.search import Search, run_search
from pipeline import paths
from pipeline.features import Tables
from pipeline.params import Params, Probe, load_params, pick
from pipeline.runs import create_model, probed_runs
from pipeline.tables import read_split


def _features(group: str, model: Model) -> Features:
    return Tables.of(model, group).features


def describe_search(params: Params, name: str) -> tuple[Search, Tables]:
    group, _, model = name.partition("/")
    chosen = params.search
    split = pick(chosen.splits, group, "group in search.splits:")
    runs = probed_runs(params, Probe(group=group, split=split, model=model))
    space = pick(chosen.spaces, params.models[group][model].family, "family in search.spaces:")
    datasets = sorted(
        (read_split(group, run.dataset, split)[:2] for run in runs), key=lambda parts: len(parts[0])
    )
    create = partial(create_model, params, group, model, with_preset=False)
    search = Search(space, create, datasets, partial(_features, group), chosen.prune, chosen.seed)
    return search, Tables.of(create({}), group)


def _fingerprint(search: Search, tables: Tables) -> str:
    """Of all that a trial's outcome depends on, so that a changed search gets a new study."""
    model = search.create({})
    fixed = model.settings.model_dump(mode="json", exclude={*search.space, "device"})
    described = [fixed, model.task.model_dump(), search.space, search.prune, search.seed]
    digest = hashlib.sha256(json.dumps(described).encode())
    for pairs in (part for parts in search.datasets for part in parts):
        digest.update(pairs.write_csv().encode())
    for table in (*tables.spaces.values(), *tables.readings):
        digest.update(table.matrix.data)
    return digest.hexdigest()[:16]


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
        described, tables = describe_search(params, name)
        study = paths.STUDIES / name / f"{_fingerprint(described, tables)}.sqlite"
        trials = [_record(trial) for trial in run_search(described, budget, study)]
        finished = [trial for trial in trials if trial["validation"] is not None]
        if not finished:
            raise LexrelError(f"every trial of {name} diverged; see search.spaces")
        best = max(finished, key=lambda trial: trial["validation"])
        facts = {"vectors": tables.label, "pruning": described.prune, "best": best}
        write_json(paths.SEARCHES / f"{name}.json", facts | {"trials": trials})
        notify(f"{name}: {best['validation']:.3f} on validation with {best['settings']}")
