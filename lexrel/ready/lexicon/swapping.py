"""Pairs that a search engine must not treat as one, whatever a model thinks of them."""

import re
from unicodedata import category

from rapidfuzz.distance import OSA

from lexrel.ready.lexicon.distinctions import (
    ACRONYM_LETTERS,
    CODE_LETTERS,
    amount_may_be_a_name,
    differing,
    told_apart,
)
from lexrel.ready.lexicon.forms import words_of
from lexrel.ready.lexicon.homographs import is_adjective, stands_alone
from lexrel.ready.lexicon.language import FUNCTION_WORDS
from lexrel.ready.lexicon.matching import is_spread_over, typo_edits
from lexrel.ready.lexicon.meanings import MAIN_SENSE, USUAL_SENSE, overlap
from lexrel.ready.lexicon.suggestions import SURE_PLURAL, singulars
from lexrel.ready.lexicon.thesaurus import Thesaurus

# A part number has letters that run into digits, or three parts in capitals (SHIRT-RED-M).
PART_NUMBER = re.compile(r"\S*[A-Za-z]-?\d\S*|(?:\b[A-Z]+-){2,}[A-Z]+\b")
# These suffixes make a word of another class, such as a noun of a verb or an adjective of a noun.
_CLASS_SUFFIX = re.compile("(?:[eo]r|ment|ness|i[sz]e)s?|[ai]ble|ful|less|ly")


def _is_code(thesaurus: Thesaurus, text: str) -> bool:
    """Whether the text is only abbreviations and non-words, which a network cannot judge."""
    return all(
        not thesaurus.is_in_vocabulary(word)
        or (len(word) <= ACRONYM_LETTERS and not thesaurus.is_ordinary(word))
        or len(word) == 1
        for word in text.split()
    )


def _holds_another_code(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether the terms may be two products or two quantities, so that a merge is not safe.

    Where a term has digits, or both differ in a code, the network's opinion is not enough: they
    must be written alike, or differ only in words that the lexicon lists as synonyms.
    """
    lowered = left.lower(), right.lower()
    if thesaurus.share_a_sense(*lowered, USUAL_SENSE):
        return False
    spelling = thesaurus.forms.spelling
    for term, other in (left, right), (right, left):
        if any(spelling(code) not in spelling(other) for code in PART_NUMBER.findall(term)):
            return True
    amounts, other_amounts = map(thesaurus.amounts, lowered)
    if amounts.equal(other_amounts):
        return False
    if amount_may_be_a_name(thesaurus, left, right) and not thesaurus.share_a_base(*lowered):
        return True
    parts = differing(amounts.words, other_amounts.words)
    has_digits = bool(re.search(r"\d", left + right))
    if not all(parts):
        return has_digits and any(parts)
    if thesaurus.share_a_base(*parts) or thesaurus.share_a_sense(*parts, USUAL_SENSE):
        return False
    both_misspelt = not any(all(map(thesaurus.is_spelt_right, part.split())) for part in parts)
    # Two slips of one word say nothing about how it is spelt, so neither may lead to the other.
    two_slips = both_misspelt and OSA.distance(*parts) <= typo_edits(*parts)
    return has_digits or two_slips or all(_is_code(thesaurus, part) for part in parts)


def _captures_a_word(thesaurus: Thesaurus, written: str, other: str) -> bool:
    """Whether `written` abbreviates `other`, and is an everyday word once its case is ignored.

    A search engine would then add "light-emitting diode" to "she led the team".
    """
    letters, full, words = written.lower(), other.lower(), words_of(other)
    if not thesaurus.is_ordinary(letters) or thesaurus.share_a_base(letters, full):
        return False
    short = len(letters) <= ACRONYM_LETTERS
    abbreviates = letters[0] == words[0][0] and is_spread_over(letters, "".join(words))
    # Such a word has two sets of senses, as aids has those of AIDS and those of aid.
    is_plural = max(singulars(thesaurus, letters).values(), default=0) >= SURE_PLURAL
    also_inflects = bool(thesaurus.lemmas(letters)) and not is_plural
    if short and written.isupper() and not other.isupper():
        return abbreviates or also_inflects
    initials = "".join(word[0] for word in words if word not in FUNCTION_WORDS)
    spells_it = len(initials) > 1 and is_spread_over(initials, letters)
    # A vet is mostly a veterinarian, but sat is more than a Saturday.
    means_more = also_inflects or not (
        thesaurus.meanings(letters).classes <= thesaurus.meanings(full).classes
        or thesaurus.share_a_sense(letters, full, MAIN_SENSE)
    )
    return abbreviates and letters not in words and (spells_it or (short and means_more))


def _is_misread(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether they differ in a word that a network takes for its homograph, as lamé for lame."""
    lowered = left.lower(), right.lower()
    if thesaurus.share_a_base(*lowered) or thesaurus.share_a_sense(*lowered, USUAL_SENSE):
        return False
    words = set(lowered[0].split()) ^ set(lowered[1].split())
    return any(stands_alone(thesaurus, w) and not thesaurus.meanings(w).synsets for w in words)


def _only_look_alike(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether they differ in two real words that a network confuses, as affect and effect."""
    parts = differing(words_of(left), words_of(right))
    if not all(map(thesaurus.is_spelt_right, parts)) or OSA.distance(*parts) > typo_edits(*parts):
        return False
    return not (thesaurus.share_a_base(*parts) or thesaurus.share_a_sense(*parts, USUAL_SENSE))


def _is_derived(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether one term is the other with a suffix that makes another word class (peeler, peel)."""
    stem, longer = sorted((left.lower(), right.lower()), key=len)
    # Before a suffix, a final e may be dropped, a final y become i, or a consonant be doubled.
    starts = {stem, stem.removesuffix("e"), re.sub("y$", "i", stem), stem + stem[-1]}
    ends = (longer.removeprefix(start) for start in starts if longer.startswith(start))
    return any(map(_CLASS_SUFFIX.fullmatch, ends)) and not (
        thesaurus.share_a_base(stem, longer) or thesaurus.share_a_sense(stem, longer, USUAL_SENSE)
    )


def differ_in_degree(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether two terms differ in a quality that makes them two grades or two kinds of a thing.

    A network calls warm and hot synonyms, but in a catalogue they name two grades. So it is with
    two adjectives that WordNet does not even call similar, such as predictive and preventive.
    """
    terms, parts = (left.lower(), right.lower()), differing(words_of(left), words_of(right))
    if not all(parts):
        return False
    adjectives = [part for part in parts if is_adjective(thesaurus, part)]
    # Only a gradable adjective has a superlative.
    gradable = any(thesaurus.forms.inflect(word, "JJS") for word in adjectives)
    similar = overlap(*(thesaurus.meanings(part).cluster for part in parts))
    if not gradable and (len(adjectives) < 2 or similar):
        return False
    return not thesaurus.amounts(terms[0]).equal(thesaurus.amounts(terms[1])) and not any(
        thesaurus.share_a_base(*pair) or thesaurus.share_a_sense(*pair, USUAL_SENSE)
        for pair in (terms, parts)
    )


def is_unsafe_in_any_language(left: str, right: str) -> bool:
    """Whether two terms differ in a number or a short code, or only in the order of their words.

    A network overlooks all three. They make "500 ml" and "500 l", or "Talla M" and "Talla XL".
    """
    words = words_of(left), words_of(right)
    # Signs count as numbers here. The vowel marks of Hindi or Thai do not.
    numbers = [[word for word in each if category(word[0])[0] in "NPS"] for each in words]
    numerals = [[sign for sign in term if sign.isnumeric()] for term in (left, right)]
    parts = differing(*words)
    short = all(part.isascii() and len(part) <= CODE_LETTERS for part in parts)
    return (
        numbers[0] != numbers[1]
        or (all(numerals) and numerals[0] != numerals[1])
        or (any(parts) and short and (all(parts) or bool(numbers[0])))
        or (words[0] != words[1] and sorted(words[0]) == sorted(words[1]))
    )


def is_unsafe_to_swap(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether a rule keeps two terms apart. Give them in their own letter case."""
    return (
        told_apart(thesaurus, left, right)
        or _is_misread(thesaurus, left, right)
        or _only_look_alike(thesaurus, left, right)
        or _is_derived(thesaurus, left, right)
        or _holds_another_code(thesaurus, left, right)
        or _captures_a_word(thesaurus, left, right)
        or _captures_a_word(thesaurus, right, left)
    )
