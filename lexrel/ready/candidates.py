"""Which terms the ready model proposes, from its lexicon and its word table."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import chain, combinations, islice
from typing import NamedTuple, TypeAlias

import numpy as np

from lexrel.ready.compact import CompactWords
from lexrel.ready.lexicon.suggestions import in_inflection_of, query_tags
from lexrel.ready.lexicon.thesaurus import Thesaurus

# A sense that is rarer than this share of a term's commonest one makes no candidate pairs.
_RAREST_SENSE = 0.05
_MOST_TERMS_PER_KEY = 20


class Query(NamedTuple):
    """What a judge is asked to propose candidates for."""

    term: str
    relation: str
    # About this many candidates are wanted.
    most: int
    word_class: str | None
    # The user's terms to choose from. If it is None, the judge searches its own words.
    among: list[str] | None
    # Whether a term may be offered. The caller drops any other, so a judge need not count it.
    allows: Callable[[str], bool]


# It turns any pairs' probabilities of being synonyms into their probabilities in one list.
ListAdjuster: TypeAlias = Callable[[Sequence[tuple[str, str]], np.ndarray], np.ndarray]


def no_adjustment(pairs: Sequence[tuple[str, str]], probabilities: np.ndarray) -> np.ndarray:
    return probabilities


class CandidatePairs(NamedTuple):
    """The pairs of a list that may be synonyms."""

    # Each pair of positions maps to whether it may be merged. The others only go into the review.
    may_merge: dict[tuple[int, int], bool]
    in_list: ListAdjuster = no_adjustment


def with_neighbours(
    suggested: list[str],
    guessed: list[str],
    query: Query,
    thesaurus: Thesaurus,
    table: CompactWords,
) -> list[str]:
    """Take up to half of the candidates from `suggested`, then `guessed`, then near words."""
    found = dict.fromkeys(islice(filter(query.allows, suggested), query.most // 2))
    ranked = (table.words[row] for row in np.argsort(-table.closeness_to_all(query.term)))
    inflected = in_inflection_of(thesaurus, query.term, chain(guessed, ranked))
    for term in thesaurus.in_class(inflected, query.word_class):
        if len(found) >= query.most:
            break
        found[term] = None
    return list(found)


def listed_pairs(thesaurus: Thesaurus, terms: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the positions of terms that have a base form, an amount or a sense in common."""
    sharing: dict[str, dict[int, None]] = defaultdict(dict)
    for number, term in enumerate(terms):
        senses = thesaurus.meanings(term).synsets
        common = (f"synset {key}" for key, weight in senses.items() if weight >= _RAREST_SENSE)
        for key in filter(None, (*thesaurus.bases(term), thesaurus.amounts(term).key, *common)):
            sharing[key][number] = None
    for numbers in sharing.values():
        yield from combinations(islice(numbers, _MOST_TERMS_PER_KEY), 2)


def distinct_words(
    thesaurus: Thesaurus, query: str, found: list[str], forms: Container[str], kept: Container[str]
) -> Iterator[str]:
    """Yield the found terms without the query's `forms`, and each word in only one spelling.

    Unless the query is inflected, an inflection is dropped too if its lemma was found, as larger
    is beside large. But a direct antonym stays: for open, closed is kept beside close.
    """
    seen = {thesaurus.forms.spelling(query)}
    plain = set() if query_tags(thesaurus, query) else set(found)
    opposites = {entry for entry, _ in thesaurus.meanings(query).opposites}
    for term in found:
        spelling = thesaurus.forms.spelling(term)
        repeats = thesaurus.entry(term) not in opposites and any(
            share and lemma in plain for (lemma, _), share in thesaurus.lemmas(term).items()
        )
        if term in kept or not (term in forms or repeats or spelling in seen):
            seen.add(spelling)
            yield term
