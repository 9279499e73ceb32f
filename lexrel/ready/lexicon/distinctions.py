"""Terms that look alike, yet name different things.

A network that reads pieces of words takes nearly equal letters for equal meanings. These rules
overrule it. They take terms in their own letter case.
"""

import operator
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, product

from lexrel.ready.lexicon.forms import words_of
from lexrel.ready.lexicon.homographs import stands_alone
from lexrel.ready.lexicon.meanings import USUAL_SENSE, overlap
from lexrel.ready.lexicon.suggestions import SURE_PLURAL, singulars
from lexrel.ready.lexicon.thesaurus import Thesaurus

# Beside a number, a word of at most this many letters is part of a code, as in 34dd or 2080 ti.
CODE_LETTERS = 3
ACRONYM_LETTERS = 4
_SHORTEST_COMPOUND_PART = 3
# A phrase with one of these may mean the same as a compound. "To" is absent: it gives a direction.
_PREPOSITIONS = ("by", "for", "of", "per")
# These are WordNet's hypernyms of the nouns by which things are packed or measured out.
_MEASURES = ("container", "indefinite quantity")
# The capital shows that 5G, 3M and 2H are not grams, metres and hours, and the b that 10 Gb are not
# gigabytes. The best known of these names are also typed in lower case.
_NOT_A_UNIT = re.compile(r"\b(?:\d+ ?(?:[GHM]|[KMGT]b)|[2-6]g|3m)\b")


def differing(
    left: list[str], right: list[str], *, same: Callable[[str, str], bool] = operator.eq
) -> tuple[str, str]:
    """Return two phrases without the words that both begin or end with."""
    for _ in range(2):
        while left and right and same(left[0], right[0]):
            left, right = left[1:], right[1:]
        left, right = left[::-1], right[::-1]
    return " ".join(left), " ".join(right)


def _is_acronym_for_inflection(thesaurus: Thesaurus, written: str, other: str) -> bool:
    """Whether `written` is an acronym that only looks like an inflection of `other`, as SAT does.

    A word in capitals that is surely the plural of a noun, such as CUPS, is not an acronym.
    """
    word = written.lower()
    if not (written.isupper() and word.isalpha() and len(word) <= ACRONYM_LETTERS):
        return False
    inflects = word == f"{other}s" or any(each.lemma == other for each in thesaurus.lemmas(word))
    return inflects and singulars(thesaurus, word).get(other, 0) < SURE_PLURAL


def _cuts(words: list[str]) -> set[int]:
    return set(accumulate(map(len, words[:-1])))


def _are_homographs(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether the same letters make two words, which an accent, a hyphen or a space tells apart."""
    marks = [re.sub("[a-z0-9]", "", term) for term in (left, right)]
    words = [words_of(term) for term in (left, right)]
    one, other = map(_cuts, words)
    if (marks[0] == marks[1] and one == other) or not thesaurus.share_a_base(left, right):
        return False
    if thesaurus.meanings(left).synsets and thesaurus.meanings(right).synsets:
        return not thesaurus.share_a_sense(left, right, USUAL_SENSE)
    if stands_alone(thesaurus, left) != stands_alone(thesaurus, right):
        return True
    # "super bowl" and "superb owl" are cut in different places.
    return bool(one - other and other - one) and all(
        map(thesaurus.is_in_vocabulary, words[0] + words[1])
    )


def _differ_in_a_suffix(thesaurus: Thesaurus, left: list[str], right: list[str]) -> bool:
    """Whether they differ only in a few letters after their last number, as 34d and 34dd do."""
    end = max((at + 1 for at, word in enumerate(left) if word[-1].isdigit()), default=0)
    if not end or left[:end] != right[:end]:
        return False
    parts = differing(left[end:], right[end:])
    one, other = (part.replace(" ", "") for part in parts)
    short = max(len(one), len(other)) <= CODE_LETTERS
    return short and one != other and not thesaurus.share_a_base(*parts)


def _without_for(words: list[str]) -> list[str]:
    """Read "food for dogs" as "dogs food"."""
    if "for" not in words[1:-1] or words.count("for") > 1:
        return words
    return words[words.index("for") + 1 :] + words[: words.index("for")]


def is_turned_round(thesaurus: Thesaurus, left: list[str], right: list[str]) -> bool:
    """Whether one phrase is the other with for, as "food for dogs" is "dog food"."""
    one, other = _without_for(left), _without_for(right)
    if len(left) == len(right) or len(one) != len(other):
        return False
    return all(map(thesaurus.share_a_base, one, other))


def _is_measure(thesaurus: Thesaurus, word: str) -> bool:
    """Whether the word may name a container or an amount of something, as glass and slice do."""
    return any(
        overlap(thesaurus.meanings(word).ancestors, thesaurus.meanings(m).synsets)
        for m in _MEASURES
    )


def _word_orders(thesaurus: Thesaurus, words: list[str]) -> Iterator[list[str]]:
    """Yield the words as they stand, and as in a compound: "trial by jury" as "jury trial".

    A remark in brackets is left out, since it could stand anywhere.
    """
    words = re.sub(r"\(.*?\)", "", " ".join(words)).split()
    bases = [min(thesaurus.bases(word), key=len) for word in words]
    yield list(dict.fromkeys(bases))
    for at, word in enumerate(words[1:-1], 1):
        # A glass of wine is no wine glass.
        if word in _PREPOSITIONS and not (word == "of" and _is_measure(thesaurus, words[at - 1])):
            yield list(dict.fromkeys(bases[at + 1 :] + bases[:at]))


def _are_reordered(thesaurus: Thesaurus, left: list[str], right: list[str]) -> bool:
    """Whether the words that two phrases share are in another order, however they are read."""
    return all(
        [word for word in one if word in other] != [word for word in other if word in one]
        for one, other in product(_word_orders(thesaurus, left), _word_orders(thesaurus, right))
    )


def _is_compound_of(thesaurus: Thesaurus, compound: str, word: str) -> bool:
    """Whether `compound` is `word` with another noun joined to its end, as a lampshade is.

    A word that the lexicon lacks, or lists as a synonym, may be the longer word clipped (lab).
    """
    senses = thesaurus.meanings(word).synsets
    if not (senses and compound.isalpha()) or overlap(senses, thesaurus.meanings(compound).synsets):
        return False
    rests = (
        whole.removeprefix(start)
        for whole in thesaurus.bases(compound)
        for start in thesaurus.bases(word)
        if whole.startswith(start) and len(start) >= _SHORTEST_COMPOUND_PART
    )
    return any(
        len(rest) >= _SHORTEST_COMPOUND_PART and "n" in thesaurus.meanings(rest).classes
        for rest in rests
    )


def amount_may_be_a_name(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether an amount may be part of a name, which then can't be written in another way.

    That is so for 5G, and for the unit of a phrase: a 24 hour clock is no "1 day clock". Only a
    metric prefix changes no name, as in "1.5 m cable" and "150 cm cable".
    """
    for term, other in (left, right), (right, left):
        if any(name.lower() not in other.lower() for name in _NOT_A_UNIT.findall(term)):
            return True
    one, other_one = thesaurus.amounts(left.lower()), thesaurus.amounts(right.lower())
    is_phrase = len(one.words) > 2 * len(one.units)
    return is_phrase and one.unprefixed_units != other_one.unprefixed_units


def told_apart(thesaurus: Thesaurus, left: str, right: str) -> bool:
    """Whether the way in which two terms are written shows that they are not synonyms."""

    def is_same_word(one: str, other: str) -> bool:
        plain = re.fullmatch("[A-Za-z][a-z]+ [A-Za-z][a-z]+", f"{one} {other}")
        return one.lower() == other.lower() or bool(
            plain and thesaurus.share_a_base(one.lower(), other.lower())
        )

    written = differing(left.split(), right.split(), same=is_same_word)
    lowered = [part.lower() for part in written]
    if any(map(partial(_is_acronym_for_inflection, thesaurus), written, lowered[::-1])):
        return True
    left, right = left.lower(), right.lower()
    one, other = thesaurus.amounts(left), thesaurus.amounts(right)
    if one.differ_from(other):
        return True
    if all(lowered) and _are_homographs(thesaurus, *lowered):
        return True
    if _differ_in_a_suffix(thesaurus, one.words, other.words):
        return True
    if overlap(thesaurus.meanings(left).synsets, thesaurus.meanings(right).synsets):
        return False
    parts = differing(one.words, other.words)
    return _are_reordered(thesaurus, one.words, other.words) or (
        all(parts)
        and not thesaurus.share_a_base(*parts)
        and any(_is_compound_of(thesaurus, *pair) for pair in (parts, parts[::-1]))
    )
