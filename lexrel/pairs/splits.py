"""Seeded splits that depend on neither the order of the rows nor the process."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeAlias

from lexrel.errors import LexrelError
from lexrel.pairs.table import Pairs, Split, sides, vocabulary

TRAIN, VALIDATION, TEST = range(3)
# A function such as `str.lower`. Words for which it gives the same result count as one word.
Fold: TypeAlias = Callable[[str], str]
# A seed is hashed with each pair or word, so any text will do.
Seed: TypeAlias = int | str


def random_split(
    pairs: Pairs,
    seed: Seed,
    validation: float = 0.05,
    test: float = 0.25,
    fold: Fold = str,
    by_label: bool = True,
) -> Split:
    """Split each label by the given shares; (a, b), (b, a) and their repeats stay together."""
    _check_shares(validation, test)
    keys = ["\t".join(sorted(map(fold, words))) for words in sides(pairs)]
    labels: dict[str, list[str]] = defaultdict(list)
    for key, label in zip(keys, pairs["label"], strict=True):
        labels[key].append(label if by_label else "")
    # A group with two labels, such as hypernym one way and hyponym back, is a stratum of its own.
    strata: dict[frozenset[str], Counter[str]] = defaultdict(Counter)
    for key, its_labels in labels.items():
        strata[frozenset(its_labels)][key] = len(its_labels)
    part_of: dict[str, int] = {}
    for sizes in strata.values():
        part_of |= _deal(sizes, seed, validation, test)
    return _gather(pairs, (part_of[key] for key in keys))


def lexical_split(
    pairs: Pairs, seed: Seed, validation: float = 0.2, test: float = 0.3, fold: Fold = str
) -> Split:
    """Partition the vocabulary by the given shares, and drop the pairs that straddle two parts."""
    _check_shares(validation, test)
    part_of = _deal(Counter(set(map(fold, vocabulary(pairs)))), seed, validation, test)
    parts = (
        part_of[fold(left)] if part_of[fold(left)] == part_of[fold(right)] else None
        for left, right in sides(pairs)
    )
    return _gather(pairs, parts)


def left_word_split(
    pairs: Pairs, seed: Seed, validation: float = 0.05, test: float = 0.25, fold: Fold = str
) -> Split:
    """Split the pairs by the given shares; those with the same left word stay together."""
    _check_shares(validation, test)
    words = [fold(left) for left, _ in sides(pairs)]
    part_of = _deal(Counter(words), seed, validation, test)
    return _gather(pairs, (part_of[word] for word in words))


def splitter(kind: str, graded: bool) -> Callable[..., Split]:
    """The split of this name. Ratings are dealt out as one label, since most of them are rare."""
    others = {"lexical": lexical_split, "left-word": left_word_split}
    return others.get(kind) or partial(random_split, by_label=not graded)


def _check_shares(validation: float, test: float) -> None:
    if not (validation >= 0 and test >= 0 and validation + test < 1):
        raise LexrelError(
            f"the validation and test shares ({validation} and {test}) must be at least 0 "
            "and add up to less than 1"
        )


def _deal(sizes: Counter[str], seed: Seed, validation: float, test: float) -> dict[str, int]:
    """Line the groups up in a seeded order; each goes to the part in which its middle falls."""
    total, passed, part_of = sizes.total(), 0, {}
    for key in sorted(sizes, key=lambda key: hashlib.sha256(f"{seed}\t{key}".encode()).digest()):
        middle = (passed + sizes[key] / 2) / total
        part_of[key] = (
            TEST if middle < test else VALIDATION if middle < test + validation else TRAIN
        )
        passed += sizes[key]
    return part_of


def _gather(pairs: Pairs, parts: Iterable[int | None]) -> Split:
    import polars as pl

    part_of_row = pl.Series(list(parts), dtype=pl.Int8)
    return Split(
        *(
            pairs.filter(part_of_row == part).sort("left", "right", "label")
            for part in (TRAIN, VALIDATION, TEST)
        )
    )
