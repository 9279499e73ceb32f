"""Features from the spelling of two words, such as negating prefixes and shared endings."""

import numpy as np

from lexrel.pairs.table import Pairs, sides
from lexrel.vectors.table import Matrix

NEGATING_PREFIXES = frozenset(
    ("de", "a", "un", "non", "in", "ir", "anti", "il", "dis", "counter", "im", "an", "sub", "ab")
)


def _negates(word: str, stem: str) -> bool:
    return word.endswith(stem) and word.removesuffix(stem).rstrip("-") in NEGATING_PREFIXES


def _words(pairs: Pairs) -> list[tuple[str, str]]:
    return [(left.lower(), right.lower()) for left, right in sides(pairs)]


def negated(pairs: Pairs) -> Matrix:
    """Return 1 for each pair in which one word is the other with a negating prefix, else 0."""
    return np.array([_negates(a, b) or _negates(b, a) for a, b in _words(pairs)], dtype=np.float32)


def _looks_negative(word: str) -> bool:
    return word.startswith(("un", "non", "in", "im", "ir", "il", "dis")) or word.endswith("less")


def _shared_start(word: str, other: str) -> float:
    return sum(len(word) >= n and word[:n] == other[:n] for n in range(1, 9)) / 8


def _one_way(word: str, other: str) -> list[float]:
    return [
        _negates(word, other),
        _looks_negative(word) and not _looks_negative(other),
        word.endswith(other),
        word.startswith(other),
        _shared_start(word, other),
        _shared_start(word[::-1], other[::-1]),
        min(len(word), 16) / 16,
    ]


def word_shape(pairs: Pairs) -> Matrix:
    """Return the spelling features of each pair and its reverse, as (pairs, 2, features)."""
    return np.array([[_one_way(a, b), _one_way(b, a)] for a, b in _words(pairs)], dtype=np.float32)
