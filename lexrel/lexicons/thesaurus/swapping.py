"""Pairs that a search engine must not treat as one, whatever a model thinks of them."""

import re

from lexrel.lexicons.thesaurus.distinctions import (
    ACRONYM_LETTERS,
    CODE_LETTERS,
    differing,
    told_apart,
)
from lexrel.lexicons.thesaurus.forms import words_of
from lexrel.lexicons.thesaurus.language import FUNCTION_WORDS
from lexrel.lexicons.thesaurus.meanings import USUAL_SENSE
from lexrel.lexicons.thesaurus.thesaurus import Thesaurus

# An abbreviation with an s is its plural, as in dvds, if their word vectors have this cosine.
_PLURAL_CLOSENESS = 0.6


def _is_code(thesaurus: Thesaurus, text: str) -> bool:
    """Whether it is a few letters, or letters that are no word, which only a lexicon can equate."""
    return all(
        not thesaurus.is_word(word)
        or (len(word) <= ACRONYM_LETTERS and not thesaurus.is_ordinary(word))
        or len(word) == 1
        for word in text.split()
    )


def _holds_another_code(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether the terms may be two products or two quantities, so that a merge is not safe.

    Where a term has digits, or both differ in a code, the network's opinion is not enough: they
    must be written alike, or differ only in words that the lexicon lists as synonyms.
    """
    left, right = left.lower(), right.lower()
    parts = differing(thesaurus.amounts(left).words, thesaurus.amounts(right).words)
    has_digits = bool(re.search(r"\d", left + right))
    if not any(parts) or thesaurus.share_a_sense(left, right, USUAL_SENSE):
        return False
    if not all(parts):
        return has_digits
    short, long = sorted(parts, key=len)
    if has_digits and len(long) <= CODE_LETTERS:
        return short.replace(" ", "") != long.replace(" ", "")
    if thesaurus.share_a_base(*parts) or thesaurus.share_a_sense(*parts, USUAL_SENSE):
        return False
    if long == f"{short}s" and thesaurus.closeness(short, long) >= _PLURAL_CLOSENESS:
        return False
    return has_digits or all(_is_code(thesaurus, part) for part in parts)


def _is_spread_over(letters: str, text: str) -> bool:
    remaining = iter(text)
    return all(letter in remaining for letter in letters)


def _captures_a_word(thesaurus: Thesaurus, written: str, other: str) -> bool:
    """Whether `written` abbreviates `other`, and is an everyday word once its case is ignored.

    A search engine would then add "light-emitting diode" to "she led the team".
    """
    letters, words = written.lower(), words_of(other)
    if not thesaurus.is_ordinary(letters) or thesaurus.share_a_base(letters, other.lower()):
        return False
    initials = "".join(word[0] for word in words if word not in FUNCTION_WORDS)
    # Lab is only ever a laboratory, but sat is more than a Saturday.
    in_capitals = written.isupper() and not other.isupper()
    means_more = (
        not thesaurus.meanings(letters).classes <= thesaurus.meanings(other.lower()).classes
    )
    is_clipped = len(letters) <= ACRONYM_LETTERS and (in_capitals or means_more)
    spells_it = len(initials) > 1 and _is_spread_over(initials, letters)
    return (
        (is_clipped or spells_it)
        and letters[0] == words[0][0]
        and letters not in words
        and _is_spread_over(letters, "".join(words))
    )


def is_unsafe_to_swap(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """The terms come in their own letter case."""
    return (
        told_apart(thesaurus, left, right)
        or _holds_another_code(thesaurus, left, right)
        or _captures_a_word(thesaurus, left, right)
        or _captures_a_word(thesaurus, right, left)
    )
