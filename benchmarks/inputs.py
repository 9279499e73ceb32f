"""Real pairs and terms to time lexrel on: those of Levy's five entailment datasets.

These datasets trained no shipped model, and no code was made faster with them in view.
"""

import random
from functools import cache

import polars as pl

from lexrel import sources
from lexrel.pairs.reader import read_pairs
from lexrel.pairs.table import Pairs, vocabulary

DATASETS = ("kotlerman2010", "bless2011", "baroni2012", "turney2014", "levy2014")


@cache
def _all_pairs() -> Pairs:
    tables = (read_pairs(sources.fetch(f"levy/{name}/data.tsv")) for name in DATASETS)
    return pl.concat(tables).unique(["left", "right"], keep="first", maintain_order=True)


def sample_pairs(count: int, seed: int = 0) -> Pairs:
    return _all_pairs().sample(count, seed=seed, shuffle=True)


def sample_terms(count: int, seed: int = 0) -> list[str]:
    return random.Random(seed).sample(vocabulary(_all_pairs()), count)
