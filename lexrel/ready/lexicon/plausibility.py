"""Whether a word that matches another by its letters also means it.

Letters match by accident: tv has the initials of "toy van", and Fila is the start of filament.
"""

from math import exp

from lexrel.ready.lexicon.matching import ABBREVIATION, ACRONYM
from lexrel.ready.lexicon.thesaurus import Thesaurus

# Unrelated terms have cosines up to this.
_UNRELATED = 0.2
# For an acronym, each unit of cosine above that adds this much to the network's log odds.
_COSINE_WEIGHT = 10
# A misspelling or an abbreviation is as likely as not at the first cosine. If it is capitalised
# like a name, that takes the second.
_EVEN, _EVEN_FOR_A_NAME = 0.3, 0.6
_STEEPNESS = 25


def _sigmoid(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))


def _cosine(thesaurus: Thesaurus, word: str, full: str) -> float | None:
    """Return how near the two are in meaning, or None if nothing is known of one of them."""
    # The vector of an unknown word is made from its parts, and so would only echo its letters.
    if not all(map(thesaurus.is_in_vocabulary, full.split())):
        return None
    if thesaurus.has_vector(word):
        return thesaurus.closeness(word, full)
    neighbours = thesaurus.senses.web_neighbours(word)
    return thesaurus.closeness(" ".join(neighbours), full) if neighbours else None


def plausibility(
    thesaurus: Thesaurus, kind: str, word: str, full: str, capitalised: bool, opinion: float
) -> float:
    """Return the probability that `word` stands for `full`, going by their meanings alone.

    `capitalised` says that only `word` was written with a capital. `opinion` is the network's log
    odds that the two are synonyms.
    """
    cosine = _cosine(thesaurus, word, full)
    if kind == ACRONYM:
        nearness = max((cosine or 0) - _UNRELATED, 0)
        return _sigmoid(opinion + _COSINE_WEIGHT * nearness)
    if cosine is not None:
        return _sigmoid(_STEEPNESS * (cosine - (_EVEN_FOR_A_NAME if capitalised else _EVEN)))
    # Letters that mean nothing known are a slip or a contraction, such as wrnty, unless they are
    # written as a name. But the mere start of a word can be any name.
    return float(not capitalised and not (kind == ABBREVIATION and full.startswith(word)))
