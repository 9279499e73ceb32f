"""What is measured of a ready model."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, combinations
from statistics import mean
from typing import Any

from lexrel.api.relator import Relator
from lexrel.evaluation.scores import by_label
from lexrel.ready.labels import FINER
from lexrel.ready.lexicon.variants import MISSPELLING
from lexrel.uses.judge import Judge
from pipeline.ready.judging.sets import Part, by_kind, groups, listed, pairs_of, rare_questions

FIRST_ANSWERS, FIRST_SYNONYMS = 3, 5


def f1_by_label(
    truth: Sequence[str], said: Sequence[str], labels: Sequence[str]
) -> dict[str, float]:
    found = by_label(truth, said)
    return {label: found[label].f1 for label in labels}


def coarse(labels: Iterable[str]) -> list[str]:
    return [FINER.get(label, label) for label in labels]


def with_mean(scores: dict[str, float]) -> dict[str, float]:
    return scores | {"mean": mean(scores.values())}


def _within(grouped: Iterable[Sequence[str]]) -> set[frozenset[str]]:
    return {frozenset(pair) for group in grouped for pair in combinations(group, 2)}


def listed_terms(name: str, part: Part) -> list[str]:
    return sorted(chain(*groups(name, part)))


def proposed_pairs(name: str, part: Part, finder: Judge) -> dict[tuple[str, str], bool]:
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


def rare_opposites_chosen(relator: Relator, part: Part) -> float:
    """Return how often the right answer has a higher `p_antonym` than all the other choices."""

    def is_right(word: str, choices: list[str]) -> bool:
        answers = relator.predict_many((word, choice) for choice in choices)
        right, *others = (answer.probabilities["antonym"] for answer in answers)
        return right > max(others)

    return mean(is_right(*question) for question in rare_questions(part))


def usual_senses_found(relator: Relator, part: Part, all_senses: bool = False) -> dict[str, float]:
    """Return how often the first synonyms hold a usual one, and how often one of a rare sense."""
    hits = defaultdict(list)
    for word, kinds in by_kind("senses", part).items():
        answers = relator.related(word, "synonym", FIRST_SYNONYMS, all_senses=all_senses)
        for kind, terms in kinds.items():
            hits[kind].append(any(answer.right in terms for answer in answers))
    return {kind: mean(found) for kind, found in hits.items()}


def opposites_found(relator: Relator, part: Part) -> dict[str, float]:
    """Return how often a word's usual opposite is the first answer, and among the first few."""
    hits = [
        [answer.right in usual for answer in relator.related(word, "antonym", FIRST_ANSWERS)]
        for word, *usual in listed("opposites", part)
    ]
    return {"first": mean(any(row[:1]) for row in hits), "among_first": mean(map(any, hits))}
