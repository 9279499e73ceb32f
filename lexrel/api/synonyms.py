"""The groups of a list's terms that a search engine may treat as one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from string import punctuation
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexrel.api.answers import Prediction
from lexrel.api.corrections import corrected_as, is_alike
from lexrel.api.given import given_terms
from lexrel.api.grouping import Grouping, Pair, ordered
from lexrel.api.neighbours import WordIndex, embed_many
from lexrel.errors import LexrelError
from lexrel.pairs.formats.solr import has_stop_word, is_erased
from lexrel.pairs.formats.word_list import MAX_TERMS
from lexrel.progress import first_few, notify, track
from lexrel.ready.lexicon.evidence import usual_likeness
from lexrel.ready.lexicon.language import FUNCTION_WORDS
from lexrel.ready.lexicon.swapping import is_unsafe_to_swap
from lexrel.ready.lexicon.thesaurus import Thesaurus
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


def near_pairs(rows: Matrix, most: int | None = None) -> list[Pair]:
    """Each row with its nearest others, the nearest pairs first. Rows have unit length."""
    count, size = min(NEIGHBOURS, len(rows) - 1), max(1, _CELLS_AT_ONCE // len(rows))
    nearest, cosines = np.empty((len(rows), count), int), np.empty((len(rows), count))
    for start in range(0, len(rows), size):
        block = rows[start : start + size] @ rows.T
        np.fill_diagonal(block[:, start:], -np.inf)
        for row, closeness in enumerate(block, start):
            nearest[row] = np.argpartition(closeness, -count)[-count:]
            cosines[row] = closeness[nearest[row]]
    # Arrays, since the tuples of a long list would take several times their memory.
    pairs = np.sort([np.arange(len(rows)).repeat(count), nearest.ravel()], axis=0).T
    pairs, first = np.unique(pairs, axis=0, return_index=True)
    best = pairs[np.argsort(-cosines.ravel()[first], kind="stable")[:most]]
    return list(zip(best[:, 0].tolist(), best[:, 1].tolist(), strict=True))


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


def _neighbour_pairs(relator: "Relator", terms: Sequence[str]) -> list[Pair]:
    vectors = embed_many(relator.word_vectors, terms)
    budget = _NEIGHBOUR_PAIRS + round(_PAIRS_PER_TERM * len(terms))
    return near_pairs(vectors.matrix if relator.ready else WordIndex.of(vectors).rows, budget)


def candidate_pairs(relator: "Relator", terms: Sequence[str]) -> set[Pair]:
    """`terms` are two or more, as the model reads them."""
    pairs = set(_neighbour_pairs(relator, terms))
    if relator.ready and relator.ready.settings.lexicon:
        pairs.update(_listed_pairs(relator.ready.thesaurus, terms))
    return pairs


def _note(terms: Sequence[str], said: str) -> None:
    if terms:
        notify(f"note: {said}: {first_few(terms)}")


def _fit_for_rules(spelt: dict[str, str], keep_stop_words: bool) -> dict[str, str]:
    """Without the terms that would spoil a search engine's synonyms file."""
    erased = {
        term
        for term in spelt
        if is_erased(term) or term.lower().strip(punctuation) in FUNCTION_WORDS
    }
    stopped = {term for term in spelt if has_stop_word(term) and not keep_stop_words} - erased
    _note(
        [shown for term, shown in spelt.items() if term in erased],
        "left out, since a search engine would erase them or take them for common words",
    )
    _note(
        [shown for term, shown in spelt.items() if term in stopped],
        "left out for their stop words, which only an engine with no stop filter takes "
        "(--keep-stop-words)",
    )
    return {term: spelt[term] for term in spelt if term not in erased and term not in stopped}


def _corrected_pairs(relator: "Relator", terms: Sequence[str]) -> dict[Pair, bool]:
    """Whether the user has called them alike, for each pair that a correction covers."""
    covered = defaultdict(list)
    for number, term in enumerate(terms) if relator.corrections else ():
        for name in corrected_as(relator.corrections, relator.thesaurus, term):
            covered[name].append(number)
    named = dict.fromkeys(name for pair in relator.corrections for name in pair)
    _note(
        [name for name in named if name not in covered],
        "corrections have no effect for terms that are not in the list, or were left out",
    )
    return {
        ordered(one, other): is_alike(label)
        for left, right in relator.corrections
        for one, other in product(covered.get(left, ()), covered.get(right, ()))
        if one != other and (label := relator.correction(terms[one], terms[other]))
    }


def _jargon(relator: "Relator", terms: Sequence[str]) -> set[str]:
    """The terms that the user's own file of word vectors holds, and that are no English words.

    What such vectors say of a code was learnt from its use, and not from its letters.
    """
    if not relator.inputs.checksums or relator.word_vectors.name.startswith("hf:"):
        return set()
    held = set(terms) - embed_many(relator.word_vectors, terms).unknown
    return {term for term in held if not relator.thesaurus.is_word(term.lower())}


def _interchangeable(relator: "Relator", answer: Prediction, jargon: set[str]) -> float:
    """A search engine swaps terms in every sense, so a likeness in a rare one counts for less."""
    ready, probability = relator.ready, answer.probabilities["synonym"]
    terms = relator.as_read(answer.left), relator.as_read(answer.right)
    if answer.source == "correction" or jargon.issuperset(terms):
        return probability
    if is_unsafe_to_swap(relator.thesaurus, answer.left, answer.right):
        return 0.0
    if ready and ready.settings.lexicon:
        return probability * usual_likeness(ready.thesaurus, *terms)
    return probability


def _distinct_terms(relator: "Relator", given: Iterable[str]) -> dict[str, str]:
    """Each term as the model reads it, with its first spelling in the list."""
    spelt: dict[str, str] = {}
    for term in given_terms(given):
        spelt.setdefault(relator.as_read(term), term)
        if len(spelt) > MAX_TERMS:
            raise LexrelError(f"there are more than {MAX_TERMS:,} terms, which is the limit")
    return spelt


def find_synonyms(
    relator: "Relator", given: Iterable[str], least: float | None, keep_stop_words: bool
) -> Synonyms:
    if "synonym" not in relator.relations:
        raise LexrelError(f"the model has no label synonym, only {', '.join(relator.relations)}")
    if least is None:
        least = relator.ready.settings.merge_probability if relator.ready else MIN_PROBABILITY
    if not 0 < least <= 1:
        raise LexrelError(f"the least probability must be above 0 and at most 1, not {least}")
    spelt = _fit_for_rules(_distinct_terms(relator, given), keep_stop_words)
    # Sorted, so that the order of the list decides no tie.
    terms = sorted(spelt)
    shown, corrected = [spelt[term] for term in terms], _corrected_pairs(relator, terms)
    if len(terms) < 2:
        return Synonyms([], [])
    relator.warn_if_foreign(terms)
    jargon = _jargon(relator, terms)

    def judge(pairs: list[Pair]) -> Iterator[float]:
        answers = relator.answers(((shown[a], shown[b]) for a, b in pairs), warn=False)
        for answer in track(answers, "judging pairs", len(pairs)):
            probability = answer.probabilities["synonym"]
            # Most pairs fall so far short that lowering them would change nothing.
            yield (
                _interchangeable(relator, answer, jargon)
                if probability >= least / 2
                else probability
            )

    grouping = Grouping(judge, {pair for pair, alike in corrected.items() if not alike}, least)
    refused = grouping.bind(sorted(pair for pair, alike in corrected.items() if alike))
    for (left, right), (one, other) in refused.items():
        notify(
            f"warning: the corrections contradict each other: {shown[left]!r} and "
            f"{shown[right]!r} are not merged, since that would join {shown[one]!r} and "
            f"{shown[other]!r}, which they set apart"
        )
    grouping.merge(candidate_pairs(relator, terms))
    place = {written: place for place, written in enumerate(spelt.values())}
    groups = (
        sorted((shown[n] for n in group), key=place.__getitem__) for group in grouping.groups()
    )
    return Synonyms(
        sorted(groups, key=lambda group: place[group[0]]),
        [(shown[a], shown[b], probability) for probability, a, b in grouping.links()],
    )
