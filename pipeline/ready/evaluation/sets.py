"""The sets on which the ready model is fitted and scored.

Each has a validation part and a test part. They are three public benchmarks, questions on rare
words, and the model-labelled lists in data/judged/ready.
"""

import random
from functools import cache
from itertools import chain, combinations
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from lexrel import sources
from lexrel.pairs.reader import read_pairs
from pipeline.ready.evaluation.questions import Question, entry_terms, make_questions

Part: TypeAlias = Literal["validation", "test"]
Row: TypeAlias = tuple[str, str, str]
PARTS: tuple[Part, ...] = ("validation", "test")
_FOLDER = Path("data/judged/ready")
# The lists of terms that `synonyms` is asked to group.
TERM_LISTS = ("catalogue", "log")
_MAIN = ("antonym", "synonym", "hypernym")


class Benchmark(NamedTuple):
    """A public set of labelled pairs, and how its labels correspond to ours."""

    folder: str
    # The files that settings may be chosen on.
    validation: tuple[str, ...]
    # Our label for each of the benchmark's. Any that is not named here becomes `other`.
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
    """Return a benchmark's pairs in lower case, with our fine labels."""
    folder, validation, labels, *_ = BENCHMARKS[name]
    return [
        (left.lower(), right.lower(), labels.get(label, "other"))
        for file in (validation if part == "validation" else ("test",))
        for left, right, label in read_pairs(sources.fetch(f"lrc/{folder}/{file}.tsv")).rows()
    ]


def scored_rows(name: str, part: Part, limit: int) -> list[Row]:
    """Return a whole test part, or at most `limit` validation pairs that are in no test part."""
    rows = benchmark_rows(name, part)
    if part == "test":
        return rows
    # CogALex-V was drawn from EVALution, so one's training pairs are the other's test pairs.
    tested = evaluation_pairs("test")
    rows = [row for row in rows if frozenset(row[:2]) not in tested]
    return random.Random(0).sample(rows, min(limit, len(rows)))


def _lines(name: str, part: Part) -> list[str]:
    return (_FOLDER / f"{name}-{part}.txt").read_text(encoding="utf-8").splitlines()


def read_rows(name: str, part: Part) -> list[list[str]]:
    """Read a set whose lines are lists of terms, with commas between them."""
    return [line.split(", ") for line in _lines(name, part)]


def read_by_kind(name: str, part: Part) -> dict[str, dict[str, list[str]]]:
    """Read a set whose lines have the form `term | kind: one, other | kind: third`."""
    found = {}
    for line in _lines(name, part):
        term, *kinds = line.split(" | ")
        found[term] = {kind: terms.split(", ") for kind, terms in (k.split(": ") for k in kinds)}
    return found


def gold_groups(name: str, part: Part) -> list[list[str]]:
    """Return the right groups of one of `TERM_LISTS`, with each lone term as a group of its own."""
    if name == "catalogue":
        return read_rows(name, part)
    return [[term, *chain(*kinds.values())] for term, kinds in read_by_kind(name, part).items()]


@cache
def rare_questions(part: Part) -> list[Question]:
    """Return the questions that ask for the opposite of a rare word."""
    return make_questions(_lines("rare", part))


def held_out_entries(part: Part) -> set[frozenset[str]]:
    """Return all pairs of the dictionary entries from which this part's questions are made."""
    return {frozenset((word, term)) for word in _lines("rare", part) for term in entry_terms(word)}


@cache
def evaluation_pairs(part: Part) -> set[frozenset[str]]:
    """Return every pair that this part of any set asks about, without its label or its order."""
    pairs = [row[:2] for name in BENCHMARKS for row in benchmark_rows(name, part)]
    for name in TERM_LISTS:
        pairs += combinations(chain(*gold_groups(name, part)), 2)
    pairs += [(word, other) for word, *others in read_rows("opposites", part) for other in others]
    pairs += [(word, other) for word, others in rare_questions(part) for other in others]
    for word, kinds in read_by_kind("senses", part).items():
        pairs += [(word, other) for other in chain(*kinds.values())]
    return set(map(frozenset, pairs)) | held_out_entries(part)
