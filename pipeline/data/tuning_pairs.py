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
    """Names one split of one dataset. It prints as `group/dataset/split`."""

    group: str
    dataset: str
    split: str

    def __str__(self) -> str:
        return "/".join(self)


class TuningSource(Settings):
    """Describes the tuning pairs that came from one split of one dataset."""

    # A hash of the split's train and validation parts, before any pair was removed.
    key: str
    train: int
    validation: int


class TuningData(Settings):
    """Where the tuning pairs came from, and a hash of each test set whose pairs were removed.

    Both mappings have keys of the form `group/dataset/split`.
    """

    sources: dict[str, TuningSource]
    without: dict[str, str]


def tunable_splits(
    params: Params, group: str, splits: Iterable[str] | None = None
) -> list[SplitId]:
    """List a group's splits, or those with the given names, in the order of the names.

    Repeated splits are left out, because each of their repeats chooses its own settings.
    """
    all_splits = [
        SplitId(group, name, split)
        for name, dataset in pick(params.datasets, group, "group").items()
        for split, spec in dataset.splits.items()
        if not spec.repeats
    ]
    if splits is None:
        return all_splits
    return [each for split in splits for each in all_splits if each.split == split]


def pairs_digest(*tables: Pairs) -> str:
    """Hash tables of pairs, so that a record can tell whether they have changed since."""
    return digest(*(table.write_csv() for table in tables))


def tuning_pairs(
    sources: Iterable[SplitId], served: Iterable[SplitId], sample: int | None = None
) -> tuple[dict[SplitId, tuple[Pairs, Pairs]], TuningData]:
    """Return the train and validation pairs of each of `sources`, and a record of them.

    `served` lists the splits on which the tuned settings will be scored. A pair that is in the test
    part of any of those, in either word order, is left out: datasets overlap, so one dataset's
    training pair may be another's test pair. `sample` caps the number of training pairs.
    """
    tests = {str(split_id): read_split(*split_id).test for split_id in served}
    test_pairs = pl.concat(tests.values())
    pairs, described = {}, {}
    for split_id in sources:
        whole = read_split(*split_id)[:2]
        train, validation = (part.filter(unseen(test_pairs, part)) for part in whole)
        if min(train["label"].n_unique(), validation["label"].n_unique()) < 2:
            raise LexrelError(f"{split_id} has too few pairs to tune on that stand in no test")
        if sample and sample < len(train):
            train = train.sample(sample, seed=0)
        pairs[split_id] = train, validation
        described[str(split_id)] = TuningSource(
            key=pairs_digest(*whole), train=len(train), validation=len(validation)
        )
    without = {name: pairs_digest(test) for name, test in tests.items()}
    return pairs, TuningData(sources=described, without=without)
