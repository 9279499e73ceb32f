"""English function words, and checks of whether terms look like English."""

import unicodedata
from collections.abc import Callable, Iterable

from lexrel.ready.lexicon.forms import words_of

_FUNCTION_WORDS = (
    "a an the this that these those all any each every no some such "
    "i me my he him his she her it its we us our you your they them their who whom what which "
    "am is are was were be been do does did has have had may shall would could should "
    "as at by for from in into of off on onto out over to up with "
    "and but if nor or so than then there here now not oh"
)
# WordNet lacks these words, or has them only as abbreviations and in rare senses.
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
# Shorter words say nothing about the language, since they are often sizes and units.
_SHORTEST_WORD = 3


def is_in_other_script(term: str) -> bool:
    """Whether most of the term's letters are not Latin ones."""
    names = [] if term.isascii() else [unicodedata.name(c, "") for c in term if c.isalpha()]
    return 2 * sum("LATIN" in name for name in names) < len(names)


def foreign_word(terms: Iterable[str], is_known: Callable[[str], bool]) -> str | None:
    """Return a word in another script, or else an unknown word if most of the words are unknown.

    A few unknown words say nothing: every catalogue has its brands.
    """
    words = [word for term in terms for word in words_of(term) if word.isalpha()]
    for word in words:
        # Accents are gone by now. A lone Greek letter is a unit, as in µm.
        if sum(not letter.isascii() for letter in word) > (word[0] in "μω"):
            return word
    long = [word for word in words if len(word) >= _SHORTEST_WORD]
    unknown = [word for word in long if not is_known(word)]
    return unknown[0] if 2 * len(unknown) > len(long) else None
