"""A model's word vectors, reshaped by its training pairs so that antonyms lie apart."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from lexrel.errors import LexrelError
from lexrel.evaluation.metrics import roc_auc
from lexrel.pairs.splits import lexical_split, random_split
from lexrel.pairs.table import Pairs, vocabulary
from lexrel.ready.neighbours import embed_many
from lexrel.uses.judge import Judge
from lexrel.uses.specialiser import cosines, fit_specialiser
from lexrel.vectors.table import Matrix, Vectors, unit_length


class Separation(NamedTuple):
    """How well cosines tell the two labels apart: the mean cosine of each, and the ROC AUC."""

    near_cosine: float
    apart_cosine: float
    ranking_accuracy: float


class Export(NamedTuple):
    """The specialised vectors, and an estimate of what specialising gained."""

    vectors: Vectors
    held_out_pairs: int
    # These are measured with a trial map, on words that it was not trained on. They are None if
    # there are too few pairs for that.
    before: Separation | None
    after: Separation | None


def _separation(matrix: Matrix, pairs: np.ndarray) -> Separation:
    values, near = cosines(matrix, pairs), pairs[:, 2] == 1
    return Separation(
        float(values[near].mean()), float(values[~near].mean()), roc_auc(values, near)
    )


def specialise(
    judge: Judge,
    trained_on: Pairs,
    words: Sequence[str] | None = None,
    near: str = "synonym",
    apart: str = "antonym",
) -> Export:
    """Specialise the vectors of `words`, or of all the words that the model was trained on.

    Pairs with the label `near` are brought together, and those with `apart` are set apart. A trial
    map is first measured on held-out words. The map that is applied learns from all the pairs.
    """
    if near == apart or not {near, apart} <= set(judge.labels):
        raise LexrelError(
            f"export needs the labels '{near}' and '{apart}', but the model has "
            f"{', '.join(judge.labels)}; name two of them with --near and --apart"
        )
    pairs = trained_on.filter(pl.col("label").is_in([near, apart]))
    table = embed_many(judge.word_vectors, vocabulary(trained_on))
    mean = unit_length(table.matrix).mean(axis=0)
    matrix = unit_length(unit_length(table.matrix) - mean)

    def numbered(part: Pairs) -> np.ndarray:
        return np.array(
            [(table.index[a], table.index[b], label == near) for a, b, label in part.rows()]
        )

    def learn(part: Pairs) -> Callable[[Matrix], Matrix] | None:
        train, validation, _ = random_split(part, 0, 0.15, 0)
        if validation["label"].n_unique() < 2:
            return None
        return fit_specialiser(matrix, numbered(train), numbered(validation)).map

    seen, _, held_out = lexical_split(pairs, 0, 0, 0.3)
    before = after = None
    if held_out["label"].n_unique() == 2 and (trial := learn(seen)):
        before, after = (_separation(m, numbered(held_out)) for m in (matrix, trial(matrix)))
    final = learn(pairs)
    if final is None:
        raise LexrelError(f"too few '{near}' and '{apart}' pairs to learn from")
    chosen = table if words is None else embed_many(judge.word_vectors, words)
    rows = final(unit_length(unit_length(chosen.matrix) - mean))
    return Export(Vectors(chosen.words, rows, chosen.source), len(held_out), before, after)
