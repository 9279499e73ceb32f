"""Pairs: a polars frame of strings with the columns left, right and label.

The library imports polars only where it is used, since the ready model answers without it.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    import polars as pl

Pairs: TypeAlias = "pl.DataFrame"


class Split(NamedTuple):
    """The three parts of a dataset."""

    train: Pairs
    validation: Pairs
    test: Pairs


def make_pairs(rows: Iterable[tuple[str, str, str]]) -> Pairs:
    """Make a pair table from rows of (left, right, label)."""
    import polars as pl

    schema = dict.fromkeys(("left", "right", "label"), pl.String)
    return pl.DataFrame(list(rows), schema=schema, orient="row")


def concat_unique(tables: Iterable[Pairs]) -> Pairs:
    """Join the tables end to end, and keep only the first of any identical rows."""
    import polars as pl

    return pl.concat(tables).unique(maintain_order=True)


def sides(pairs: Pairs) -> list[tuple[str, str]]:
    """List each pair's two terms. This runs no polars query, which would hang after a fork."""
    return list(zip(pairs["left"].to_list(), pairs["right"].to_list(), strict=True))


def vocabulary(*tables: Pairs) -> list[str]:
    """Return the tables' distinct terms, sorted."""
    return sorted({word for pairs in tables for side in ("left", "right") for word in pairs[side]})


def reverse(pairs: Pairs) -> Pairs:
    """Swap the two terms of each pair. The labels stay as they are."""
    return pairs.with_columns(left="right", right="left")


def pair_keys(pairs: Pairs) -> list[str]:
    """Return two keys for each pair, one in each order, into a table of cross-encoder vectors."""
    return [key for a, b in sides(pairs) for key in (f"{a}\t{b}", f"{b}\t{a}")]
