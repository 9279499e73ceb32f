from itertools import cycle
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


def _fit(untrained: Model, run: Run, seeds: tuple[int, ...], output: Path) -> None:
    tables = Tables.of(untrained, run.group)
    train, validation, test = read_split(run.group, run.dataset, run.split)
    distinct = seeds if untrained.seeded else seeds[:1]
    models = untrained.fit_seeds(train, validation, tables.features, distinct)
    for seed, model in zip(seeds, cycle(models)):
        held_out, tested = (model.probabilities(p, tables.features) for p in (validation, test))
        facts = {
            "vectors": tables.label,
            "pretrained": tables.pretrained,
            "validation": summary(model.task.targets(validation), model.decide(held_out), held_out),
            "history": [float(value) for value in model.state.get("history", ())],
        }
        folder = output / run.dataset / run.split / str(seed)
        if seed == run.seeds[0]:
            save_model(model, folder)
        predictions = pl.DataFrame({"prediction": model.decide(tested), "probabilities": tested})
        write_table(predictions, folder / "test.parquet")
        write_json(folder / "run.json", facts)


def train(group: GroupName, model: ModelName) -> None:
    """Train one model on a group's datasets, splits and seeds, and predict the test pairs."""
    params = load_params()
    untrained = create_model(params, group, model)
    together = untrained.stacks_seeds or not untrained.seeded
    with atomic(paths.MODELS / group / model) as output:
        jobs = [
            (untrained, run, seeds, output.absolute())
            for run in plan(params, group, model)
            for seeds in ([run.seeds] if together else [(seed,) for seed in run.seeds])
        ]
        list(fan_out(_fit, jobs, model))
