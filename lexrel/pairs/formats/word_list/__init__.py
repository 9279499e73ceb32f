"""People's term lists: one term a line, or one column of a table in any of the pair formats."""

from functools import partial
from pathlib import Path

from lexrel.pairs.formats.rows import NoRows, TableError
from lexrel.pairs.formats.source import open_source
from lexrel.pairs.formats.word_list.layout import header_name, rank_sheet
from lexrel.pairs.formats.word_list.lines import list_rows
from lexrel.pairs.formats.word_list.stream import TermTable

# The most that `synonyms` takes.
MAX_TERMS = 100_000
OPTIONS = ("--column", "--header", "--no-header", "--encoding", "--existing")


def read_word_list(
    path: Path,
    encoding: str | None = None,
    limit: int | None = None,
    column: str | None = None,
    header: bool | None = None,
) -> list[str]:
    """The file's distinct terms, in their order. `-` is standard input.

    `column` is a header or a number from 1. Where it or `header` is None, the file tells.
    """
    split, rank = partial(list_rows, column=column), partial(rank_sheet, name=header_name(column))
    terms: dict[str, None] = {}
    with open_source(path, encoding, OPTIONS, split, rank, flat_arrays=True) as source:
        for line, term in TermTable(source, column, header):
            terms[term] = None
            if limit and len(terms) > limit:
                raise TableError(f"there are more than {limit:,} terms, which is the limit", line)
        if not terms:
            raise NoRows("there are no terms")
    return list(terms)
