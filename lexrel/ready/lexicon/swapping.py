"""Rules for the pairs that a search engine must not treat as one, whatever a model predicts.

All of them take terms in their own letter case.
"""

import re
from unicodedata import category

from lexrel.ready.lexicon import distinctions
from lexrel.ready.lexicon.distinctions import ACRONYM_LETTERS, CODE_LETTERS, differing_parts
from lexrel.ready.lexicon.forms import words_of
from lexrel.ready.lexicon.matching import differ_by_a_typo, initials_of, is_subsequence
from lexrel.ready.lexicon.meanings import MAIN_SENSE, overlap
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
        or (len(word) <= ACRONYM_LETTERS and not thesaurus.is_everyday_word(word))
        or len(word) == 1
        for word in text.split()
    )


def _differ_in_a_code(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether the terms may name two products or two quantities.

    Where a term has digits, or both differ in a code, the network's prediction is not enough: they
    must be written alike, or differ only in words that the lexicon lists as synonyms.
    """
    lowered, spelling = (left.lower(), right.lower()), thesaurus.forms.spelling
    if thesaurus.share_a_sense(*lowered):
        return False
    for term, other in (left, right), (right, left):
        if any(spelling(code) not in spelling(other) for code in PART_NUMBER.findall(term)):
            return True
    amounts, other_amounts = map(thesaurus.amounts, lowered)
    if amounts.equal(other_amounts):
        return False
    may_be_a_name = distinctions.amount_may_be_a_name(thesaurus, left, right)
    if may_be_a_name and not thesaurus.share_a_base(*lowered):
        return True
    parts = differing_parts(amounts.words, other_amounts.words)
    has_digits = bool(re.search(r"\d", left + right))
    if not all(parts):
        return has_digits and any(parts)
    if thesaurus.are_forms_or_synonyms(*parts):
        return False
    # Of two misspellings of one word, neither should be searched for in place of the other.
    both_misspelt = not any(all(map(thesaurus.passes_spell_check, p.split())) for p in parts)
    two_typos = both_misspelt and differ_by_a_typo(*parts)
    return has_digits or two_typos or all(_is_code(thesaurus, part) for part in parts)


def _is_short_form_and_word(thesaurus: Thesaurus, cased: str, other: str) -> bool:
    """Whether `cased` abbreviates `other`, and is also an everyday word once its case is ignored.

    A search engine would then add "light-emitting diode" to "she led the team".
    """
    word, full, full_words = cased.lower(), other.lower(), words_of(other)
    if not thesaurus.is_everyday_word(word) or thesaurus.share_a_base(word, full):
        return False
    is_short = len(word) <= ACRONYM_LETTERS
    abbreviates = word[0] == full_words[0][0] and is_subsequence(word, "".join(full_words))
    # A word that may be an inflection has two sets of senses, as aids has those of AIDS and of aid.
    is_plural = max(singulars(thesaurus, word).values(), default=0) >= SURE_PLURAL
    may_be_a_form = bool(thesaurus.lemmas(word)) and not is_plural
    if is_short and cased.isupper() and not other.isupper():
        return abbreviates or may_be_a_form
    initials = initials_of(full_words)
    is_acronym = len(initials) > 1 and is_subsequence(initials, word)
    # A clipping is safe unless it has other meanings: vet is mostly a veterinarian, but sat is
    # mostly not Saturday.
    is_ambiguous = may_be_a_form or not (
        thesaurus.meanings(word).classes <= thesaurus.meanings(full).classes
        or thesaurus.share_a_sense(word, full, MAIN_SENSE)
    )
    return abbreviates and word not in full_words and (is_acronym or (is_short and is_ambiguous))


def _differ_in_a_homograph(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether the terms differ in a word that a network takes for another, as lamé for lame."""
    left, right = left.lower(), right.lower()
    if thesaurus.are_forms_or_synonyms(left, right):
        return False
    words = set(left.split()) ^ set(right.split())
    return any(thesaurus.has_significant_marks(w) and not thesaurus.synsets(w) for w in words)


def _differ_in_confusable_words(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether the terms differ in two real words that are spelt nearly alike: affect, effect."""
    parts = differing_parts(words_of(left), words_of(right))
    are_confusable = all(map(thesaurus.passes_spell_check, parts)) and differ_by_a_typo(*parts)
    return are_confusable and not thesaurus.are_forms_or_synonyms(*parts)


def _is_derivation(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether one term is the other with a suffix that makes another word class (peeler, peel)."""
    stem, longer = sorted((left.lower(), right.lower()), key=len)
    # Before a suffix, a final e may be dropped, a final y become i, or a consonant be doubled.
    starts = {stem, stem.removesuffix("e"), re.sub("y$", "i", stem), stem + stem[-1]}
    suffixes = (longer.removeprefix(start) for start in starts if longer.startswith(start))
    is_derived = any(map(_CLASS_SUFFIX.fullmatch, suffixes))
    return is_derived and not thesaurus.are_forms_or_synonyms(stem, longer)


def differ_in_degree(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether two terms differ in an adjective that makes them two grades or kinds of a thing.

    A network calls warm and hot synonyms, but in a catalogue they name two grades. The same goes
    for two adjectives that WordNet does not even call similar, such as predictive and preventive.
    """
    terms, parts = (left.lower(), right.lower()), differing_parts(words_of(left), words_of(right))
    if not all(parts) or thesaurus.amounts(terms[0]).equal(thesaurus.amounts(terms[1])):
        return False
    adjectives = list(filter(thesaurus.is_adjective, parts))
    # Only a gradable adjective has a superlative.
    is_gradable = any(thesaurus.forms.inflect(word, "JJS") for word in adjectives)
    are_similar = overlap(*(thesaurus.meanings(part).cluster for part in parts))
    if not is_gradable and (len(adjectives) < 2 or are_similar):
        return False
    return not any(thesaurus.are_forms_or_synonyms(*pair) for pair in (terms, parts))


def is_unsafe_in_any_language(left: str, right: str) -> bool:
    """Whether two terms differ in a number or a short code, or only in the order of their words.

    A network overlooks such differences, as in "500 ml" and "500 l", or "Talla M" and "Talla XL".
    This rule needs no lexicon, so it serves the models that are not for English.
    """
    words = words_of(left), words_of(right)
    # Punctuation and symbols count as numbers here. The vowel marks of Hindi or Thai do not.
    numbers = [[word for word in each if category(word[0])[0] in "NPS"] for each in words]
    # Numerals such as the Chinese ones are letters to Unicode, so they are compared on their own.
    numerals = [[sign for sign in term if sign.isnumeric()] for term in (left, right)]
    parts = differing_parts(*words)
    are_short = all(part.isascii() and len(part) <= CODE_LETTERS for part in parts)
    return (
        numbers[0] != numbers[1]
        or (all(numerals) and numerals[0] != numerals[1])
        or (any(parts) and are_short and (all(parts) or bool(numbers[0])))
        or (words[0] != words[1] and sorted(words[0]) == sorted(words[1]))
    )


def is_unsafe_to_swap(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether any rule about English forbids a search engine to treat the two terms as one."""
    return (
        distinctions.are_distinct(thesaurus, left, right)
        or _differ_in_a_homograph(thesaurus, left, right)
        or _differ_in_confusable_words(thesaurus, left, right)
        or _is_derivation(thesaurus, left, right)
        or _differ_in_a_code(thesaurus, left, right)
        or _is_short_form_and_word(thesaurus, left, right)
        or _is_short_form_and_word(thesaurus, right, left)
    )
