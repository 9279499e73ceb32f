"""What a pair table holds, and what a test table shares with a training table."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexrel.pairs.table import Pairs, reverse, vocabulary

SIDES = ["left", "right"]


def describe(pairs: Pairs) -> dict[str, Any]:
    """Counts of a table's pairs, words and labels.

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
    """Count test rows, except `shared_words` and `test_words`, which count words.

    `reversed` leaves out the rows counted in `same_order`. `other_label` looks at the same order
    only, because reversing a pair rightly changes a label such as hypernym.
    Letter case is ignored; `other_case` counts the leaks, in either order, that differ in it.
    """
    exact = _in_either_order(test, train)
    train, test = _in_lower_case(train), _in_lower_case(test)
    same_order = _among(test, train, SIDES)
    leaked = _in_either_order(test, train)
    train_words, test_words = set(vocabulary(train)), set(vocabulary(test))
    words_seen = [
        (left in train_words) + (right in train_words)
        for left, right in test.select(SIDES).iter_rows()
    ]
    return {
        "test_pairs": len(test),
        "same_order": int(same_order.sum()),
        "reversed": int((leaked & ~same_order).sum()),
        "other_label": int((same_order & ~_among(test, train, [*SIDES, "label"])).sum()),
        "other_case": int((leaked & ~exact).sum()),
        "test_words": len(test_words),
        "shared_words": len(train_words & test_words),
        "both_words_seen": words_seen.count(2),
        "one_word_seen": words_seen.count(1),
        "no_word_seen": words_seen.count(0),
    }


def unseen(train: Pairs, test: Pairs) -> NDArray[np.bool_]:
    """Mark the test pairs that train holds in neither order, in any letter case."""
    return ~_in_either_order(_in_lower_case(test), _in_lower_case(train))


def _in_either_order(pairs: Pairs, others: Pairs) -> NDArray[np.bool_]:
    return _among(pairs, others, SIDES) | _among(pairs, reverse(others), SIDES)


def _in_lower_case(pairs: Pairs) -> Pairs:
    return pairs.with_columns(pl.col(SIDES).str.to_lowercase())


def _among(pairs: Pairs, others: Pairs, columns: list[str]) -> NDArray[np.bool_]:
    known = set(others.select(columns).iter_rows())
    return np.array([row in known for row in pairs.select(columns).iter_rows()], dtype=bool)
