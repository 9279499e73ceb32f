"""The interface to a store of word vectors, and how a term is looked up in one."""

import re
from collections.abc import Sequence
from typing import Protocol

from lexrel.vectors.table import Matrix

_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015]+")


class Lexicon(Protocol):
    """A store of word vectors in which a word can be looked up by its exact spelling."""

    @property
    def dimensions(self) -> int:
        """The number of values in a vector."""

    def get(self, word: str) -> Matrix | None:
        """The vector of exactly this spelling, or None."""

    def sample(self) -> Sequence[str]:
        """All or many of the words, always the same ones, for the back-off to learn from."""


def split_term(term: str) -> list[str]:
    """Split a term into words at white space, underscores, hyphens and dashes."""
    return [part for part in _SEPARATORS.split(term) if part]


def spellings(term: str) -> list[str]:
    """The spellings to try for a term, in order: as given, then with other cases and joiners."""
    pieces = split_term(term)
    forms = [term, *(joiner.join(pieces) for joiner in "_- " if pieces)]
    cases = (str, str.lower, str.capitalize, str.title, str.upper)
    return list(dict.fromkeys(case(form) for form in forms for case in cases))


def exact_row(lexicon: Lexicon, word: str) -> Matrix | None:
    """The vector of exactly this spelling, or None. A vector of zeros counts as missing."""
    row = lexicon.get(word)
    return row if row is not None and row.any() else None


def look_up(lexicon: Lexicon, term: str) -> Matrix | None:
    """The vector of the first of the term's `spellings` that the lexicon has, or None."""
    rows = (exact_row(lexicon, spelling) for spelling in spellings(term))
    return next((row for row in rows if row is not None), None)


def without_surrogates(term: str) -> str:
    """Replace the lone surrogates of an undecodable argument, which C++ libraries refuse."""
    return term.encode(errors="replace").decode()
