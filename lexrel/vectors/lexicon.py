"""A store of word vectors, and the spellings under which a term is looked for in it."""

import re
from collections.abc import Sequence
from typing import Protocol

from lexrel.vectors.table import Matrix, Vectors

_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015]+")


class Lexicon(Protocol):
    @property
    def dimensions(self) -> int: ...

    def get(self, word: str) -> Matrix | None:
        """The row of exactly this spelling."""

    def sample(self) -> Sequence[str]:
        """Many of the words, always the same ones, for the back-off to learn from."""


class TableLexicon:
    def __init__(self, table: Vectors) -> None:
        self.table = table
        self.dimensions = table.dimensions

    def get(self, word: str) -> Matrix | None:
        row = self.table.index.get(word)
        return None if row is None else self.table.matrix[row]

    def sample(self) -> Sequence[str]:
        return self.table.words


def parts(term: str) -> list[str]:
    return [part for part in _SEPARATORS.split(term) if part]


def spellings(term: str) -> list[str]:
    pieces = parts(term)
    forms = [term, *(joiner.join(pieces) for joiner in "_- " if pieces)]
    cases = (str, str.lower, str.capitalize, str.title, str.upper)
    return list(dict.fromkeys(case(form) for form in forms for case in cases))


def exact(lexicon: Lexicon, word: str) -> Matrix | None:
    """The row of exactly this spelling, or None. A row of zeros counts as missing."""
    row = lexicon.get(word)
    return row if row is not None and row.any() else None


def look_up(lexicon: Lexicon, term: str) -> Matrix | None:
    rows = (exact(lexicon, spelling) for spelling in spellings(term))
    return next((row for row in rows if row is not None), None)


def encodable(term: str) -> str:
    """Replace the lone surrogates of an undecodable argument, which C++ libraries refuse."""
    return term.encode(errors="replace").decode()
