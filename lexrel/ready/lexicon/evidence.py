"""What the thesaurus has to say about a pair."""

from collections.abc import Callable
from difflib import SequenceMatcher
from typing import NamedTuple

from lexrel.ready.lexicon.distinctions import (
    amount_may_be_a_name,
    differing,
    is_turned_round,
    told_apart,
)
from lexrel.ready.lexicon.matching import MISSPELLING
from lexrel.ready.lexicon.meanings import MAIN_SENSE, Meanings, overlap
from lexrel.ready.lexicon.sense_choice import support
from lexrel.ready.lexicon.suggestions import SURE_PLURAL
from lexrel.ready.lexicon.thesaurus import Thesaurus
from lexrel.ready.lexicon.variants import LIKELY, Opinions, find_variants

# Each kind of link, and the label that it speaks for.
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
_SAME_LETTERS = 0.83
# This is the probability that equal amounts are one thing, where one may be part of a name. It is
# too low for a merge, and high enough for the review.
_MAYBE_NAMED = 0.4


class Evidence(NamedTuple):
    # The strength of each of `LINKS`: how common the senses are that it joins, from 0 to 1.
    links: tuple[float, ...] = (0.0,) * len(LINKS)
    # The cosine of the terms' word vectors, or 0 if that is negative.
    cosine: float = 0.0
    # The cosine of their signed vectors, which is near 1 for synonyms and near -1 for antonyms.
    signed_cosine: float = 0.0
    # The strength of a link from a noun to its direct hypernym, as WordNet lists many synonyms.
    kin: float = 0.0
    # The same for verbs, whose hypernyms differ from them even less.
    verb_kin: float = 0.0
    familiarity: float = 0.0
    # Whether both terms have an entry, so that the lack of a link means something. If not, the
    # links join only the words in which two phrases differ.
    known: bool = False
    other_class: bool = False
    # The label and its probability, if the spelling alone decides, as it does for mice and mouse.
    settled: tuple[str, float] | None = None
    # Whether the way in which they are written shows that they cannot name one thing.
    distinct: bool = False


def _opposite(one: Meanings, other: Meanings) -> float:
    weights = (
        weight * synsets.get(synset, 0)
        for (wanted, synset), weight in one.opposites.items()
        for entry, _, synsets in other.readings
        if entry == wanted
    )
    return max(weights, default=0.0)


def _beyond(same: float, strength: float) -> float:
    """Drop a link of another kind between words that share a commoner sense, as synonyms."""
    return strength if strength > same else 0.0


def _links(left: Meanings, right: Meanings) -> tuple[float, ...]:
    same = overlap(left.synsets, right.synsets)
    others = (
        overlap(left.ancestors, right.synsets),
        overlap(right.ancestors, left.synsets),
        overlap(left.parents, right.parents),
        overlap(left.families, right.families),
        overlap(left.wholes, right.synsets),
        overlap(right.wholes, left.synsets),
    )
    return (
        same,
        max(overlap(left.alike, right.synsets), overlap(right.alike, left.synsets)),
        _opposite(left, right),
        max(overlap(left.opposed, right.cluster), overlap(right.opposed, left.cluster)),
        *(_beyond(same, strength) for strength in others),
    )


def _spelt_alike(one: str, other: str) -> bool:
    return one[0] == other[0] and SequenceMatcher(None, one, other).ratio() >= _SAME_LETTERS


def _are_kin_as_they_stand(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether two words' own entries are synonyms or nearly so, whatever they may inflect."""
    one, other = (
        Meanings(thesaurus.senses, [r for r in thesaurus.meanings(term).readings if not r.tag])
        for term in (left, right)
    )
    ways = (one.synsets, other.synsets), (one.parents, other.synsets), (one.synsets, other.parents)
    return max(overlap(*way) for way in ways) >= MAIN_SENSE


def _settled(thesaurus: Thesaurus, left: str, right: str) -> tuple[str, float] | None:
    amounts = thesaurus.amounts(left), thesaurus.amounts(right)
    if amounts[0].equal(amounts[1]) or is_turned_round(thesaurus, *(a.words for a in amounts)):
        return "form", 1.0
    one, other = thesaurus.bases(left), thesaurus.bases(right)
    if shared := one.keys() & other.keys():
        probability = max(one[base] * other[base] for base in shared)
        if probability < LIKELY and _are_kin_as_they_stand(thesaurus, left, right):
            return None
        return "form", probability
    same = overlap(thesaurus.meanings(left).synsets, thesaurus.meanings(right).synsets)
    return ("form", 1.0) if same >= MAIN_SENSE and _spelt_alike(*sorted((left, right))) else None


def usual_likeness(thesaurus: Thesaurus, left: str, right: str) -> float:
    """Return the `support` for the senses that two words share, or 1 if one has no entry."""
    one, other = thesaurus.meanings(left).synsets, thesaurus.meanings(right).synsets
    if settled := _settled(thesaurus, left, right):
        # A doubtful form, as glasses is of glass, has a usual sense of its own.
        return 1.0 if settled[1] >= SURE_PLURAL else settled[1]
    if not (one and other):
        return 1.0
    return support(thesaurus.closeness(left, right), overlap(one, other))


def as_variants(thesaurus: Thesaurus, left: str, right: str, opinions: Opinions) -> Evidence | None:
    """Settle a pair of which one term is the other misspelt (a form), or shortened (a synonym)."""
    for variant in find_variants(thesaurus, sorted((left, right)), opinions):
        if variant.probability >= LIKELY:
            label = "form" if variant.kind == MISSPELLING else "synonym"
            return Evidence(settled=(label, variant.probability))
    return None


def evidence(
    thesaurus: Thesaurus,
    left: str,
    right: str,
    word_class: str | None = None,
    agreement: Callable[[str, str], float] | None = None,
) -> Evidence:
    """Look a pair up. Give the terms in their own letter case, which can mark an acronym."""
    distinct = told_apart(thesaurus, left, right)
    if not distinct and (settled := _settled(thesaurus, left.lower(), right.lower())):
        most = _MAYBE_NAMED if amount_may_be_a_name(thesaurus, left, right) else 1.0
        return Evidence(settled=(settled[0], min(settled[1], most)))
    left, right = left.lower(), right.lower()
    one, other = (thesaurus.meanings_in_class(term, word_class) for term in (left, right))
    known = bool(one.synsets and other.synsets)
    words = [thesaurus.forms.respelt(term) for term in (left, right)]
    held, other_held = thesaurus.amounts(left), thesaurus.amounts(right)
    # Two sizes of one thing are siblings, but small and large by themselves are antonyms.
    two_sizes = held.differ_from(other_held) and not _opposite(one, other)
    if two_sizes and thesaurus.bases(held.frame).keys() & thesaurus.bases(other_held.frame).keys():
        return Evidence(settled=("sibling", 1.0))
    other_class = known and not one.classes & other.classes
    if not known and max(map(len, words)) > 1 and all(parts := differing(*words)):
        left, right = parts
        one, other = thesaurus.meanings(left), thesaurus.meanings(right)
    # The cosine is ignored for terms that share a word, since that alone makes them near.
    apart = set(left.split()).isdisjoint(right.split())
    same = overlap(one.synsets, other.synsets)
    return Evidence(
        links=_links(one, other),
        cosine=max(thesaurus.closeness(left, right), 0.0) if apart else 0.0,
        signed_cosine=agreement(left, right) if agreement else 0.0,
        kin=_beyond(
            same, max(overlap(one.parents, other.synsets), overlap(other.parents, one.synsets))
        ),
        verb_kin=_beyond(
            same,
            max(overlap(one.verb_parents, other.synsets), overlap(other.verb_parents, one.synsets)),
        ),
        familiarity=(one.familiarity + other.familiarity) / 2,
        known=known,
        other_class=other_class,
        distinct=distinct,
    )
