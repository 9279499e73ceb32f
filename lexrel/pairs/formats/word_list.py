"""People's word lists: one term a line."""

import sys
from contextlib import nullcontext
from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.pairs.formats.rows import TableError
from lexrel.pairs.formats.text import decoded, numbered_lines
from lexrel.pairs.terms import check_term

# The most that `synonyms` takes.
MAX_TERMS = 100_000


def read_word_list(path: Path, encoding: str | None = None, limit: int | None = None) -> list[str]:
    """Its distinct terms. `-` is standard input."""
    terms: dict[str, None] = {}
    with nullcontext(sys.stdin.buffer) if path == Path("-") else path.open("rb") as stream:
        for row in numbered_lines(*decoded(stream, encoding)):
            try:
                if row.fault:
                    raise TableError(row.fault)
                if row.filled():
                    terms[check_term(*row.cells)] = None
                if limit and len(terms) > limit:
                    raise TableError(f"there are more than {limit:,} terms, which is the limit")
            except LexrelError as error:
                raise LexrelError(f"{path}, line {row.line}: {error}") from None
    if not terms:
        raise LexrelError(f"{path}: the word list is empty")
    return list(terms)
