"""People's word lists: one term a line."""

from contextlib import ExitStack
from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.pairs.formats.rows import TableError
from lexrel.pairs.formats.text import STANDARD_INPUT, decoded, numbered_lines, opened
from lexrel.pairs.terms import check_term

# The most that `synonyms` takes.
MAX_TERMS = 100_000


def read_word_list(
    path: Path,
    encoding: str | None = None,
    limit: int | None = None,
    column: str | None = None,
    header: bool | None = None,
) -> list[str]:
    """Its distinct terms. `-` is standard input."""
    terms: dict[str, None] = {}
    where = name = "standard input" if path == STANDARD_INPUT else str(path)
    try:
        with ExitStack() as stack:
            for row in numbered_lines(*decoded(opened(path, stack), encoding)):
                where = f"{name}, line {row.line}"
                if row.fault:
                    raise TableError(row.fault)
                if row.filled():
                    terms[check_term(*row.cells)] = None
                if limit and len(terms) > limit:
                    raise TableError(f"there are more than {limit:,} terms, which is the limit")
    except LexrelError as error:
        raise LexrelError(f"{where}: {error}") from None
    if not terms:
        raise LexrelError(f"{name}: the word list is empty")
    return list(terms)
