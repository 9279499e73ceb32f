"""The sets on which the ready model is chosen and scored."""

import random
from functools import cache
from itertools import chain, combinations
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from lexrel import sources
from lexrel.pairs.reader import read_pairs
from pipeline.ready.judging.questions import Question, entry_terms, questions

Part: TypeAlias = Literal["validation", "test"]
Row: TypeAlias = tuple[str, str, str]
PARTS: tuple[Part, ...] = ("validation", "test")
JUDGED = Path("data/judged/ready")
# The lists of terms that `synonyms` is asked to group.
TERM_LISTS = ("catalogue", "log")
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


def _lines(name: str, part: Part) -> list[str]:
    return (JUDGED / f"{name}-{part}.txt").read_text(encoding="utf-8").splitlines()


def listed(name: str, part: Part) -> list[list[str]]:
    return [line.split(", ") for line in _lines(name, part)]


def by_kind(name: str, part: Part) -> dict[str, dict[str, list[str]]]:
    """Read lines of the form `term | kind: one, other | kind: third`."""
    found = {}
    for line in _lines(name, part):
        term, *kinds = line.split(" | ")
        found[term] = {kind: terms.split(", ") for kind, terms in (k.split(": ") for k in kinds)}
    return found


def groups(name: str, part: Part) -> list[list[str]]:
    """Return the right groups of one of `TERM_LISTS`, with each lone term as a group of its own."""
    if name == "catalogue":
        return listed(name, part)
    return [[term, *chain(*kinds.values())] for term, kinds in by_kind(name, part).items()]


@cache
def rare_questions(part: Part) -> list[Question]:
    return questions(_lines("rare", part))


def held_out_entries(part: Part) -> set[frozenset[str]]:
    """Return all the pairs of the entries from which this part's questions are made."""
    return {frozenset((word, term)) for word in _lines("rare", part) for term in entry_terms(word)}


@cache
def pairs_of(part: Part) -> set[frozenset[str]]:
    """Return every pair that this part of any set asks about, without its label or its order."""
    pairs = [row[:2] for name in BENCHMARKS for row in benchmark_rows(name, part)]
    for name in TERM_LISTS:
        pairs += combinations(chain(*groups(name, part)), 2)
    pairs += [(word, other) for word, *others in listed("opposites", part) for other in others]
    pairs += [(word, other) for word, others in rare_questions(part) for other in others]
    for word, kinds in by_kind("senses", part).items():
        pairs += [(word, other) for other in chain(*kinds.values())]
    return set(map(frozenset, pairs)) | held_out_entries(part)
