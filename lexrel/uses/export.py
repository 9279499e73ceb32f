"""A model's word vectors, reshaped by its training pairs so that antonyms lie apart."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import torch

from lexrel.errors import LexrelError
from lexrel.evaluation.metrics import roc_auc
from lexrel.files import write_bytes
from lexrel.models.core.base import under_prefix, with_prefix
from lexrel.pairs.splits import lexical_split, random_split
from lexrel.pairs.table import Pairs, vocabulary
from lexrel.ready.neighbours import embed_many
from lexrel.ready.packing import pack, unpack
from lexrel.uses.specialiser import Specialiser, cosines, fit_specialiser
from lexrel.vectors.table import Matrix, Vectors, VectorSource, unit_length

# The labels of the pairs that are brought near and that are set apart, unless others are named.
DEFAULT_LABELS = "synonym", "antonym"


class Separation(NamedTuple):
    """How well cosines tell the two labels apart: the mean cosine of each, and the ROC AUC."""

    near_cosine: float
    apart_cosine: float
    ranking_accuracy: float


class Specialisation(NamedTuple):
    """A learnt map of word vectors, and an estimate of what it gains."""

    network: Specialiser
    # The mean of the training words' unit-length vectors, which is subtracted before the map.
    mean: Matrix
    held_out_pairs: int
    # These are measured with a trial map, on words that it was not trained on. They are None if
    # there are too few pairs for that.
    before: Separation | None
    after: Separation | None

    def apply(self, vectors: Vectors) -> Vectors:
        """Map vectors that come from the same source as those that it learnt from."""
        rows = self.network.map(unit_length(unit_length(vectors.matrix) - self.mean))
        return Vectors(vectors.words, rows, vectors.source)

    def save(self, path: Path) -> None:
        """Write the map as an .npz file. Its gain must have been measured."""
        weights = {name: each.cpu().numpy() for name, each in self.network.state_dict().items()}
        packed = pack(
            **with_prefix("network.", weights),
            mean=self.mean,
            held_out_pairs=np.array(self.held_out_pairs),
            separations=np.array([self.before, self.after]),
        )
        write_bytes(path, packed)

    @classmethod
    def load(cls, path: Path) -> "Specialisation":
        """Read a map that `save` wrote."""
        arrays = unpack(path.read_bytes())
        network, weights = Specialiser(len(arrays["mean"])), under_prefix("network.", arrays)
        network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
        before, after = map(Separation._make, arrays["separations"].tolist())
        return cls(network, arrays["mean"], int(arrays["held_out_pairs"]), before, after)


def _separation(matrix: Matrix, pairs: np.ndarray) -> Separation:
    values, near = cosines(matrix, pairs), pairs[:, 2] == 1
    return Separation(
        float(values[near].mean()), float(values[~near].mean()), roc_auc(values, near)
    )


def learn_specialisation(
    source: VectorSource, trained_on: Pairs, near: str, apart: str
) -> Specialisation:
    """Learn a map of the source's word vectors from the pairs that a model was trained on.

    Pairs with the label `near` are brought together, and those with `apart` are set apart. A trial
    map is first measured on held-out words. The map that is returned learns from all the pairs.
    """
    pairs = trained_on.filter(pl.col("label").is_in([near, apart]))
    table = embed_many(source, vocabulary(trained_on))
    mean = unit_length(table.matrix).mean(axis=0)
    matrix = unit_length(unit_length(table.matrix) - mean)

    def numbered(part: Pairs) -> np.ndarray:
        return np.array(
            [(table.index[a], table.index[b], label == near) for a, b, label in part.rows()]
        )

    def learn(part: Pairs) -> Specialiser | None:
        train, validation, _ = random_split(part, 0, 0.15, 0)
        if validation["label"].n_unique() < 2:
            return None
        return fit_specialiser(matrix, numbered(train), numbered(validation))

    seen, _, held_out = lexical_split(pairs, 0, 0, 0.3)
    before = after = None
    if held_out["label"].n_unique() == 2 and (trial := learn(seen)):
        before, after = (_separation(m, numbered(held_out)) for m in (matrix, trial.map(matrix)))
    final = learn(pairs)
    if final is None:
        raise LexrelError(f"too few '{near}' and '{apart}' pairs to learn from")
    return Specialisation(final, mean, len(held_out), before, after)
