"""Decides whether the network that was just trained replaces the shipped one.

Each new network adds over 30 MB to the repository's history, so it has to be better.
"""

import filecmp
import shutil

import numpy as np
import polars as pl

from lexrel.files import atomic, write_json
from lexrel.models.core.storage import TRAINING_PAIRS
from lexrel.pairs.table import Pairs, make_pairs
from lexrel.ready.labels import FINER, INVERSES
from lexrel.ready.model import NETWORK_FILES
from pipeline.ready.evaluation.settings import ChoiceSettings, choice_settings
from pipeline.ready.layers.examples import layer_examples, validation_sets
from pipeline.ready.layers.main_layer import held_out_losses
from pipeline.ready.material.sampler import UNLABELLED
from pipeline.ready.pack import (
    ADOPTED,
    MODEL_FOLDER,
    NO_LAYERS,
    assemble_model,
    shipped_training_pairs,
)
from pipeline.ready.settings import EVERYDAY, PAIRS, RECORDS, WORK

ADOPTION = RECORDS / "adoption.json"


def _training_pairs() -> Pairs:
    """Return the new network's labelled training pairs, as they are stored in the package."""
    # The network trains on Fallows' pairs too, but the package does not pass the dictionary on.
    own = (pl.col("label") != UNLABELLED) & ~pl.col("kind").str.starts_with("fallows")
    rows = pl.read_parquet([PAIRS, EVERYDAY]).filter(own).select("left", "right", "label").rows()
    # Training reversed pairs at random, so each is stored once, in alphabetical order.
    ordered = ((a, b, label) if a < b else (b, a, INVERSES[label]) for a, b, label in rows)
    return make_pairs(sorted((a, b, FINER.get(label, label)) for a, b, label in ordered))


def compare_losses(old: np.ndarray, new: np.ndarray, weights: np.ndarray) -> dict[str, float]:
    """Return two networks' mean losses on the same pairs, and the gain with its standard error."""
    mean = float(weights @ (old - new))
    error = float(np.linalg.norm(weights * (old - new - mean)))
    losses = {"shipped": float(weights @ old), "new": float(weights @ new)}
    return losses | {"gain": mean, "standard_error": error}


def _compare_networks(settings: ChoiceSettings) -> dict[str, float]:
    """Compare the shipped network with the new one, without the lexicon, on validation pairs."""
    # The shipped network may be older than a validation set, and have trained on its pairs.
    seen = shipped_training_pairs()
    sets = {
        name: {pair: labels for pair, labels in pairs.items() if frozenset(pair) not in seen}
        for name, pairs in validation_sets(assemble_model(network=MODEL_FOLDER)).items()
    }
    models = (assemble_model(NO_LAYERS | {"lexicon": False}, at) for at in (MODEL_FOLDER, WORK))
    old, new = (layer_examples(model, model, sets) for model in models)
    losses = [held_out_losses(each, max(settings.penalties), settings.folds) for each in (old, new)]
    return compare_losses(losses[0], losses[1], old.weights)


def ready_adopt() -> None:
    """Take the new network if it beats the shipped one on validation, and else keep that."""
    settings, source, record = choice_settings(), WORK, {}
    unchanged = all(filecmp.cmp(WORK / n, MODEL_FOLDER / n, shallow=False) for n in NETWORK_FILES)
    if settings.least_gain is not None and not unchanged:
        record = _compare_networks(settings)
        if record["gain"] <= settings.least_gain * record["standard_error"]:
            source = MODEL_FOLDER
    with atomic(ADOPTED) as draft:
        draft.mkdir()
        for name in NETWORK_FILES:
            shutil.copy(source / name, draft)
        pairs = _training_pairs() if source == WORK else pl.read_parquet(source / TRAINING_PAIRS)
        pairs.write_parquet(draft / TRAINING_PAIRS)
    # If nothing was trained anew, the record of the last comparison still holds.
    if not unchanged:
        write_json(ADOPTION, {"adopted": source == WORK, "log_loss": record}, digits=4)
