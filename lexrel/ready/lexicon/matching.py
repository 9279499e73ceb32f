"""Whether a word's letters could be another word misspelt, or a word or a phrase shortened.

Each test gives None, or the chance that any word or phrase with the right first letter would
match as well by accident.
"""

import re

from rapidfuzz.distance import OSA, Prefix

from lexrel.ready.lexicon.language import FUNCTION_WORDS

MISSPELLING, ACRONYM, ABBREVIATION = "misspelling", "acronym", "abbreviation"
# From this many letters on, a misspelling may be two edits from its word.
_TWO_EDITS = 8
# A long word that sounds like its misspelling may be this many edits from it.
MOST_EDITS = 3
# An acronym or an abbreviation has at most this many letters.
LONGEST_SHORT_FORM = 6
# A word plus one of these endings is a word of its own, as a sanitiser is beside sanitise.
_DERIVED = re.compile("[rdy]|[a-z]{2,}")


def is_spread_over(letters: str, text: str) -> bool:
    remaining = iter(text)
    return all(letter in remaining for letter in letters)


def typo_edits(one: str, other: str) -> int:
    """Return by how many edits a slip can part two words of these lengths. A swap is one edit."""
    return 1 + (max(len(one), len(other)) >= _TWO_EDITS)


def _sound(word: str) -> str:
    """Return a key that is equal for words that differ in double letters, vowels or a silent e."""
    return re.sub(r"(.)\1+", r"\1", re.sub("[aeiouy]", "a", word.removesuffix("e")))


def misspelling_chance(word: str, full: str) -> float | None:
    edits = OSA.distance(word, full)
    sounds_alike = edits > 1 and _sound(word) == _sound(full)
    derived = word.startswith(full) and _DERIVED.fullmatch(word, len(full))
    if derived or edits > typo_edits(word, full) + sounds_alike:
        return None
    # Each letter that agrees makes an accident about eight times rarer.
    return 8 ** (1.5 * edits - sounds_alike - len(word))


def acronym_chance(word: str, full: list[str]) -> float | None:
    initials = "".join(each[0] for each in full if each not in FUNCTION_WORDS)
    if word in (initials, "".join(each[0] for each in full)):
        return 12.0 ** (1 - len(word))
    # One more letter may come from inside a word, as the v of hpv does.
    if len(word) - 1 == len(initials) > 1 and is_spread_over(initials, word):
        return 12.0 ** (1 - len(initials)) / 3 if is_spread_over(word, "".join(full)) else None
    return None


def abbreviation_chance(word: str, full: str) -> float | None:
    """Match a word's start (approx), or a start and some later consonants (govt, bldg)."""
    rest = word[Prefix.similarity(word, full) :]
    if len(full) < len(word) + 2 or re.search("[aeiou]", rest) or not is_spread_over(word, full):
        return None
    if not rest:
        return 8.0 ** (1 - len(word))
    return 4.0 ** (1 - len(word)) / (6 if word[-1] == full[-1] else 1)
