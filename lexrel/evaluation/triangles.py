"""Antitransitive triangles: two words that share an antonym should not be antonyms."""

from collections import defaultdict
from collections.abc import Callable
from itertools import combinations

import numpy as np
import polars as pl

from lexrel.pairs.table import Pairs


def triangles(antonyms: Pairs) -> list[tuple[str, str, str]]:
    """Each (word, one antonym, another) whose last two are not listed as antonyms themselves."""
    opposed = defaultdict(set)
    for left, right in antonyms.select("left", "right").rows():
        opposed[left].add(right)
        opposed[right].add(left)
    return [
        (word, a, b)
        for word in sorted(opposed)
        for a, b in combinations(sorted(opposed[word]), 2)
        if b not in opposed[a]
    ]


def triangle_shares(
    antonyms: Pairs, says_antonym: Callable[[Pairs], np.ndarray]
) -> dict[str, float]:
    """The number of triangles, and the shares of them that a model gets right.

    In `sides`, it calls both listed pairs antonyms. In `hold`, it also denies that the two antonyms
    of the word are antonyms of each other.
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
