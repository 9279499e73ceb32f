"""Checks a model on triangles: two words that share an antonym should not be antonyms."""

from collections import defaultdict
from collections.abc import Callable
from itertools import combinations

import numpy as np
import polars as pl

from lexrel.pairs.table import Pairs


def triangles(antonyms: Pairs) -> list[tuple[str, str, str]]:
    """List each (word, antonym, other antonym) whose last two are not antonyms themselves."""
    antonyms_of = defaultdict(set)
    for left, right in antonyms.select("left", "right").rows():
        antonyms_of[left].add(right)
        antonyms_of[right].add(left)
    return [
        (word, a, b)
        for word in sorted(antonyms_of)
        for a, b in combinations(sorted(antonyms_of[word]), 2)
        if b not in antonyms_of[a]
    ]


def triangle_shares(
    antonyms: Pairs, says_antonym: Callable[[Pairs], np.ndarray]
) -> dict[str, float]:
    """Count the triangles among the antonyms, and the shares of them that a model gets right.

    `sides` is the share in which the model accepts both true pairs. `hold` is the share in which it
    also rejects the third pair, which joins the word's two antonyms.
    """
    found = triangles(antonyms)
    if not found:
        return {"triangles": 0, "sides": 0.0, "hold": 0.0}
    edges = [edge for word, a, b in found for edge in ((word, a), (word, b), (a, b))]
    distinct = sorted(set(edges))
    answers = says_antonym(pl.DataFrame(distinct, schema=["left", "right"], orient="row"))
    answer = dict(zip(distinct, answers.astype(bool), strict=True))
    first, second, third = np.array([answer[edge] for edge in edges]).reshape(-1, 3).T
    return {
        "triangles": len(found),
        "sides": float((first & second).mean()),
        "hold": float((first & second & ~third).mean()),
    }
