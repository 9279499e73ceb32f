"""Levy's switched pairs: the left word of one true pair with the right word of another.

A model that accepts them as readily as true pairs has learnt which words tend to stand on each
side, and not how two words relate.
"""

import numpy as np
import polars as pl

from lexrel.pairs.table import Pairs, reverse

MAX_PAIRS = 2000


def switched_pairs(positives: Pairs, known: Pairs) -> Pairs:
    """Draw switched pairs from the `positives`, always the same ones.

    A pair that `known` holds in either order is left out, since it may really be related.
    """
    rows = np.random.default_rng(0).integers(len(positives), size=(2, MAX_PAIRS))
    sides = ["left", "right"]
    switched = pl.DataFrame([positives[side][row] for side, row in zip(sides, rows, strict=True)])
    return (
        switched.unique(maintain_order=True)
        .filter(pl.col("left") != pl.col("right"))
        .join(pl.concat([known, reverse(known)]), on=sides, how="anti", maintain_order="left")
    )
