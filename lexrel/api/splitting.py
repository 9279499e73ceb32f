"""Divides a user's pairs into those that train a model and those that score it."""

from collections.abc import Iterator

import numpy as np

from lexrel.errors import LexrelError
from lexrel.models.core.base import Model
from lexrel.pairs.splits import splitter
from lexrel.pairs.table import Pairs, Split, sides
from lexrel.settings import unknown

MAX_FOLDS = 20
# The shares for validation and test: of the pairs in a random split, of the words in a lexical one.
SPLITS = {"random": (0.1, 0.2), "lexical": (0.2, 0.3)}


def _divide(pairs: Pairs, model: Model, split: str, seed: int, with_test: bool) -> Split:
    validation, test = SPLITS[split]
    shares = (validation if model.needs_validation else 0, test if with_test else 0)
    # Vectors and models may ignore case, so Hot and hot are one word here.
    return splitter(split, model.task.graded)(pairs, seed, *shares, str.lower)


def _check_sizes(
    parts: Split, model: Model, split: str, remedy: str = "", with_test: bool = True
) -> Split:
    """Return the split, or refuse it if a part has too few different labels to be of use."""
    graded = model.task.graded
    # A correlation needs two different ratings, while one label is enough for a test of classes.
    test_labels = 2 if graded else 1
    needed = (
        len(model.task.labels),
        2 if model.needs_validation else 0,
        test_labels if with_test else 0,
    )
    if split == "lexical":
        remedy += ", or use --split random"
    for (name, part), labels in zip(parts._asdict().items(), needed, strict=True):
        if part["label"].n_unique() < labels:
            raise LexrelError(
                f"too few pairs: the {split} split leaves {len(part)} for {name}, which "
                f"{'have no two ratings' if graded else 'lack a label'}; add pairs{remedy}"
            )
    return parts


def _folds(
    pairs: Pairs, split: str, count: int, seed: int, graded: bool
) -> Iterator[tuple[Pairs, Pairs]]:
    """Yield each fold's training and test pairs. A pair and its reverse are in the same fold.

    A lexical split makes folds of the words, and leaves out a pair with a word on each side.
    """
    from sklearn.model_selection import KFold, StratifiedGroupKFold

    terms = np.array([sorted(map(str.lower, pair)) for pair in sides(pairs)])
    if split == "random":
        keys, labels = list(map("\t".join, terms)), pairs["label"].to_list()
        labels = [""] * len(pairs) if graded else labels
        folds = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
        yield from ((pairs[rest], pairs[test]) for rest, test in folds.split(keys, labels, keys))
        return
    words, numbers = np.unique(terms, return_inverse=True)
    if len(words) < 2 * count:
        raise LexrelError(f"{len(words)} words are too few for {count} folds of words")
    for _, held_out in KFold(count, shuffle=True, random_state=seed).split(words):
        inside = np.isin(numbers.reshape(terms.shape), held_out).sum(axis=1)
        yield pairs.filter(inside == 0), pairs.filter(inside == 2)


def hold_out(pairs: Pairs, model: Model, split: str, seed: int, folds: int | None) -> list[Split]:
    """Return one split, or one for each fold."""
    if split not in SPLITS:
        raise LexrelError(unknown("split", split, list(SPLITS)))
    if folds is None:
        return [_check_sizes(_divide(pairs, model, split, seed, with_test=True), model, split)]
    if not 2 <= folds <= MAX_FOLDS:
        raise LexrelError(f"folds must be from 2 to {MAX_FOLDS}, not {folds}")
    label, rarest = pairs["label"].value_counts().sort("count", "label").row(0)
    if rarest < folds and not model.task.graded:
        raise LexrelError(f"'{label}' has {rarest} pairs, which is too few for {folds} folds")
    parts = (
        _divide(rest, model, split, seed, with_test=False)._replace(test=test)
        for rest, test in _folds(pairs, split, folds, seed, model.task.graded)
    )
    return [_check_sizes(part, model, split, ", give fewer --folds") for part in parts]


def split_without_test(pairs: Pairs, model: Model, seed: int) -> Split:
    """Return a split that trains on every pair, but for any that the model needs to validate on."""
    return _check_sizes(
        _divide(pairs, model, "random", seed, False), model, "random", with_test=False
    )
