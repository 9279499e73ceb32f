"""Whether terms look like English."""

from collections.abc import Callable, Iterable

from lexrel.lexicons.thesaurus.forms import words_of

# Shorter words are sizes and units as often as not.
_SHORTEST_WORD = 3


def foreign_word(terms: Iterable[str], is_known: Callable[[str], bool]) -> str | None:
    """A word in another script, or one of the unknown words if most words are unknown.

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
