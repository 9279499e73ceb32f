"""Pairs: a polars frame of strings with the columns left, right and label.

The library imports polars only where it is used, since the ready model answers without it.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    import polars as pl

Pairs: TypeAlias = "pl.DataFrame"


class Split(NamedTuple):
    train: Pairs
    validation: Pairs
    test: Pairs


def make_pairs(rows: Iterable[tuple[str, str, str]]) -> Pairs:
    import polars as pl

    schema = dict.fromkeys(("left", "right", "label"), pl.String)
    return pl.DataFrame(list(rows), schema=schema, orient="row")


def concat_unique(tables: Iterable[Pairs]) -> Pairs:
    import polars as pl

    return pl.concat(tables).unique(maintain_order=True)


def sides(pairs: Pairs) -> list[tuple[str, str]]:
    """Each pair's two terms. It runs no polars query, since one would hang in a forked process."""
    return list(zip(pairs["left"].to_list(), pairs["right"].to_list(), strict=True))


def vocabulary(*tables: Pairs) -> list[str]:
    return sorted({word for pairs in tables for side in ("left", "right") for word in pairs[side]})


def reverse(pairs: Pairs) -> Pairs:
    return pairs.with_columns(left="right", right="left")


def pair_keys(pairs: Pairs) -> list[str]:
    """Each pair and then its reverse, as keys into a table of cross-encoder readings."""
    return [key for a, b in sides(pairs) for key in (f"{a}\t{b}", f"{b}\t{a}")]
