"""Tells when an accent, a hyphen or a space makes a different word of the same letters."""

import re
from typing import TYPE_CHECKING

from lexrel.ready.lexicon.forms import words_of
from lexrel.ready.lexicon.language import FUNCTION_WORDS

if TYPE_CHECKING:
    from lexrel.ready.lexicon.thesaurus import Thesaurus

# These marks change a word: a dot in front (.net), or an apostrophe that is not possessive.
_TELLING_MARK = re.compile(r"^\.[a-z]|[a-z]['\u2019](?!s$)[a-z]")
# These accents change a word: one on a final e (rosé), or any in a word of up to four letters.
_TELLING_ACCENT = re.compile(r"[^eé]és?$|^(?=.*[^ -~]).{,4}$")
_PREFIXES = ("re", "un", "de")
# A word such as reopen means the same as re-open if its cosine with its stem reaches the first
# number, and it has fewer senses than the second.
_TRANSPARENT, _MANY_SENSES = 0.4, 6
# A word is not a compound of its halves if its cosine with both is below this (mango, "man go").
_UNRELATED = 0.22


def is_adjective(thesaurus: "Thesaurus", word: str) -> bool:
    own = thesaurus.meanings(word).synsets
    return bool(own) and thesaurus.senses.classes[max(own, key=own.__getitem__)] == "a"


def _is_borrowed_verb(thesaurus: "Thesaurus", word: str) -> bool:
    """Whether it is a verb like saute, which keeps its final e before -ing as it is sounded."""
    senses, entry = thesaurus.senses, thesaurus.senses.number(word)
    is_verb = entry is not None and any(senses.classes[s] == "v" for s in senses.of(entry))
    return is_verb and thesaurus.forms.inflect(word, "VBG") != f"{word.removesuffix('e')}ing"


def stands_alone(thesaurus: "Thesaurus", term: str) -> bool:
    """Whether the term means something else than its letters do without marks and spaces.

    That is so for re-cover, pâté and "black bird", and not for e-mail, naïve and "door mat".
    """
    words = words_of(term)
    solid = "".join(words)
    if term in (solid, "&") or not solid.isalpha() or not thesaurus.is_in_vocabulary(solid):
        return False
    senses = thesaurus.meanings(solid).synsets
    if solid in FUNCTION_WORDS or (senses and _TELLING_MARK.search(term)):
        return True
    if _TELLING_ACCENT.search(term):
        # WordNet drops accents, so a word with one sense is the accented word itself.
        return len(senses) > 1 and not _is_borrowed_verb(thesaurus, solid)
    if len(words) != 2 or not all(map(thesaurus.is_in_vocabulary, words)):
        return False
    first, second = words
    if senses and first in _PREFIXES and thesaurus.meanings(second).synsets:
        return len(senses) >= _MANY_SENSES or thesaurus.closeness(solid, second) < _TRANSPARENT
    if " " not in term:
        return False
    # A function word or an adjective forms a phrase with its own meaning, while two nouns mostly
    # mean the same as their compound.
    return not FUNCTION_WORDS.isdisjoint(words) or (
        bool(senses)
        and (
            is_adjective(thesaurus, first)
            or max(thesaurus.closeness(solid, word) for word in words) < _UNRELATED
        )
    )
