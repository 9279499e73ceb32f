"""The groups of a list's terms that a search engine may treat as one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, starmap
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexrel.api.answers import Prediction
from lexrel.api.given import given_terms
from lexrel.api.grouping import Grouping, Pair, ordered
from lexrel.api.neighbours import WordIndex, embed_many
from lexrel.errors import LexrelError
from lexrel.lexicons.thesaurus.evidence import usual_likeness
from lexrel.lexicons.thesaurus.labels import FINER
from lexrel.lexicons.thesaurus.thesaurus import Thesaurus
from lexrel.pairs.formats.word_list import MAX_TERMS
from lexrel.pairs.formats.writer import write_rows
from lexrel.progress import track
from lexrel.vectors.table import Matrix

if TYPE_CHECKING:
    from lexrel.api.relator import Relator

# For a model that has no default of its own.
MIN_PROBABILITY = 0.9
NEIGHBOURS = 5
# In a long list most terms have near neighbours; these many pairs are judged, the nearest first.
_NEIGHBOUR_PAIRS, _PAIRS_PER_TERM = 20_000, 2.5
_CELLS_AT_ONCE = 4_000_000
_RAREST_SENSE = 0.05
_MOST_TERMS_PER_KEY = 20


class Synonyms(NamedTuple):
    groups: list[list[str]]
    # Each merged pair with its probability, the least probable first.
    links: list[tuple[str, str, float]]


def near_pairs(rows: Matrix) -> list[Pair]:
    """Each row with its nearest others, the nearest pairs first. Rows have unit length."""
    count, size = min(NEIGHBOURS, len(rows) - 1), max(1, _CELLS_AT_ONCE // len(rows))
    found: dict[Pair, float] = {}
    for start in range(0, len(rows), size):
        block = rows[start : start + size] @ rows.T
        np.fill_diagonal(block[:, start:], -np.inf)
        for row, closeness in enumerate(block, start):
            for other in np.argpartition(closeness, -count)[-count:].tolist():
                found[ordered(row, other)] = float(closeness[other])
    return sorted(found, key=lambda pair: -found[pair])


def _listed_pairs(thesaurus: Thesaurus, terms: Sequence[str]) -> Iterator[Pair]:
    """Terms that have a base form or a sense in common."""
    sharing: dict[str, list[int]] = defaultdict(list)
    for number, term in enumerate(terms):
        senses = thesaurus.meanings(term).own
        common = (f"synset {key}" for key, weight in senses.items() if weight >= _RAREST_SENSE)
        for key in (*thesaurus.bases(term), *common):
            sharing[key].append(number)
    for numbers in sharing.values():
        yield from combinations(numbers[:_MOST_TERMS_PER_KEY], 2)


def candidate_pairs(relator: "Relator", terms: Sequence[str]) -> set[Pair]:
    """`terms` are two or more, as the model reads them."""
    vectors = embed_many(relator.word_vectors, terms)
    pairs = near_pairs(vectors.matrix if relator.ready else WordIndex.of(vectors).rows)
    listed = set()
    if relator.ready and relator.ready.settings.lexicon:
        listed = set(_listed_pairs(relator.ready.thesaurus, terms))
    budget = _NEIGHBOUR_PAIRS + round(_PAIRS_PER_TERM * len(terms))
    return listed.union(pairs[:budget])


def _interchangeable(relator: "Relator", answer: Prediction) -> float:
    """A search engine swaps terms in every sense, so a likeness in a rare one counts for less."""
    ready, probability = relator.ready, answer.probabilities["synonym"]
    if not (ready and ready.settings.lexicon) or answer.source == "correction":
        return probability
    return probability * usual_likeness(ready.thesaurus, answer.left, answer.right)


def find_synonyms(relator: "Relator", given: Iterable[str], least: float | None) -> Synonyms:
    if "synonym" not in relator.relations:
        raise LexrelError(f"the model has no label synonym, only {', '.join(relator.relations)}")
    if least is None:
        least = relator.ready.settings.merge_probability if relator.ready else MIN_PROBABILITY
    if not 0 < least <= 1:
        raise LexrelError(f"the least probability must be above 0 and at most 1, not {least}")
    spelt: dict[str, str] = {}
    for term in given_terms(given):
        spelt.setdefault(relator.as_read(term), term)
        if len(spelt) > MAX_TERMS:
            raise LexrelError(f"there are more than {MAX_TERMS:,} terms, which is the limit")
    # Sorted, so that the order of the list decides no tie.
    terms = sorted(spelt)
    if len(terms) < 2:
        return Synonyms([], [])
    relator.warn_if_foreign(terms)

    def judge(pairs: list[Pair]) -> Iterator[float]:
        answers = relator.answers(((terms[a], terms[b]) for a, b in pairs), warn=False)
        return (_interchangeable(relator, a) for a in track(answers, "judging pairs", len(pairs)))

    numbers = {term: number for number, term in enumerate(terms)}
    corrected = {
        ordered(numbers[left], numbers[right]): FINER.get(label, label) == "synonym"
        for (left, right), label in relator.corrections.items()
        if left in numbers and right in numbers
    }
    grouping = Grouping(judge, {pair for pair, alike in corrected.items() if not alike}, least)
    grouping.bind(sorted(pair for pair, alike in corrected.items() if alike))
    grouping.merge(candidate_pairs(relator, terms))
    place = {term: place for place, term in enumerate(spelt)}
    groups = sorted(sorted(place[terms[n]] for n in group) for group in grouping.groups())
    shown = list(spelt.values())
    return Synonyms(
        [[shown[at] for at in group] for group in groups],
        [(spelt[terms[a]], spelt[terms[b]], p) for p, a, b in grouping.links()],
    )


def write_review(path: Path, links: Iterable[tuple[str, str, float]], label: str) -> None:
    def row(left: str, right: str, probability: float) -> list[str | float]:
        # A row that began with such a term would be read back as a comment.
        terms = (right, left) if left.startswith(("#", "//")) else (left, right)
        return [*terms, label, round(probability, 4)]

    write_rows(path, ["left", "right", "relation", "probability"], starmap(row, links))
