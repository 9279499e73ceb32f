"""People's word lists: one term a line."""

from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.pairs.formats.rows import TableError
from lexrel.pairs.formats.text import decoded, numbered_lines
from lexrel.pairs.terms import check_term


def read_word_list(path: Path, encoding: str | None = None) -> list[str]:
    terms = []
    with path.open("rb") as stream:
        for row in numbered_lines(*decoded(stream, encoding)):
            try:
                if row.fault:
                    raise TableError(row.fault)
                terms += [check_term(*row.cells)] if row.filled() else []
            except LexrelError as error:
                raise LexrelError(f"{path}, line {row.line}: {error}") from None
    if not terms:
        raise LexrelError(f"{path}: the word list is empty")
    return list(dict.fromkeys(terms))
