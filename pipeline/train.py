from pathlib import Path
from typing import Annotated

import polars as pl
import typer

from lexrel.evaluation.metrics import summary
from lexrel.files import atomic, write_json
from lexrel.models.core.base import Model
from lexrel.models.core.storage import save_model
from lexrel.training.fanout import fan_out
from pipeline import paths
from pipeline.features import Tables
from pipeline.params import GroupName, load_params
from pipeline.runs import Run, create_model, plan
from pipeline.tables import read_split, write_table

ModelName = Annotated[str, typer.Argument(help="A block under `models.<group>` in params.yaml.")]


def _fit(model: Model, run: Run, seeds: tuple[int, ...], output: Path) -> None:
    """Fit with the first of `seeds`, and write the predictions under each of them."""
    tables = Tables.of(model, run.group)
    train, validation, test = read_split(run.group, run.dataset, run.split)
    model.fit(train, validation, tables.features, seeds[0])
    held_out, tested = (model.probabilities(part, tables.features) for part in (validation, test))
    facts = {
        "vectors": tables.label,
        "pretrained": tables.pretrained,
        "validation": summary(model.task.targets(validation), model.decide(held_out), held_out),
        "history": [float(value) for value in model.state.get("history", ())],
    }
    predictions = pl.DataFrame({"prediction": model.decide(tested), "probabilities": tested})
    for seed in seeds:
        folder = output / run.dataset / run.split / str(seed)
        if seed == run.seeds[0]:
            save_model(model, folder)
        write_table(predictions, folder / "test.parquet")
        write_json(folder / "run.json", facts)


def train(group: GroupName, model: ModelName) -> None:
    """Train one model on a group's datasets, splits and seeds, and predict the test pairs."""
    params = load_params()
    seeded = create_model(params, group, model).seeded
    with atomic(paths.MODELS / group / model) as output:
        jobs = [
            (create_model(params, group, model), run, seeds, output.absolute())
            for run in plan(params, group, model)
            for seeds in ([(seed,) for seed in run.seeds] if seeded else [run.seeds])
        ]
        list(fan_out(_fit, jobs, model))
