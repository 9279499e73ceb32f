"""Groups the terms of a list that a search engine may treat as one, and writes rules for them."""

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
from lexrel.uses.synonyms.existing import ExistingRules
from lexrel.uses.synonyms.grouping import ordered
from lexrel.uses.synonyms.merging import Merger
from lexrel.uses.synonyms.rules import harmless_rules

_WITHHELD_NOTE = "no rule, or only one way: it would cost other queries a hit"


class Synonyms(NamedTuple):
    """What `find_synonyms` found in a list."""

    # The groups that the existing rules do not have yet, misspellings included.
    groups: list[list[str]]
    # The same as rules, in which a misspelling leads only one way.
    rules: list[Rule]
    # The terms that got no rule for some of their synonyms, since that rule would have made another
    # query miss a document that it finds now.
    withheld: list[str]
    # Each merged pair, the least probable first, and then the near misses, the likeliest first.
    review: list[ReviewRow]


def _distinct_terms(answerer: Answerer, given: Iterable[str]) -> dict[str, str]:
    """Map each normalised term to its first spelling in the list."""
    spellings: dict[str, str] = {}
    for term in given:
        spellings.setdefault(answerer.normalise(term), term)
        if len(spellings) > MAX_TERMS:
            raise LexrelError(f"there are more than {MAX_TERMS:,} terms, which is the limit")
    return spellings


def _usable_terms(spellings: dict[str, str], keep_stop_words: bool, english: bool) -> set[str]:
    """Return the terms that would not spoil a synonyms file, and name the others in a note."""
    if not (keep_stop_words or english):
        notify("warning: lexrel knows only English stop words, so it leaves out no phrase for one")
    erased = {term for term in spellings if is_erased(term) or (english and is_function_word(term))}
    stopped = set(filter(has_stop_word, spellings)) if english and not keep_stop_words else set()
    if named := [spellings[term] for term in spellings if term in erased]:
        notify(
            "note: left out, since a search engine would erase them or their signs, or take them "
            f"for common words: {first_few(named)}"
        )
    if named := [spellings[term] for term in spellings if term in stopped and term not in erased]:
        notify(f"note: left out for their stop words: {first_few(named)}")
    return spellings.keys() - erased - stopped


def find_synonyms(
    answerer: Answerer,
    given: Iterable[str],
    min_probability: float | None,
    keep_stop_words: bool = True,
    rules: Sequence[Rule] = (),
) -> Synonyms:
    """Group the terms that are synonyms with `min_probability`, or else with the judge's default.

    The terms of the existing `rules` join the list, and what those rules say is not repeated.
    """
    answerer.require_label("synonym", "synonyms")
    threshold = answerer.judge.merge_probability if min_probability is None else min_probability
    if not 0 < threshold <= 1:
        raise LexrelError(f"the least probability must be above 0 and at most 1, not {threshold}")
    existing = ExistingRules(rules)
    spellings = _distinct_terms(answerer, chain(given, existing.terms))
    # The terms are sorted, so that the order of the list decides no tie.
    terms = sorted(_usable_terms(spellings, keep_stop_words, answerer.judge.thesaurus is not None))
    labelled = answerer.corrected_pairs(terms).items()
    corrected = {ordered(*pair): is_synonym_label(label) for pair, label in labelled}
    if len(terms) < 2:
        return Synonyms([], [], [], [])
    answerer.warn_if_foreign(terms)
    merger = Merger(answerer, terms, spellings, corrected, existing, threshold)
    groups = merger.new_groups()
    added, withheld = harmless_rules(groups, rules)
    without_rule = set(map(frozenset, withheld))
    review = [
        row._replace(note=_WITHHELD_NOTE) if frozenset(row[:2]) in without_rule else row
        for row in merger.merged_rows()
    ]
    review += merger.near_miss_rows(other_label(answerer.relations, "synonym"))
    withheld_terms = list(dict.fromkeys(term for term, _ in withheld))
    return Synonyms([group.members for group in groups], added, withheld_terms, review)
