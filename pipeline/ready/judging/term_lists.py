"""The lists that `synonyms` is asked to group: their candidate pairs, and a grouping's scores."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, combinations
from statistics import mean
from typing import Any

from lexrel.ready.lexicon.matching import MISSPELLING
from lexrel.ready.model import Distilled
from pipeline.ready.judging.sets import Part, by_kind, groups, pairs_of


def _within(grouped: Iterable[Sequence[str]]) -> set[frozenset[str]]:
    return {frozenset(pair) for group in grouped for pair in combinations(group, 2)}


def listed_terms(name: str, part: Part) -> list[str]:
    return sorted(chain(*groups(name, part)))


def proposed_pairs(name: str, part: Part, finder: Distilled) -> dict[tuple[str, str], bool]:
    """Return the pairs that `finder` proposes in a list, each with whether they are synonyms."""
    terms, alike = listed_terms(name, part), _within(groups(name, part))
    misspelt = {variant.short for variant in finder.variants(terms) if variant.kind == MISSPELLING}
    terms = [term for number, term in enumerate(terms) if number not in misspelt]
    near = sorted((terms[min(pair)], terms[max(pair)]) for pair in finder.candidate_pairs(terms))
    return {pair: frozenset(pair) in alike for pair in near}


def grouping_scores(found: Iterable[Sequence[str]], name: str, part: Part) -> dict[str, Any]:
    """Score the merged pairs. A kind's recall is that of its terms' pairs with the right term."""
    alike, merged = _within(groups(name, part)), _within(found)
    if part == "validation":
        alike, merged = alike - pairs_of("test"), merged - pairs_of("test")
    right = len(alike & merged)
    hits: dict[str, list[bool]] = defaultdict(list)
    for term, kinds in by_kind(name, part).items() if name == "log" else ():
        for kind, others in kinds.items():
            hits[kind] += [frozenset((term, other)) in merged for other in others]
    scores = {"precision": right / max(len(merged), 1), "recall": right / len(alike)}
    return scores | ({"recall_by_kind": {k: mean(v) for k, v in hits.items()}} if hits else {})
