"""Draws the repeats of a split: folds of the pairs, or partitions of the words."""

from collections.abc import Iterator
from itertools import count

import polars as pl

from lexrel.pairs.splits import splitter
from lexrel.pairs.table import Pairs, Split
from pipeline.datasets import SplitSpec


def _cross_validation(pairs: Pairs, spec: SplitSpec, draw: int, graded: bool) -> Iterator[Split]:
    """Deal the pairs into folds, and yield a split that tests on each. A pair keeps its reverse."""
    deal, folds = splitter("random", graded), []
    for left in range(spec.folds, 1, -1):
        pairs, _, fold = deal(pairs, f"{spec.seed}/{draw}", 0, 1 / left, str.lower)
        folds.append(fold)
    folds.append(pairs)
    for number, test in enumerate(folds):
        rest = pl.concat(fold for fold in folds if fold is not test)
        share = spec.validation / (1 - spec.test)
        yield deal(rest, f"{spec.seed}/{draw}/{number}", share, 0, str.lower)._replace(test=test)


def draws(pairs: Pairs, spec: SplitSpec, graded: bool) -> Iterator[Split]:
    """Yield repeats without end. The first ones do not depend on how many are taken."""
    for draw in count():
        if spec.build == "random":
            yield from _cross_validation(pairs, spec, draw, graded)
        else:
            partition = splitter("lexical", graded)
            yield partition(pairs, f"{spec.seed}/{draw}", spec.validation, spec.test, str.lower)
