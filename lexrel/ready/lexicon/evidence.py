"""Collects what the thesaurus says about a pair: a label by rule, or features for the layers."""

from collections.abc import Callable
from difflib import SequenceMatcher
from typing import NamedTuple

from lexrel.ready.lexicon import distinctions
from lexrel.ready.lexicon.matching import MISSPELLING
from lexrel.ready.lexicon.meanings import MAIN_SENSE, Meanings, overlap
from lexrel.ready.lexicon.sense_choice import sense_support
from lexrel.ready.lexicon.suggestions import SURE_PLURAL
from lexrel.ready.lexicon.thesaurus import Thesaurus
from lexrel.ready.lexicon.variants import LIKELY, SynonymLogOdds, find_variants

# Each kind of WordNet link between two terms, and the label that it is evidence for. Saved layers
# name their features after these keys. "opposite" is a direct antonym, "opposed" an indirect one.
LINKS = {
    "same_sense": "synonym",
    "alike": "synonym",
    "opposite": "antonym",
    "opposed": "antonym",
    "kind_of": "hypernym",
    "has_kind": "hyponym",
    "same_parent": "sibling",
    "same_family": "sibling",
    "part_of": "holonym",
    "has_part": "meronym",
}
# Synonyms whose letters are this similar are two spellings of one word, like adviser and advisor.
_SPELLING_VARIANT_RATIO = 0.83
# This is the probability that equal amounts are one thing, where one may be part of a name. It is
# too low for a merge, and high enough for the review.
_AMOUNT_IN_NAME_PROBABILITY = 0.4


class Evidence(NamedTuple):
    """What the lexicon knows about one pair. The defaults stand for knowing nothing."""

    # The strength of each of `LINKS`: how common the senses are that it joins, from 0 to 1.
    links: tuple[float, ...] = (0.0,) * len(LINKS)
    # The cosine of the terms' word vectors, or 0 if that is negative.
    cosine: float = 0.0
    # The cosine of their signed vectors, which is near 1 for synonyms and near -1 for antonyms.
    signed_cosine: float = 0.0
    # The strength with which one term is the other's direct hypernym, as a noun and as a verb.
    # WordNet lists many synonyms in that way, and more so among verbs.
    noun_parent: float = 0.0
    verb_parent: float = 0.0
    # How frequent the two terms are on average, from 0 to 1.
    familiarity: float = 0.0
    # Whether both terms have an entry, so that the lack of a link means something. If not, the
    # links join only the words in which two phrases differ.
    known: bool = False
    # Whether both terms have an entry, and they have no word class in common.
    other_class: bool = False
    # The label and its probability, if a rule decides the pair, as one does for mice and mouse.
    # The network is not asked about such a pair.
    settled: tuple[str, float] | None = None
    # Whether the spelling of the terms shows that they cannot name one thing.
    distinct: bool = False


def _direct_antonymy(one: Meanings, other: Meanings) -> float:
    """Return the strength with which WordNet lists the two words as each other's antonyms."""
    weights = (
        weight * synsets.get(synset, 0)
        for (antonym, synset), weight in one.opposites.items()
        for entry, _, synsets in other.analyses
        if entry == antonym
    )
    return max(weights, default=0.0)


def _direct_hypernymy(one: Meanings, other: Meanings) -> float:
    """Return the strength with which either noun is the direct hypernym of the other."""
    return max(overlap(one.noun_parents, other.synsets), overlap(other.noun_parents, one.synsets))


def _link_strengths(left: Meanings, right: Meanings) -> tuple[float, ...]:
    """Return the strengths of `LINKS`, followed by those of `noun_parent` and `verb_parent`."""
    same = overlap(left.synsets, right.synsets)
    hierarchical = (
        overlap(left.ancestors, right.synsets),
        overlap(right.ancestors, left.synsets),
        overlap(left.noun_parents, right.noun_parents),
        overlap(left.families, right.families),
        overlap(left.holonyms, right.synsets),
        overlap(right.holonyms, left.synsets),
        _direct_hypernymy(left, right),
        max(overlap(left.verb_parents, right.synsets), overlap(right.verb_parents, left.synsets)),
    )
    return (
        same,
        max(overlap(left.similar, right.synsets), overlap(right.similar, left.synsets)),
        _direct_antonymy(left, right),
        max(overlap(left.antonyms, right.cluster), overlap(right.antonyms, left.cluster)),
        # Such a link is ignored if the words are synonyms in a commoner sense.
        *(strength if strength > same else 0.0 for strength in hierarchical),
    )


def _are_spelt_alike(one: str, other: str) -> bool:
    ratio = SequenceMatcher(None, one, other).ratio()
    return one[0] == other[0] and ratio >= _SPELLING_VARIANT_RATIO


def _are_near_synonyms_uninflected(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether two words' own entries are synonyms or nearly so, whatever they may be forms of."""
    one, other = (
        Meanings(thesaurus.senses, [a for a in thesaurus.meanings(term).analyses if not a.tag])
        for term in (left, right)
    )
    same = overlap(one.synsets, other.synsets)
    return max(same, _direct_hypernymy(one, other)) >= MAIN_SENSE


def _form_probability(thesaurus: Thesaurus, left: str, right: str) -> float | None:
    """Return the probability that two terms are forms of one term, or None if no rule says so."""
    amounts, other_amounts = thesaurus.amounts(left), thesaurus.amounts(right)
    words = amounts.words, other_amounts.words
    if amounts.equal(other_amounts) or distinctions.is_paraphrase_with_for(thesaurus, *words):
        return 1.0
    one, other = thesaurus.base_forms(left), thesaurus.base_forms(right)
    if shared := one.keys() & other.keys():
        probability = max(one[base] * other[base] for base in shared)
        if probability < LIKELY and _are_near_synonyms_uninflected(thesaurus, left, right):
            return None
        return probability
    same = overlap(thesaurus.synsets(left), thesaurus.synsets(right))
    return 1.0 if same >= MAIN_SENSE and _are_spelt_alike(*sorted((left, right))) else None


def usual_likeness(thesaurus: Thesaurus, left: str, right: str) -> float:
    """Return a factor from 0 to 1 that is low if two terms are alike only in a rare sense.

    It is 1 if one of them has no entry, since nothing is known about its senses then.
    """
    if (probability := _form_probability(thesaurus, left, right)) is not None:
        # A doubtful form, as glasses is of glass, has a usual sense of its own.
        return 1.0 if probability >= SURE_PLURAL else probability
    one, other = thesaurus.synsets(left), thesaurus.synsets(right)
    if not (one and other):
        return 1.0
    return sense_support(thesaurus.closeness(left, right), overlap(one, other))


def variant_evidence(
    thesaurus: Thesaurus, left: str, right: str, log_odds: SynonymLogOdds
) -> Evidence | None:
    """Settle a pair of which one term is the other misspelt (a form), or shortened (a synonym)."""
    for variant in find_variants(thesaurus, sorted((left, right)), log_odds):
        if variant.probability >= LIKELY:
            label = "form" if variant.kind == MISSPELLING else "synonym"
            return Evidence(settled=(label, variant.probability))
    return None


def evidence(
    thesaurus: Thesaurus,
    left: str,
    right: str,
    word_class: str | None = None,
    signed_cosine: Callable[[str, str], float] | None = None,
) -> Evidence:
    """Look a pair up. Give the terms in their own letter case, which can mark an acronym."""
    distinct = distinctions.are_distinct(thesaurus, left, right)
    as_form = None if distinct else _form_probability(thesaurus, left.lower(), right.lower())
    if as_form is not None:
        if distinctions.amount_may_be_a_name(thesaurus, left, right):
            as_form = min(as_form, _AMOUNT_IN_NAME_PROBABILITY)
        return Evidence(settled=("form", as_form))
    left, right = left.lower(), right.lower()
    one, other = (thesaurus.meanings_in_class(term, word_class) for term in (left, right))
    amounts, other_amounts = thesaurus.amounts(left), thesaurus.amounts(right)
    # Two sizes of one thing are siblings, but small and large by themselves are antonyms.
    two_sizes = amounts.differ_from(other_amounts) and not _direct_antonymy(one, other)
    if two_sizes and thesaurus.share_a_base(amounts.template, other_amounts.template):
        return Evidence(settled=("sibling", 1.0))
    known = bool(one.synsets and other.synsets)
    other_class = known and not one.classes & other.classes
    # Phrases that WordNet lacks are looked up by the words in which they differ.
    words = [thesaurus.forms.respelt(term) for term in (left, right)]
    parts = distinctions.differing_parts(*words)
    if not known and max(map(len, words)) > 1 and all(parts):
        left, right = parts
        one, other = thesaurus.meanings(left), thesaurus.meanings(right)
    # The cosine is ignored for terms that share a word, since that alone makes them near.
    share_a_word = not set(left.split()).isdisjoint(right.split())
    *links, noun_parent, verb_parent = _link_strengths(one, other)
    return Evidence(
        links=tuple(links),
        cosine=0.0 if share_a_word else max(thesaurus.closeness(left, right), 0.0),
        signed_cosine=signed_cosine(left, right) if signed_cosine else 0.0,
        noun_parent=noun_parent,
        verb_parent=verb_parent,
        familiarity=(one.familiarity + other.familiarity) / 2,
        known=known,
        other_class=other_class,
        distinct=distinct,
    )
