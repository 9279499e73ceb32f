"""How a judge is asked for candidate terms and pairs, and how the ready model finds its own."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import chain, combinations, islice
from typing import NamedTuple, TypeAlias

import numpy as np

from lexrel.ready.compact import CompactWords
from lexrel.ready.lexicon.suggestions import inflected_like, inflection_tags
from lexrel.ready.lexicon.thesaurus import Thesaurus

# A sense that is rarer than this share of a term's commonest one makes no candidate pairs.
_MIN_SENSE_WEIGHT = 0.05
# Of the terms that share a sense or a base form, only this many are paired with each other.
_MAX_TERMS_PER_KEY = 20


class Query(NamedTuple):
    """A question of `related`, for which a judge proposes candidates."""

    term: str
    relation: str
    # About this many candidates are wanted.
    most: int
    word_class: str | None
    # The user's terms to choose from. If it is None, the judge searches its own words.
    among: list[str] | None
    # Whether a term may be offered. The caller drops any other, so a judge need not count it.
    allows: Callable[[str], bool]


# A function that takes pairs, and the probability of each being synonyms when judged on its own.
# It returns those probabilities adjusted to the list that the pairs come from.
ListAdjuster: TypeAlias = Callable[[Sequence[tuple[str, str]], np.ndarray], np.ndarray]


def no_adjustment(pairs: Sequence[tuple[str, str]], probabilities: np.ndarray) -> np.ndarray:
    """The `ListAdjuster` of a judge that takes no account of the list."""
    return probabilities


class CandidatePairs(NamedTuple):
    """The pairs of a list that may be synonyms."""

    # Each pair of positions maps to whether it may be merged. The others only go into the review.
    may_merge: dict[tuple[int, int], bool]
    adjust: ListAdjuster = no_adjustment


def built_in_candidates(
    query: Query, linked: list[str], signed: list[str], thesaurus: Thesaurus, table: CompactWords
) -> list[str]:
    """Return the candidates for a query that has no list of the user's to search.

    Up to half of them are from `linked`, which WordNet proposes. The rest are from `signed`, which
    the signed vectors propose, and then the nearest words of the table.
    """
    found = dict.fromkeys(islice(filter(query.allows, linked), query.most // 2))
    nearest = (table.words[row] for row in np.argsort(-table.closeness_to_all(query.term)))
    inflected = inflected_like(thesaurus, query.term, chain(signed, nearest))
    for term in thesaurus.in_class(inflected, query.word_class):
        if len(found) >= query.most:
            break
        found[term] = None
    return list(found)


def lexicon_pairs(thesaurus: Thesaurus, terms: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the positions of terms that have a base form, an amount or a sense in common."""
    sharing: dict[str, dict[int, None]] = defaultdict(dict)
    for number, term in enumerate(terms):
        synsets = thesaurus.synsets(term).items()
        senses = (f"synset {synset}" for synset, weight in synsets if weight >= _MIN_SENSE_WEIGHT)
        keys = (*thesaurus.base_forms(term), thesaurus.amounts(term).key, *senses)
        for key in filter(None, keys):
            sharing[key][number] = None
    for numbers in sharing.values():
        yield from combinations(islice(numbers, _MAX_TERMS_PER_KEY), 2)


def distinct_words(
    thesaurus: Thesaurus, query: str, found: list[str], forms: Container[str], kept: Container[str]
) -> Iterator[str]:
    """Yield the found terms without the query's `forms`, and each word in only one spelling.

    Unless the query is inflected, an inflection is dropped too if its lemma was found, as larger
    is beside large. But a direct antonym stays: for open, closed is kept beside close. A term in
    `kept` always stays.
    """
    seen = {thesaurus.forms.spelling(query)}
    lemmas = set() if inflection_tags(thesaurus, query) else set(found)
    antonyms = {entry for entry, _ in thesaurus.meanings(query).opposites}
    for term in found:
        spelling = thesaurus.forms.spelling(term)
        repeats_a_lemma = thesaurus.entry(term) not in antonyms and any(
            score and lemma in lemmas for (lemma, _), score in thesaurus.lemmas(term).items()
        )
        if term in kept or not (term in forms or repeats_a_lemma or spelling in seen):
            seen.add(spelling)
            yield term
