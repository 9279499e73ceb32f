"""Rules that find terms which look alike, yet name different things.

A network that reads subword tokens takes nearly equal letters for equal meanings. These rules
overrule it.
"""

import operator
import re
from collections.abc import Callable, Iterator
from itertools import accumulate, product

from lexrel.ready.lexicon.forms import words_of
from lexrel.ready.lexicon.meanings import overlap
from lexrel.ready.lexicon.suggestions import SURE_PLURAL, singulars
from lexrel.ready.lexicon.thesaurus import Thesaurus

# Beside a number, a word of at most this many letters is part of a code, as in 34dd or 2080 ti.
CODE_LETTERS = 3
# A word in capitals of at most this many letters is taken for an acronym.
ACRONYM_LETTERS = 4
_MIN_COMPOUND_PART = 3
# A phrase with one of these may mean the same as a compound. "To" is absent: it gives a direction.
_PREPOSITIONS = ("by", "for", "of", "per")
# These are WordNet's hypernyms of the nouns by which things are packed or measured out.
_MEASURES = ("container", "indefinite quantity")
# The capital shows that 5G, 3M and 2H are not grams, metres and hours, and the b that 10 Gb are not
# gigabytes. The best known of these names are also typed in lower case.
_NOT_A_UNIT = re.compile(r"\b(?:\d+ ?(?:[GHM]|[KMGT]b)|[2-6]g|3m)\b")
# Such a word is no acronym and no code, so it may be compared by its base form.
_NORMAL_WORD = re.compile("[A-Za-z][a-z]+")


def differing_parts(
    left: list[str], right: list[str], *, same: Callable[[str, str], bool] = operator.eq
) -> tuple[str, str]:
    """Return two phrases without the words that both begin or end with."""
    for _ in range(2):
        while left and right and same(left[0], right[0]):
            left, right = left[1:], right[1:]
        # The second round strips the other end, and then restores the order.
        left, right = left[::-1], right[::-1]
    return " ".join(left), " ".join(right)


def _is_acronym_like_a_form(thesaurus: Thesaurus, cased: str, other: str) -> bool:
    """Whether `cased` is an acronym that only looks like a form of `other`, as SAT does of sit.

    A word in capitals that is surely the plural of a noun, such as CUPS, is not an acronym.
    """
    word, other = cased.lower(), other.lower()
    if not (cased.isupper() and word.isalpha() and len(word) <= ACRONYM_LETTERS):
        return False
    inflects = word == f"{other}s" or any(each.lemma == other for each in thesaurus.lemmas(word))
    return inflects and singulars(thesaurus, word).get(other, 0) < SURE_PLURAL


def _are_homographs(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether the same letters make two words, which an accent, a hyphen or a space tells apart."""
    if not thesaurus.share_a_base(left, right):
        return False
    marks = [re.sub("[a-z0-9]", "", term) for term in (left, right)]
    words = [words_of(term) for term in (left, right)]
    breaks, other_breaks = (set(accumulate(map(len, each[:-1]))) for each in words)
    if marks[0] == marks[1] and breaks == other_breaks:
        return False
    if thesaurus.synsets(left) and thesaurus.synsets(right):
        return not thesaurus.share_a_sense(left, right)
    if thesaurus.has_significant_marks(left) != thesaurus.has_significant_marks(right):
        return True
    # Each of "super bowl" and "superb owl" has a break between words that the other lacks.
    is_split_otherwise = bool(breaks - other_breaks and other_breaks - breaks)
    return is_split_otherwise and all(map(thesaurus.is_in_vocabulary, words[0] + words[1]))


def _differ_in_a_suffix(thesaurus: Thesaurus, left: list[str], right: list[str]) -> bool:
    """Whether two terms differ only in a few letters after their last number, as 34d and 34dd."""
    end = max((at + 1 for at, word in enumerate(left) if word[-1].isdigit()), default=0)
    if not end or left[:end] != right[:end]:
        return False
    parts = differing_parts(left[end:], right[end:])
    one, other = (part.replace(" ", "") for part in parts)
    is_short = max(len(one), len(other)) <= CODE_LETTERS
    return is_short and one != other and not thesaurus.share_a_base(*parts)


def _without_for(words: list[str]) -> list[str]:
    """Rewrite "food for dogs" as "dogs food"."""
    if "for" not in words[1:-1] or words.count("for") > 1:
        return words
    return words[words.index("for") + 1 :] + words[: words.index("for")]


def is_paraphrase_with_for(thesaurus: Thesaurus, left: list[str], right: list[str]) -> bool:
    """Whether one phrase rewords the other with for, as "food for dogs" does "dog food"."""
    one, other = _without_for(left), _without_for(right)
    if len(left) == len(right) or len(one) != len(other):
        return False
    return all(map(thesaurus.share_a_base, one, other))


def _is_measure(thesaurus: Thesaurus, word: str) -> bool:
    """Whether the word may name a container or an amount of something, as glass and slice do."""
    return any(overlap(thesaurus.meanings(word).ancestors, thesaurus.synsets(m)) for m in _MEASURES)


def _word_orders(thesaurus: Thesaurus, words: list[str]) -> Iterator[list[str]]:
    """Yield a phrase's base forms in their order, and as a compound: "trial by jury", "jury trial".

    A remark in brackets is left out, since it could stand anywhere.
    """
    words = re.sub(r"\(.*?\)", "", " ".join(words)).split()
    bases = [min(thesaurus.base_forms(word), key=len) for word in words]
    yield list(dict.fromkeys(bases))
    for at, word in enumerate(words[1:-1], 1):
        # After a measure, "of" makes no compound: a glass of wine is not a wine glass.
        if word in _PREPOSITIONS and not (word == "of" and _is_measure(thesaurus, words[at - 1])):
            yield list(dict.fromkeys(bases[at + 1 :] + bases[:at]))


def _are_reordered(thesaurus: Thesaurus, left: list[str], right: list[str]) -> bool:
    """Whether two phrases have their shared words in another order, as "dog house", "house dog"."""
    return all(
        [word for word in one if word in other] != [word for word in other if word in one]
        for one, other in product(_word_orders(thesaurus, left), _word_orders(thesaurus, right))
    )


def _is_compound_of(thesaurus: Thesaurus, compound: str, word: str) -> bool:
    """Whether `compound` is `word` with another noun joined to its end, as lampshade is of lamp.

    A word that the lexicon lacks, or lists as a synonym, may instead be a clipping such as lab.
    """
    synsets = thesaurus.synsets(word)
    if not (synsets and compound.isalpha()) or overlap(synsets, thesaurus.synsets(compound)):
        return False
    return any(
        _MIN_COMPOUND_PART <= len(start) <= len(whole) - _MIN_COMPOUND_PART
        and "n" in thesaurus.meanings(whole.removeprefix(start)).classes
        for whole, start in product(thesaurus.base_forms(compound), thesaurus.base_forms(word))
        if whole.startswith(start)
    )


def amount_may_be_a_name(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether an amount may be part of a name, and so must not be converted. Letter case counts.

    That is so for 5G, and for the unit of a phrase: a "24 hour clock" is not a "1 day clock". A
    change of the metric prefix alone is safe, as in "1.5 m cable" and "150 cm cable".
    """
    for term, other in (left, right), (right, left):
        if any(name.lower() not in other.lower() for name in _NOT_A_UNIT.findall(term)):
            return True
    amounts, other_amounts = thesaurus.amounts(left.lower()), thesaurus.amounts(right.lower())
    is_phrase = len(amounts.words) > 2 * len(amounts.units)
    return is_phrase and amounts.unprefixed_units != other_amounts.unprefixed_units


def are_distinct(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether the spelling of two terms shows that they are not synonyms. Letter case counts."""

    def is_same_word(*words: str) -> bool:
        one, other = map(str.lower, words)
        are_normal = all(map(_NORMAL_WORD.fullmatch, words))
        return one == other or (are_normal and thesaurus.share_a_base(one, other))

    cased = differing_parts(left.split(), right.split(), same=is_same_word)
    left, right = left.lower(), right.lower()
    one, other = thesaurus.amounts(left), thesaurus.amounts(right)
    if (
        any(_is_acronym_like_a_form(thesaurus, *pair) for pair in (cased, cased[::-1]))
        or one.differ_from(other)
        or (all(cased) and _are_homographs(thesaurus, *map(str.lower, cased)))
        or _differ_in_a_suffix(thesaurus, one.words, other.words)
    ):
        return True
    # The remaining rules are only guesses, so a synset in common overrules them.
    if overlap(thesaurus.synsets(left), thesaurus.synsets(right)):
        return False
    parts = differing_parts(one.words, other.words)
    return _are_reordered(thesaurus, one.words, other.words) or (
        all(parts)
        and not thesaurus.share_a_base(*parts)
        and any(_is_compound_of(thesaurus, *pair) for pair in (parts, parts[::-1]))
    )
