"""Draws the repeats of a split: folds of the pairs, or partitions of the words."""

from collections.abc import Iterator
from itertools import count

import polars as pl

from lexrel.pairs.splits import splitter
from lexrel.pairs.table import Pairs, Split
from pipeline.datasets import SplitSpec


def _cross_validation(pairs: Pairs, spec: SplitSpec, draw: int, graded: bool) -> Iterator[Split]:
    """Deal the pairs into folds, and yield a split that tests on each fold.

    A pair and its reverse always fall in the same part. `draw` numbers the round of
    cross-validation, and each round has other folds.
    """
    split_randomly, folds = splitter("random", graded), []
    for folds_left in range(spec.folds, 1, -1):
        pairs, _, fold = split_randomly(pairs, f"{spec.seed}/{draw}", 0, 1 / folds_left, str.lower)
        folds.append(fold)
    folds.append(pairs)
    for number, test in enumerate(folds):
        rest = pl.concat(fold for fold in folds if fold is not test)
        share = spec.validation / (1 - spec.test)
        parts = split_randomly(rest, f"{spec.seed}/{draw}/{number}", share, 0, str.lower)
        yield parts._replace(test=test)


def draw_repeats(pairs: Pairs, spec: SplitSpec, graded: bool) -> Iterator[Split]:
    """Yield the repeats of a split without end. Each depends only on the seed and its number."""
    for draw in count():
        if spec.build == "random":
            yield from _cross_validation(pairs, spec, draw, graded)
        else:
            partition = splitter("lexical", graded)
            yield partition(pairs, f"{spec.seed}/{draw}", spec.validation, spec.test, str.lower)
