"""Reads the word lists of english.toml, and checks whether terms look like English."""

import tomllib
import unicodedata
from collections.abc import Callable, Iterable
from fractions import Fraction
from pathlib import Path

from lexrel.ready.lexicon.forms import words_of

# Decimals are read as fractions, so that conversions between units are exact.
ENGLISH = tomllib.loads(
    Path(__file__).with_name("english.toml").read_text(encoding="utf-8"), parse_float=Fraction
)
FUNCTION_WORDS: frozenset[str] = frozenset(ENGLISH["function_words"].split())
# Shorter words say nothing about the language, since they are often sizes and units.
_MIN_WORD_LENGTH = 3


def is_in_other_script(term: str) -> bool:
    """Whether most of the term's letters are not Latin ones."""
    names = [] if term.isascii() else [unicodedata.name(c, "") for c in term if c.isalpha()]
    return 2 * sum("LATIN" in name for name in names) < len(names)


def foreign_word(terms: Iterable[str], is_known: Callable[[str], bool]) -> str | None:
    """Return a word in another script, or else an unknown word if most of the words are unknown.

    A few unknown words prove nothing, since every catalogue has its brand names.
    """
    words = [word for term in terms for word in words_of(term) if word.isalpha()]
    for word in words:
        # `words_of` has removed accents. A unit may begin with one Greek letter, as µm does.
        allowed = 1 if word[0] in "μω" else 0
        if sum(not letter.isascii() for letter in word) > allowed:
            return word
    long = [word for word in words if len(word) >= _MIN_WORD_LENGTH]
    unknown = [word for word in long if not is_known(word)]
    return unknown[0] if 2 * len(unknown) > len(long) else None
