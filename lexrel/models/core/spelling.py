"""Features from the spelling of two words, such as negating prefixes and shared endings."""

import numpy as np

from lexrel.pairs.table import Pairs, sides
from lexrel.vectors.table import Matrix

NEGATING_PREFIXES = frozenset(
    ("de", "a", "un", "non", "in", "ir", "anti", "il", "dis", "counter", "im", "an", "sub", "ab")
)


def _negates(word: str, stem: str) -> bool:
    """Whether `word` is `stem` with a negating prefix, as in "unhappy" or "non-stop"."""
    return word.endswith(stem) and word.removesuffix(stem).rstrip("-") in NEGATING_PREFIXES


def _lowercase(pairs: Pairs) -> list[tuple[str, str]]:
    return [(left.lower(), right.lower()) for left, right in sides(pairs)]


def negation_flags(pairs: Pairs) -> Matrix:
    """Return 1 for each pair in which one word is the other with a negating prefix, else 0."""
    return np.array([_negates(a, b) or _negates(b, a) for a, b in _lowercase(pairs)], np.float32)


def _has_negative_affix(word: str) -> bool:
    return word.startswith(("un", "non", "in", "im", "ir", "il", "dis")) or word.endswith("less")


def _shared_start(word: str, other: str) -> float:
    """Return the length of the words' common prefix, up to eight letters, scaled to at most 1."""
    return sum(len(word) >= n and word[:n] == other[:n] for n in range(1, 9)) / 8


def _features(word: str, other: str) -> list[float]:
    """Describe how `word` is spelt in relation to `other`. Each feature lies between 0 and 1."""
    return [
        _negates(word, other),
        _has_negative_affix(word) and not _has_negative_affix(other),
        word.endswith(other),
        word.startswith(other),
        _shared_start(word, other),
        _shared_start(word[::-1], other[::-1]),
        min(len(word), 16) / 16,
    ]


def spelling_features(pairs: Pairs) -> Matrix:
    """Return the spelling features of each pair and its reverse, as (pairs, 2, features)."""
    return np.array([[_features(a, b), _features(b, a)] for a, b in _lowercase(pairs)], np.float32)
