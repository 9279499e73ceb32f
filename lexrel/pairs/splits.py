"""Splits a pair table into train, validation and test.

A split depends only on its seed and on the set of rows: not on their order, and not on the process.
`validation` and `test` are the shares of those two parts, and train gets the rest.
"""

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
    """Split at random, stratified if `by_label`. Both orders of a pair go to the same part."""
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
        part_of |= _assign_parts(sizes, seed, validation, test)
    return _split_rows(pairs, (part_of[key] for key in keys))


def lexical_split(
    pairs: Pairs, seed: Seed, validation: float = 0.2, test: float = 0.3, fold: Fold = str
) -> Split:
    """Split the vocabulary, so that no word is in two parts. Pairs across parts are dropped."""
    _check_shares(validation, test)
    part_of = _assign_parts(Counter(set(map(fold, vocabulary(pairs)))), seed, validation, test)
    parts = ((part_of[fold(left)], part_of[fold(right)]) for left, right in sides(pairs))
    return _split_rows(pairs, (left if left == right else None for left, right in parts))


def left_word_split(
    pairs: Pairs, seed: Seed, validation: float = 0.05, test: float = 0.25, fold: Fold = str
) -> Split:
    """Split at random, but keep all pairs that have the same left word in one part."""
    _check_shares(validation, test)
    words = [fold(left) for left, _ in sides(pairs)]
    part_of = _assign_parts(Counter(words), seed, validation, test)
    return _split_rows(pairs, (part_of[word] for word in words))


def splitter(kind: str, graded: bool) -> Callable[..., Split]:
    """Return the function that makes a `lexical`, a `left-word` or a `random` split.

    A random split of `graded` pairs is not stratified, since most ratings occur only a few times.
    """
    others = {"lexical": lexical_split, "left-word": left_word_split}
    return others.get(kind) or partial(random_split, by_label=not graded)


def _check_shares(validation: float, test: float) -> None:
    if not (validation >= 0 and test >= 0 and validation + test < 1):
        raise LexrelError(
            f"the validation and test shares ({validation} and {test}) must be at least 0 "
            "and add up to less than 1"
        )


def _assign_parts(
    sizes: Counter[str], seed: Seed, validation: float, test: float
) -> dict[str, int]:
    """Assign each group to a part, given the groups' sizes.

    The groups are lined up in the order of their seeded hashes, and the line is cut at the shares.
    A group that lies across a cut goes to the part in which its middle falls.
    """
    total, passed, part_of = sizes.total(), 0, {}
    for key in sorted(sizes, key=lambda key: hashlib.sha256(f"{seed}\t{key}".encode()).digest()):
        middle = (passed + sizes[key] / 2) / total
        in_validation = middle < test + validation
        part_of[key] = TEST if middle < test else VALIDATION if in_validation else TRAIN
        passed += sizes[key]
    return part_of


def _split_rows(pairs: Pairs, parts: Iterable[int | None]) -> Split:
    """Put each row into its part, or drop it if that is None. Each part is sorted."""
    import polars as pl

    part_of_row = pl.Series(list(parts), dtype=pl.Int8)
    tables = (pairs.filter(part_of_row == part) for part in (TRAIN, VALIDATION, TEST))
    return Split(*(table.sort("left", "right", "label") for table in tables))
