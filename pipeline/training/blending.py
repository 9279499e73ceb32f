"""Builds a blend from its members' saved runs, so that no member trains or predicts twice.

This is kept out of `fit.py`, so that editing the blend's code retrains no other model.
"""

from pathlib import Path

import numpy as np
import polars as pl

from lexrel.models.blend import Blend, log_probabilities
from lexrel.models.core.features import Features
from lexrel.models.core.storage import load_model
from lexrel.pairs.table import Split
from pipeline.training.fit import Fitted
from pipeline.training.runs import TEST_FILE, VALIDATION_FILE, Run


def _member_probabilities(folders: list[Path], file: str) -> np.ndarray:
    """Read one file of predictions from each member's folder, in the form that a blend pools."""
    tables = [pl.read_parquet(folder / file, glob=False) for folder in folders]
    return log_probabilities([table["probabilities"].to_numpy() for table in tables])


def fit_blend(untrained: Blend, run: Run, parts: Split, _: Features) -> list[Fitted]:
    """For each seed, fit the blend's weights to its members' stored validation predictions."""
    fitted = []
    for seed in run.seeds:
        folders = [run._replace(model=name).folder(seed) for name in untrained.members]
        validation = _member_probabilities(folders, VALIDATION_FILE)
        test = _member_probabilities(folders, TEST_FILE)
        model = Blend(untrained.architecture, untrained.settings, untrained.task)
        model.store_members([load_model(folder).state for folder in folders])
        model.calibrate(validation, parts.validation)
        fitted.append(Fitted(model, model.pool(validation), model.pool(test)))
    return fitted
