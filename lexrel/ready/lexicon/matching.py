"""Whether a word could be another word misspelt, or a word or a phrase shortened.

The three functions that end in `_chance` go by letters. Each returns None if the letters do not
match, and otherwise the chance that any term with the right first letter would match as well.
Letters do match by accident: tv has the initials of "toy van", and Fila is the start of filament.
So `plausibility` checks the meanings too.
"""

import re
from math import exp

from rapidfuzz.distance import OSA, Prefix

from lexrel.ready.lexicon.language import FUNCTION_WORDS
from lexrel.ready.lexicon.thesaurus import Thesaurus

MISSPELLING, ACRONYM, ABBREVIATION = "misspelling", "acronym", "abbreviation"
# From this many letters on, a misspelling may be two edits from its word.
_TWO_EDITS_LENGTH = 8
# A long word that sounds like its misspelling may be this many edits from it.
MOST_EDITS = 3
# An acronym or an abbreviation has at most this many letters.
LONGEST_SHORT_FORM = 6
# A word plus one of these endings is a word of its own, as a sanitiser is beside sanitise.
_DERIVING_SUFFIX = re.compile("[rdy]|[a-z]{2,}")
# Unrelated terms have cosines up to the first number. For an acronym, each unit of cosine above
# that adds the second number to the network's log odds.
_UNRELATED_COSINE, _COSINE_WEIGHT = 0.2, 10
# The probability of a misspelling or an abbreviation is a sigmoid of its cosine, with this midpoint
# and slope. A word that is capitalised like a name has a higher midpoint.
_MIDPOINT, _MIDPOINT_FOR_A_NAME, _SLOPE = 0.3, 0.6, 25


def is_subsequence(letters: str, text: str) -> bool:
    """Whether the text has all the letters in this order, with any others in between."""
    remaining = iter(text)
    return all(letter in remaining for letter in letters)


def initials_of(words: list[str]) -> str:
    """Return the first letters of the words, without those of function words."""
    return "".join(word[0] for word in words if word not in FUNCTION_WORDS)


def _max_typo_edits(one: str, other: str) -> int:
    return 2 if max(len(one), len(other)) >= _TWO_EDITS_LENGTH else 1


def differ_by_a_typo(one: str, other: str) -> bool:
    """Whether two words are one edit apart, or two if they are long. A swap is one edit."""
    return OSA.distance(one, other) <= _max_typo_edits(one, other)


def _phonetic_key(word: str) -> str:
    """Return a key that is equal for words that differ in double letters, vowels or a silent e."""
    return re.sub(r"(.)\1+", r"\1", re.sub("[aeiouy]", "a", word.removesuffix("e")))


def misspelling_chance(word: str, full: str) -> float | None:
    """Match a word that is a typo away from `full`. One edit is free if the two sound alike."""
    edits = OSA.distance(word, full)
    free_edits = 1 if edits > 1 and _phonetic_key(word) == _phonetic_key(full) else 0
    is_derived = word.startswith(full) and _DERIVING_SUFFIX.fullmatch(word, len(full))
    if is_derived or edits > _max_typo_edits(word, full) + free_edits:
        return None
    # Each letter that agrees makes an accident about eight times rarer.
    return 8 ** (1.5 * edits - free_edits - len(word))


def acronym_chance(word: str, full: list[str]) -> float | None:
    """Match the initials of a phrase, with or without those of its function words."""
    initials = initials_of(full)
    if word in (initials, "".join(each[0] for each in full)):
        return 12.0 ** (1 - len(word))
    # One more letter may come from inside a word, as the v of hpv (human papillomavirus) does.
    if len(word) - 1 == len(initials) > 1 and is_subsequence(initials, word):
        return 12.0 ** (1 - len(initials)) / 3 if is_subsequence(word, "".join(full)) else None
    return None


def abbreviation_chance(word: str, full: str) -> float | None:
    """Match a word's start (approx), or a start and some later consonants (govt, bldg)."""
    rest = word[Prefix.similarity(word, full) :]
    if len(full) < len(word) + 2 or re.search("[aeiou]", rest) or not is_subsequence(word, full):
        return None
    if not rest:
        return 8.0 ** (1 - len(word))
    return 4.0 ** (1 - len(word)) / (6 if word[-1] == full[-1] else 1)


def _sigmoid(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))


def _cosine(thesaurus: Thesaurus, word: str, full: str) -> float | None:
    """Return how near the two are in meaning, or None if nothing is known about one of them."""
    # The vector of an unknown word is made from its parts, and so would only echo its letters.
    if not all(map(thesaurus.is_in_vocabulary, full.split())):
        return None
    if thesaurus.has_vector(word):
        return thesaurus.closeness(word, full)
    neighbours = thesaurus.senses.web_neighbours(word)
    return thesaurus.closeness(" ".join(neighbours), full) if neighbours else None


def plausibility(
    thesaurus: Thesaurus, kind: str, word: str, full: str, is_name: bool, log_odds: float
) -> float:
    """Return the probability that `word` stands for `full`, going by their meanings alone.

    `is_name` says that only `word` was written with a capital. `log_odds` is the network's output
    for the two being synonyms, which counts only for an acronym.
    """
    cosine = _cosine(thesaurus, word, full)
    if kind == ACRONYM:
        return _sigmoid(log_odds + _COSINE_WEIGHT * max((cosine or 0) - _UNRELATED_COSINE, 0))
    if cosine is not None:
        return _sigmoid(_SLOPE * (cosine - (_MIDPOINT_FOR_A_NAME if is_name else _MIDPOINT)))
    # An unknown word such as wrnty is taken for a typo or a contraction, unless it is written as a
    # name. But if it is merely the start of the full word, it could be any brand.
    return float(not is_name and not (kind == ABBREVIATION and full.startswith(word)))
