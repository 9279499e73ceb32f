"""Counts what a pair table holds, and what a test table shares with a training table."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexrel.pairs.table import Pairs, reverse, sides, vocabulary

SIDES = ["left", "right"]


def describe(pairs: Pairs) -> dict[str, Any]:
    """Count a table's pairs, words and labels.

    `duplicates` counts rows that repeat an earlier one, and `conflicts` pairs with two labels.
    """
    distinct = pairs.unique([*SIDES, "label"])
    return {
        "pairs": len(pairs),
        "words": len(vocabulary(pairs)),
        "labels": dict(pairs["label"].value_counts().sort("label").iter_rows()),
        "duplicates": len(pairs) - len(distinct),
        "conflicts": len(distinct.group_by(SIDES).len().filter(pl.col("len") > 1)),
    }


def leakage(train: Pairs, test: Pairs) -> dict[str, int]:
    """Count the test rows that the training table gives away, wholly or in part.

    Every count is of test rows, except `shared_words` and `test_words`, which count words.
    `reversed` leaves out the rows counted in `same_order`. `other_label` looks at the same order
    only, because reversing a pair rightly changes a label such as hypernym.
    Letter case is ignored; `other_case` counts the leaks, in either order, that differ in it.
    """
    exact = _in_either_order(test, train)
    train, test = _lower_case(train), _lower_case(test)
    same_order = _is_in(test, train, SIDES)
    leaked = _in_either_order(test, train)
    train_words, test_words = set(vocabulary(train)), set(vocabulary(test))
    words_seen = [(left in train_words) + (right in train_words) for left, right in sides(test)]
    return {
        "test_pairs": len(test),
        "same_order": int(same_order.sum()),
        "reversed": int((leaked & ~same_order).sum()),
        "other_label": int((same_order & ~_is_in(test, train, [*SIDES, "label"])).sum()),
        "other_case": int((leaked & ~exact).sum()),
        "test_words": len(test_words),
        "shared_words": len(train_words & test_words),
        "both_words_seen": words_seen.count(2),
        "one_word_seen": words_seen.count(1),
        "no_word_seen": words_seen.count(0),
    }


def unseen(train: Pairs, test: Pairs) -> NDArray[np.bool_]:
    """Return a mask of the test pairs that train holds in neither order, in any letter case."""
    return ~_in_either_order(_lower_case(test), _lower_case(train))


def _in_either_order(pairs: Pairs, others: Pairs) -> NDArray[np.bool_]:
    return _is_in(pairs, others, SIDES) | _is_in(pairs, reverse(others), SIDES)


def _lower_case(pairs: Pairs) -> Pairs:
    return pairs.with_columns(pl.col(SIDES).str.to_lowercase())


def _is_in(pairs: Pairs, others: Pairs, columns: list[str]) -> NDArray[np.bool_]:
    """Return a mask of the pairs whose values in these columns also occur in a row of `others`."""
    known = set(others.select(columns).iter_rows())
    return np.array([row in known for row in pairs.select(columns).iter_rows()], dtype=bool)
