"""Divides a user's pairs into those that train a model and those that score it."""

from collections.abc import Iterator

import numpy as np

from lexrel.errors import LexrelError
from lexrel.models.core.base import Model
from lexrel.pairs.splits import splitter
from lexrel.pairs.table import Pairs, Split, sides
from lexrel.settings import unknown

MAX_FOLDS = 20
# Each split has a validation and a test share: of the pairs if random, of the words if lexical.
SPLITS = {"random": (0.1, 0.2), "lexical": (0.2, 0.3)}


def _divide(pairs: Pairs, model: Model, split: str, seed: int, tested: bool) -> Split:
    build, (validation, test) = splitter(split, model.task.graded), SPLITS[split]
    # Vectors and models may ignore case, so Hot and hot are one word here.
    return build(pairs, seed, validation * model.needs_validation, test * tested, str.lower)


def _checked(
    parts: Split, model: Model, split: str, remedy: str = "", tested: bool = True
) -> Split:
    graded = model.task.graded
    needed = (len(model.task.labels), 2 * model.needs_validation, tested * (1 + graded))
    for (name, part), labels in zip(parts._asdict().items(), needed, strict=True):
        if part["label"].n_unique() < labels:
            remedy += ", or use --split random" * (split == "lexical")
            raise LexrelError(
                f"too few pairs: the {split} split leaves {len(part)} for {name}, which "
                f"{'have no two ratings' if graded else 'lack a label'}; add pairs{remedy}"
            )
    return parts


def _folds(
    pairs: Pairs, split: str, count: int, seed: int, graded: bool
) -> Iterator[tuple[Pairs, Pairs]]:
    from sklearn.model_selection import KFold, StratifiedGroupKFold

    terms = np.array([sorted(map(str.lower, pair)) for pair in sides(pairs)])
    if split == "random":
        keys, labels = list(map("\t".join, terms)), pairs["label"].to_list()
        labels = [""] * len(pairs) if graded else labels
        dealer = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
        yield from ((pairs[rest], pairs[test]) for rest, test in dealer.split(keys, labels, keys))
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
        return [_checked(_divide(pairs, model, split, seed, tested=True), model, split)]
    if not 2 <= folds <= MAX_FOLDS:
        raise LexrelError(f"folds must be from 2 to {MAX_FOLDS}, not {folds}")
    label, rarest = pairs["label"].value_counts().sort("count", "label").row(0)
    if rarest < folds and not model.task.graded:
        raise LexrelError(f"'{label}' has {rarest} pairs, which is too few for {folds} folds")
    parts = (
        _divide(rest, model, split, seed, tested=False)._replace(test=test)
        for rest, test in _folds(pairs, split, folds, seed, model.task.graded)
    )
    return [_checked(part, model, split, ", give fewer --folds") for part in parts]


def without_test(pairs: Pairs, model: Model, seed: int) -> Split:
    """Return a split that trains on every pair, but for any that the model needs to validate on."""
    return _checked(_divide(pairs, model, "random", seed, False), model, "random", tested=False)
