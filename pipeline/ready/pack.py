"""Assembles the ready model from the earlier stages' files, and saves it in the package."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from lexrel.errors import LexrelError
from lexrel.files import atomic
from lexrel.models.core.storage import TRAINING_PAIRS
from lexrel.ready.model import ENCODER_FILES, LEXICON_FILES, NETWORK_FILES, SIGNED, Distilled
from lexrel.ready.shipped import DISTILLED
from pipeline.ready.evaluation.settings import CHOICE
from pipeline.ready.settings import WORK

MODEL_FOLDER = Path("lexrel/ready", DISTILLED)
# The network that is to be shipped, with its training pairs.
ADOPTED = WORK / "adopted"
ENCODER_FOLDER = WORK / "encoder"
MAX_BYTES = 61_000_000
# These settings suit a model whose layers are yet to be fitted.
NO_LAYERS: dict[str, Any] = {"layer": {}, "layer_alone": {}}


def assemble_model(settings: Mapping[str, Any] = NO_LAYERS, network: Path = ADOPTED) -> Distilled:
    """Make the ready model from the files that the earlier stages wrote."""
    paths = [network / name for name in NETWORK_FILES]
    paths += [WORK / name for name in LEXICON_FILES]
    paths += [ENCODER_FOLDER / name for name in ENCODER_FILES]
    return Distilled(settings, {path.name: path.read_bytes() for path in paths})


def without_rare_entries(model: Distilled) -> Distilled:
    """Return the model with signed vectors that never saw the questions on rare words."""
    signed = (WORK / "signed-held-out.npz").read_bytes()
    return Distilled(model.settings.model_dump(), model.files | {SIGNED: signed})


def shipped_training_pairs() -> set[frozenset[str]]:
    """Return the unordered pairs that the network in the package was trained on."""
    pairs = pl.read_parquet(MODEL_FOLDER / TRAINING_PAIRS, columns=["left", "right"])
    return set(map(frozenset, pairs.rows()))


def ready_pack() -> None:
    """Put the ready model in the package, with the chosen settings."""
    with atomic(MODEL_FOLDER) as draft:
        model = assemble_model(json.loads(CHOICE.read_bytes())["settings"])
        draft.mkdir()
        model.save(draft, pl.read_parquet(ADOPTED / TRAINING_PAIRS), {})
        if (size := sum(path.stat().st_size for path in draft.iterdir())) > MAX_BYTES:
            raise LexrelError(f"the model takes {size:,} bytes; lower student.tokens or layers")
