"""The sets on which the ready model is chosen and scored."""

import random
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from lexrel import sources
from lexrel.pairs.reader import read_pairs

Part: TypeAlias = Literal["validation", "test"]
Row: TypeAlias = tuple[str, str, str]
PARTS: tuple[Part, ...] = ("validation", "test")
JUDGED = Path("data/judged/ready")
_MAIN = ("antonym", "synonym", "hypernym")


class Benchmark(NamedTuple):
    folder: str
    # The files that settings may be chosen on.
    validation: tuple[str, ...]
    # It maps the benchmark's labels to ours. Any that is not named becomes `other`.
    labels: dict[str, str]
    # The labels whose F1 counts: among the five coarse ones, and among the nine fine ones.
    coarse: tuple[str, ...]
    fine: tuple[str, ...]


BENCHMARKS = {
    "cogalex-v": Benchmark(
        "CogALexV",
        ("train",),
        {"ant": "antonym", "syn": "synonym", "hyper": "hypernym", "part_of": "holonym"},
        _MAIN,
        (*_MAIN, "holonym"),
    ),
    "evalution": Benchmark(
        "EVALution",
        ("train", "val"),
        {"antonym": "antonym", "synonym": "synonym", "isa": "hypernym", "partof": "holonym"}
        | {"hasa": "meronym", "madeof": "meronym"},
        _MAIN,
        (*_MAIN, "holonym", "meronym"),
    ),
    "root09": Benchmark(
        "ROOT09",
        ("train", "val"),
        {"coord": "sibling", "hyper": "hypernym"},
        ("hypernym",),
        ("hypernym", "sibling"),
    ),
}


def benchmark_rows(name: str, part: Part) -> list[Row]:
    folder, validation, labels, *_ = BENCHMARKS[name]
    return [
        (left.lower(), right.lower(), labels.get(label, "other"))
        for file in (validation if part == "validation" else ("test",))
        for left, right, label in read_pairs(sources.fetch(f"lrc/{folder}/{file}.tsv")).rows()
    ]


def asked_rows(name: str, part: Part, most: int) -> list[Row]:
    """Return a whole test part, or at most `most` validation pairs that are in no test part."""
    rows = benchmark_rows(name, part)
    if part == "test":
        return rows
    # CogALex-V was drawn from EVALution, so one's training pairs are the other's test pairs.
    tested = pairs_of("test")
    rows = [row for row in rows if frozenset(row[:2]) not in tested]
    return random.Random(0).sample(rows, min(most, len(rows)))


def listed(name: str, part: Part) -> list[list[str]]:
    lines = (JUDGED / f"{name}-{part}.txt").read_text(encoding="utf-8").splitlines()
    return [line.split(", ") for line in lines]


@cache
def pairs_of(part: Part) -> set[frozenset[str]]:
    """Return every pair that this part of any set asks about, without its label or its order."""
    pairs = [row[:2] for name in BENCHMARKS for row in benchmark_rows(name, part)]
    pairs += combinations((term for group in listed("catalogue", part) for term in group), 2)
    pairs += [(word, other) for word, *others in listed("opposites", part) for other in others]
    return set(map(frozenset, pairs))
