"""Selects the pairs that settings may be tuned on, and describes them for the tuning's record."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from lexrel.errors import LexrelError
from lexrel.fingerprint import digest
from lexrel.pairs.audit import unseen
from lexrel.pairs.table import Pairs
from lexrel.settings import Settings
from pipeline.params import Params, pick
from pipeline.tables import read_split


class SplitId(NamedTuple):
    group: str
    dataset: str
    split: str

    def __str__(self) -> str:
        return "/".join(self)


class Source(Settings):
    """Describes the tuning pairs that came from one split of one dataset."""

    # A hash of the split's train and validation parts, before any pair was removed.
    key: str
    train: int
    validation: int


class TuningData(Settings):
    """Where the tuning pairs came from, and a hash of each test set whose pairs were removed.

    Both mappings have keys of the form `group/dataset/split`.
    """

    sources: dict[str, Source]
    without: dict[str, str]


def tunable_splits(
    params: Params, group: str, splits: Iterable[str] | None = None
) -> list[SplitId]:
    """The group's splits, but no repeated one, since its repeats choose their own settings."""
    every = [
        SplitId(group, name, split)
        for name, dataset in pick(params.datasets, group, "group").items()
        for split, spec in dataset.splits.items()
        if not spec.repeats
    ]
    return every if splits is None else [p for split in splits for p in every if p.split == split]


def pairs_digest(*tables: Pairs) -> str:
    return digest(*(table.write_csv() for table in tables))


def tuning_pairs(
    sources: Iterable[SplitId], served: Iterable[SplitId], sample: int | None = None
) -> tuple[dict[SplitId, tuple[Pairs, Pairs]], TuningData]:
    """Return the train and validation pairs of `sources` that are in no test set of `served`.

    A pair counts in either word order. One tuned setting is used on several datasets, so each of
    them loses the others' test pairs too. The second result describes the pairs, for the record.
    """
    tests = {str(place): read_split(*place).test for place in served}
    barred = pl.concat(tests.values())
    found, described = {}, {}
    for place in sources:
        whole = read_split(*place)[:2]
        train, validation = (part.filter(unseen(barred, part)) for part in whole)
        if min(train["label"].n_unique(), validation["label"].n_unique()) < 2:
            raise LexrelError(f"{place} has too few pairs to tune on that stand in no test")
        if sample and sample < len(train):
            train = train.sample(sample, seed=0)
        found[place] = train, validation
        described[str(place)] = Source(
            key=pairs_digest(*whole), train=len(train), validation=len(validation)
        )
    without = {name: pairs_digest(test) for name, test in tests.items()}
    return found, TuningData(sources=described, without=without)
