"""The groups of a list's terms that a search engine may treat as one, and the rules for them."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from lexrel.errors import LexrelError
from lexrel.pairs.formats.solr import Rule
from lexrel.pairs.formats.word_list import MAX_TERMS
from lexrel.progress import first_few, notify
from lexrel.uses.answers import Answerer
from lexrel.uses.corrections import is_synonym_label
from lexrel.uses.review import ReviewRow, other_label
from lexrel.uses.synonyms.analyser import has_stop_word, is_erased, is_function_word
from lexrel.uses.synonyms.existing import Existing
from lexrel.uses.synonyms.grouping import ordered
from lexrel.uses.synonyms.merging import Merger
from lexrel.uses.synonyms.rules import harmless_rules

_NO_RULE = "no rule, or only one way: it would cost other queries a hit"


class Synonyms(NamedTuple):
    # The groups that the existing rules do not have yet, misspellings included.
    groups: list[list[str]]
    # The same as rules, in which a misspelling leads only one way.
    rules: list[Rule]
    # The terms that got no rule for some of their synonyms, since it would have cost a hit.
    withheld: list[str]
    # Each merged pair, the least probable first, and then the near misses, the likeliest first.
    review: list[ReviewRow]


def _note(terms: Sequence[str], said: str) -> None:
    if terms:
        notify(f"note: {said}: {first_few(terms)}")


def _fit_for_rules(spelt: dict[str, str], keep_stop_words: bool, english: bool) -> dict[str, str]:
    """Drop the terms that would spoil a search engine's synonyms file, and name them in a note."""
    if not (keep_stop_words or english):
        notify("warning: lexrel knows only English stop words, so it leaves out no phrase for one")
        keep_stop_words = True
    erased = {term for term in spelt if is_erased(term) or (english and is_function_word(term))}
    stopped = {term for term in spelt if has_stop_word(term) and not keep_stop_words} - erased
    _note(
        [shown for term, shown in spelt.items() if term in erased],
        "left out, since a search engine would erase them or their signs, or take them for common "
        "words",
    )
    _note(
        [shown for term, shown in spelt.items() if term in stopped],
        "left out for their stop words",
    )
    return {term: spelt[term] for term in spelt if term not in erased and term not in stopped}


def _distinct_terms(answerer: Answerer, given: Iterable[str]) -> dict[str, str]:
    """Map each term, as the model reads it, to its first spelling in the list."""
    spelt: dict[str, str] = {}
    for term in given:
        spelt.setdefault(answerer.normalise(term), term)
        if len(spelt) > MAX_TERMS:
            raise LexrelError(f"there are more than {MAX_TERMS:,} terms, which is the limit")
    return spelt


def find_synonyms(
    answerer: Answerer,
    given: Iterable[str],
    least: float | None,
    keep_stop_words: bool = True,
    rules: Sequence[Rule] = (),
) -> Synonyms:
    """Group the terms whose probability of being synonyms is `least` or more.

    The terms of the existing `rules` join the list, and what those rules say is not repeated.
    """
    answerer.require_label("synonym", "synonyms")
    if least is None:
        least = answerer.judge.merge_probability
    if not 0 < least <= 1:
        raise LexrelError(f"the least probability must be above 0 and at most 1, not {least}")
    existing = Existing(rules)
    listed = _distinct_terms(answerer, chain(given, existing.terms))
    spelt = _fit_for_rules(listed, keep_stop_words, answerer.judge.thesaurus is not None)
    # The terms are sorted, so that the order of the list decides no tie.
    terms = sorted(spelt)
    labelled = answerer.corrected_pairs(terms).items()
    corrected = {ordered(*pair): is_synonym_label(label) for pair, label in labelled}
    if len(terms) < 2:
        return Synonyms([], [], [], [])
    answerer.warn_if_foreign(terms)
    merger = Merger(answerer, terms, listed, corrected, existing, least)
    groups = merger.groups()
    added, withheld = harmless_rules([group for _, group in groups], rules)
    lacking = set(map(frozenset, withheld))
    merged = (
        row._replace(note=_NO_RULE) if frozenset(row[:2]) in lacking else row
        for row in merger.merged_rows()
    )
    return Synonyms(
        [members for members, _ in groups],
        added,
        list(dict.fromkeys(term for term, _ in withheld)),
        [*merged, *merger.near_miss_rows(other_label(answerer.relations, "synonym"))],
    )
