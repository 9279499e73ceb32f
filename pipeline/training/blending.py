"""Builds a blend from its members' saved runs, so that no member trains or predicts twice.

This is kept out of `fit.py`, so that editing the blend's code retrains no other model.
"""

import polars as pl

from lexrel.models.blend import Blend, log_probabilities
from lexrel.models.core.features import Features
from lexrel.models.core.storage import load_model
from lexrel.pairs.table import Split
from pipeline.training.fit import Fitted
from pipeline.training.runs import HELD_OUT, PREDICTIONS, Run


def blended(untrained: Blend, run: Run, parts: Split, _: Features) -> list[Fitted]:
    found = []
    for seed in run.seeds:
        folders = [run._replace(model=name).folder(seed) for name in untrained.members]
        held_out, tested = (
            log_probabilities(
                [pl.read_parquet(f / name, glob=False)["probabilities"].to_numpy() for f in folders]
            )
            for name in (HELD_OUT, PREDICTIONS)
        )
        model = Blend(untrained.architecture, untrained.settings, untrained.task)
        model.store_members([load_model(folder).state for folder in folders])
        model.calibrate(held_out, parts.validation)
        found.append(Fitted(model, model.pool(held_out), model.pool(tested)))
    return found
