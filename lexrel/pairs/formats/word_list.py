"""People's term lists: one term a line, or one column of a table."""

import re
from collections.abc import Iterator
from pathlib import Path

from lexrel.pairs.formats.cells import Width, checked_cell
from lexrel.pairs.formats.column_names import ID_NAME, REMARK, plain
from lexrel.pairs.formats.columns import COLUMN_NUMBER, position, shown_columns
from lexrel.pairs.formats.contents import ADDRESS, BINARY, Column
from lexrel.pairs.formats.grid import Grid
from lexrel.pairs.formats.header import can_only_be_a_header
from lexrel.pairs.formats.layout import Layout
from lexrel.pairs.formats.rows import NoRows, Row, TableError
from lexrel.pairs.formats.source import open_source

# The most that `synonyms` takes.
MAX_TERMS = 100_000
OPTIONS = ("--column", "--header", "--no-header", "--encoding", "--existing")

# A header for terms may have only these words in front, since "long term" is itself a term.
_TERM_HEADER = re.compile(
    r"(?:top|site|user|search|query|organic|target)*(?:terms?|keywords?|quer(?:y|ies)|words?)"
    r"(?:text|string)?|search(?:phrase|text|string)s?|headwords?|keyphrases?"
)
# A name such as `Customer search term` is too loose to find a header by, but in a header it
# makes its column as likely as one with a usual name.
_LOOSE_TERM_HEADER = re.compile(r".*(?:terms?|keywords?|quer(?:y|ies)|phrases?)(?:text|string)?")
# Any of these could be a term. A row of several, with nothing else, is a header.
_ANY_HEADER = re.compile(f"name|title|label|count|frequency|hits|link|{REMARK.pattern}")
# A line of a synonyms file: a mapping, or a comma that is not a term's own as in `cable, 2m`.
_RULE = re.compile(r'[^"\t]*?(?:[^\s\\]\s*=>\s*[^\s,]|,(?! *\d))')
_IF_NO_RULES = (
    "give a synonyms file to `lexrel synonyms --existing`; for a table, give --column; "
    "if each line is one term, put it in quotation marks"
)
# What a line seems to hold beside its term: a bullet, a count, or another column.
_EXTRA = re.compile(r"^\s*(?:[-*\u2022]|\d+[.)]?) |[\s,]\d+\s*$|\w[,;|] ?[^\W\d]")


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
    name = plain(column) if column and not COLUMN_NUMBER.fullmatch(column) else None
    layout = Layout(
        lambda row: name in map(plain, row.cells) if name else _names_columns(row),
        may_be_whole=lambda _: not column or bool(name),
        has_header=header,
        named=bool(name),
    )
    terms: dict[str, None] = {}
    with open_source(path, encoding, OPTIONS) as source:
        grid = Grid(source, layout)
        place = position(column, "--column", grid.names)
        if place is None:
            place = _term_column(grid)
            _note_the_reading(grid, place, header)
        for line, term in _terms(grid, place):
            terms[term] = None
            if limit and len(terms) > limit:
                raise TableError(f"there are more than {limit:,} terms, which is the limit", line)
        if not terms:
            raise NoRows("there are no terms")
    return list(terms)


def _names_terms(cell: str) -> bool:
    """Whether the cell is a header such as `Search term`. `#word` is a hashtag."""
    return bool(_TERM_HEADER.fullmatch(plain(cell))) and not re.match(r"\s*[#@]\w", cell)


def _names_columns(row: Row) -> bool:
    filled = [cell for cell in row.cells if cell.strip()]
    usual, other = sum(map(_names_terms, filled)), sum(map(_any_header, filled))
    # With a space after its commas, `query, search` is more likely a term or a rule of synonyms.
    only_names = len(filled) > 1 and usual + other == len(filled)
    # A year can name a column, but any other number makes the row a term with its count.
    counted = any(re.fullmatch(r"(?!(?:19|20)\d\d$)\d+", cell.strip()) for cell in filled)
    return only_names or can_only_be_a_header(row) or (usual > 0 and not (row.spaced or counted))


def _any_header(cell: str) -> bool:
    return bool(_ANY_HEADER.fullmatch(plain(cell)) or ID_NAME.fullmatch(cell.strip()))


def _terms(grid: Grid, place: int) -> Iterator[tuple[int, str]]:
    """Yield each term with its line. What does not belong to the table is refused."""
    width = Width(1, len(grid.columns))
    figures = [c.place for c in grid.columns if c.figures and c.place != place]
    for row in grid:
        if figures and (grid.after_a_gap or not grid.header):
            lone = len(row.cells) == 1 and place == 0
            beside = "".join(map(row.cell, figures))
            if lone or (grid.after_a_gap and re.fullmatch(r"[^\W\d]{2}\D*", beside)):
                cause = f"{row.cell(0)[:60]!r} has no figure beside it, as the table's rows do"
                raise TableError(cause, row.line, "delete any heading, footnote or second table")
        if row.cell(place):
            yield row.line, checked_cell(width.fitted(row)[place], row.line)
        else:
            grid.passed_over.append(row.line)


def _holds_no_terms(column: Column) -> bool:
    """Whether it holds remarks, figures, addresses, yes and no, or row numbers such as q1, q2."""
    values = column.values
    numbered = (
        all(re.fullmatch(rf"[a-z_-]*0*{n}", v) for n, v in enumerate(values, s)) for s in (0, 1)
    )
    other = column.figures or column.remarks or column.mostly(ADDRESS) or any(numbered)
    return other or all(map(BINARY.fullmatch, values))


def _term_column(grid: Grid) -> int:
    """The column whose header says so, else the only one that can hold the terms."""
    names, columns = grid.names, grid.columns
    filled = [c for c in columns if c.values] or columns[:1]
    lines = [row for row in grid.body if not row.text.startswith("#")]
    rules = [row for row in lines if _RULE.match(row.text.strip(",\r\n"))]
    counted = len(filled) > 1 and any(c.figures for c in filled)
    if not (grid.header or counted) and 2 * len(rules) > len(lines):
        rule = rules[0]
        cause = (
            f"this is a synonyms file, not a list of terms, to judge by {rule.text.strip()[:60]!r}"
        )
        if len({len(row.cells) for row in lines}) == 1 < len(rule.cells):
            cause = f"either the terms could be in any of the {len(rule.cells)} columns, or {cause}"
        raise TableError(cause, rule.line, _IF_NO_RULES)
    possible = [c for c in filled if not _holds_no_terms(c)]
    if named := [c for c in columns if _names_terms(names.cells[c.place])]:
        loose = [c for c in possible if _LOOSE_TERM_HEADER.fullmatch(c.name)]
        named = [c for c in columns if c in loose or (c in named and not c.figures)] or named
    likely = [c for c in possible if not ID_NAME.fullmatch(names.cell(c.place))]
    # A column that repeats itself may be a status, and then the ids beside it may be the terms.
    if any(c.variety < len(c.values) for c in likely):
        likely = possible
    found = named or likely or [c for c in filled if not c.figures] or filled
    if len(found) > 1:
        shown = shown_columns(names, [c.place for c in found])
        raise TableError(f"the terms could be in {shown}", names.line, "give --column")
    return found[0].place


def _note_the_reading(grid: Grid, place: int, header: bool | None) -> None:
    """Say how the file was read, where text that could be a term is left out or is kept whole."""
    note, first = grid.source.note, next(iter(grid.body), grid.names)
    if grid.header and not (header or grid.all_rows):
        remark = f"read as a header, with the terms under {grid.names.cell(place)!r}"
        note([grid.names.line], remark, "if it is a term, give --no-header")
    if not grid.header and first.filled() > 1 and first.text and "\t" not in first.text:
        remark = f"read as a table, with the term {first.cell(place)!r}"
        note([first.line], remark, "if each line is one term, put it in quotation marks")
    whole = [r.line for r in grid.body if len(r.cells) == 1 and _EXTRA.search(r.text)]
    if len(whole) >= max(2, len(grid.body) / 2):
        note(whole, "each is read as one term", "to make columns, put a tab in every line")
