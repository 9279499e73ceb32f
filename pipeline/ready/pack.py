"""The ready model as a model folder, inside the package."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from lexrel.api.relator import Relator
from lexrel.errors import LexrelError
from lexrel.files import atomic
from lexrel.pairs.table import Pairs, make_pairs
from lexrel.ready.labels import FINER, INVERSES
from lexrel.ready.model import FILES, Distilled
from lexrel.ready.shipped import DISTILLED
from pipeline.ready.material.drawing import UNLABELLED
from pipeline.ready.settings import EVERYDAY, PAIRS, RECORDS, WORK

FOLDER = Path("lexrel/ready", DISTILLED)
CHOICE = RECORDS / "choice.json"
MAX_BYTES = 40_000_000


def make_model(settings: Mapping[str, Any]) -> Distilled:
    """Make the ready model from the files that the earlier stages wrote."""
    return Distilled(settings, {name: (WORK / name).read_bytes() for name in FILES})


def _training_pairs() -> Pairs:
    # Fallows' pairs shape the weights, but the book itself is not passed on.
    own = (pl.col("label") != UNLABELLED) & ~pl.col("kind").str.starts_with("fallows")
    rows = (
        pl.read_parquet([PAIRS, EVERYDAY]).filter(own).select("left", "right", "label").iter_rows()
    )
    # Training reversed pairs at random, so each is stored once, in alphabetical order.
    turned = ((a, b, label) if a < b else (b, a, INVERSES[label]) for a, b, label in rows)
    return make_pairs(sorted((a, b, FINER.get(label, label)) for a, b, label in turned))


def ready_pack() -> None:
    """Put the ready model in the package, with the chosen settings."""
    with atomic(FOLDER) as draft:
        model = make_model(json.loads(CHOICE.read_bytes())["settings"])
        Relator(model, _training_pairs()).save(draft)
        if (size := sum(path.stat().st_size for path in draft.iterdir())) > MAX_BYTES:
            raise LexrelError(f"the model takes {size:,} bytes; lower student.tokens or layers")
