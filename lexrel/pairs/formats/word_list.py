"""Reads a user's list of terms: one term a line, or one column of a table."""

import re
from collections.abc import Iterator
from pathlib import Path

from lexrel.pairs.formats.cells import RowWidth, check_cell
from lexrel.pairs.formats.column_names import ID_NAME, REMARK, plain_name
from lexrel.pairs.formats.columns import COLUMN_NUMBER, column_index, quote_columns
from lexrel.pairs.formats.contents import ADDRESS, BINARY, FIGURE, Column
from lexrel.pairs.formats.grid import Grid
from lexrel.pairs.formats.header import can_only_be_header
from lexrel.pairs.formats.layout import Layout
from lexrel.pairs.formats.rows import NoRows, Row, TableError
from lexrel.pairs.formats.source import open_source

# The most terms that `lexrel synonyms` takes.
MAX_TERMS = 100_000
# The command-line options that a message about a list may suggest.
OPTIONS = ("--column", "--header", "--no-header", "--encoding", "--existing")

# A header for terms may have only these words in front, since "long term" is itself a term.
_TERM_HEADER = re.compile(
    r"(?:top|site|user|search|query|organic|target)*(?:terms?|keywords?|quer(?:y|ies)|words?)"
    r"(?:text|string)?|search(?:phrase|text|string)s?|headwords?|keyphrases?"
)
# A name such as `Customer search term` is too loose to find a header by, but in a header it
# makes its column as likely as one with a usual name.
_LOOSE_TERM_HEADER = re.compile(r".*(?:terms?|keywords?|quer(?:y|ies)|phrases?)(?:text|string)?")
# Names of other columns. Each could be a term, but a row of several and nothing else is a header.
_OTHER_HEADER = re.compile(f"name|title|label|count|frequency|hits|link|{REMARK.pattern}")
# A line of a synonyms file has `=>`, or a comma that is not a term's own as that of `cable, 2m` is.
_SYNONYM_RULE = re.compile(r'[^"\t]*?(?:[^\s\\]\s*=>\s*[^\s,]|,(?! *\d))')
_RULES_REMEDY = (
    "give a synonyms file to `lexrel synonyms --existing`; for a table, give --column; "
    "if each line is one term, put it in quotation marks"
)
# What a line may hold beside its term: a bullet, a count, or another column.
_MORE_THAN_A_TERM = re.compile(r"^\s*(?:[-*\u2022]|\d+[.)]?) |[\s,]\d+\s*$|\w[,;|] ?[^\W\d]")


def read_word_list(
    path: Path,
    encoding: str | None = None,
    limit: int | None = None,
    column: str | None = None,
    header: bool | None = None,
) -> list[str]:
    """Read a file's distinct terms, in their order. `-` is standard input.

    `column` is a name or a number from 1, and `header` says whether there is a header. Either is
    worked out from the file if it is None. A file with more than `limit` terms is refused.
    """
    name = plain_name(column) if column and not COLUMN_NUMBER.fullmatch(column) else None
    layout = Layout(
        lambda row: name in map(plain_name, row.cells) if name else _is_known_header(row),
        may_be_one_column=lambda _: not column or bool(name),
        has_header=header,
        by_name=bool(name),
    )
    terms: dict[str, None] = {}
    with open_source(path, encoding, OPTIONS) as source:
        grid = Grid(source, layout)
        place = column_index(column, "--column", grid.names)
        if place is None:
            _refuse_synonyms_file(grid)
            place = _find_term_column(grid)
            _note_guesses(grid, place, header)
        for line, term in _read_column(grid, place):
            terms[term] = None
            if limit and len(terms) > limit:
                raise TableError(f"there are more than {limit:,} terms, which is the limit", line)
        if not terms:
            raise NoRows("there are no terms")
    return list(terms)


def _is_term_header(cell: str) -> bool:
    """Whether the cell is a name such as `Search term`. The hashtag `#word` is not one."""
    return bool(_TERM_HEADER.fullmatch(plain_name(cell))) and not re.match(r"\s*[#@]\w", cell)


def _is_other_header(cell: str) -> bool:
    return bool(_OTHER_HEADER.fullmatch(plain_name(cell)) or ID_NAME.fullmatch(cell.strip()))


def _is_known_header(row: Row) -> bool:
    """Whether the row names a column of terms, or consists of several usual column names."""
    cells = [cell for cell in row.cells if cell.strip()]
    for_terms, for_others = sum(map(_is_term_header, cells)), sum(map(_is_other_header, cells))
    if (len(cells) > 1 and for_terms + for_others == len(cells)) or can_only_be_header(row):
        return True
    # A year can name a column, but any other number makes the row a term with its count.
    has_count = any(re.fullmatch(r"(?!(?:19|20)\d\d$)\d+", cell.strip()) for cell in cells)
    # With a space after its commas, `query, search` is more likely a term or a rule of synonyms.
    return for_terms > 0 and not (row.spaced or has_count)


def _read_column(grid: Grid, place: int) -> Iterator[tuple[int, str]]:
    """Yield each term with its line. A heading or a footnote among rows with figures is refused."""
    width = RowWidth(1, len(grid.columns))
    figures = [c.place for c in grid.columns if c.mostly(FIGURE) and c.place != place]
    for row in grid:
        if figures and (grid.after_gap or not grid.header):
            alone = len(row.cells) == 1 and place == 0
            beside = "".join(map(row.cell, figures))
            if alone or (grid.after_gap and re.fullmatch(r"[^\W\d]{2}\D*", beside)):
                cause = f"{row.cell(0)[:60]!r} has no figure beside it, as the table's rows do"
                raise TableError(cause, row.line, "delete any heading, footnote or second table")
        if row.cell(place):
            yield row.line, check_cell(width.fit(row)[place], row.line)
        else:
            grid.skipped_lines.append(row.line)


def _refuse_synonyms_file(grid: Grid) -> None:
    """Refuse a file with no header and no counts, if most of its lines look like synonym rules."""
    filled = [c for c in grid.columns if c.values]
    has_counts = len(filled) > 1 and any(c.mostly(FIGURE) for c in filled)
    lines = [row for row in grid.sample if not row.text.startswith("#")]
    rules = [row for row in lines if _SYNONYM_RULE.match(row.text.strip(",\r\n"))]
    if not (grid.header or has_counts) and 2 * len(rules) > len(lines):
        example, width = rules[0].text.strip()[:60], len(rules[0].cells)
        cause = f"this is a synonyms file, not a list of terms, to judge by {example!r}"
        if width > 1 and all(len(row.cells) == width for row in lines):
            cause = f"either the terms could be in any of the {width} columns, or {cause}"
        raise TableError(cause, rules[0].line, _RULES_REMEDY)


def _holds_no_terms(column: Column) -> bool:
    """Whether it holds remarks, figures, addresses, yes and no, or row numbers such as q1, q2."""
    for start in (0, 1):
        if all(re.fullmatch(rf"[a-z_-]*0*{n}", v) for n, v in enumerate(column.values, start)):
            return True
    other = column.mostly(FIGURE) or column.is_remark or column.mostly(ADDRESS)
    return other or all(map(BINARY.fullmatch, column.values))


def _find_term_column(grid: Grid) -> int:
    """Find the column whose header names terms, or else the only one that can hold them."""
    names, columns = grid.names, grid.columns
    filled = [c for c in columns if c.values] or columns[:1]
    possible = [c for c in filled if not _holds_no_terms(c)]
    if named := [c for c in columns if _is_term_header(names.cells[c.place])]:
        loose = [c for c in possible if _LOOSE_TERM_HEADER.fullmatch(c.name)]
        named = [c for c in columns if c in loose or (c in named and not c.mostly(FIGURE))] or named
    likely = [c for c in possible if not ID_NAME.fullmatch(names.cell(c.place))]
    # A column that repeats itself may be a status, and then the ids beside it may be the terms.
    if any(c.has_repeats for c in likely):
        likely = possible
    found = named or likely or [c for c in filled if not c.mostly(FIGURE)] or filled
    if len(found) > 1:
        shown = quote_columns(names, [c.place for c in found])
        raise TableError(f"the terms could be in {shown}", names.line, "give --column")
    return found[0].place


def _note_guesses(grid: Grid, place: int, header: bool | None) -> None:
    """Tell the user of each guess that left out a possible term, or kept a line in one piece."""
    note, first = grid.source.note, next(iter(grid.sample), grid.names)
    if grid.header and not (header or grid.all_rows):
        remark = f"read as a header, with the terms under {grid.names.cell(place)!r}"
        note([grid.names.line], remark, "if it is a term, give --no-header")
    if not grid.header and first.count_filled() > 1 and first.text and "\t" not in first.text:
        remark = f"read as a table, with the term {first.cell(place)!r}"
        note([first.line], remark, "if each line is one term, put it in quotation marks")
    one_cell = (row for row in grid.sample if len(row.cells) == 1)
    unsplit = [row.line for row in one_cell if _MORE_THAN_A_TERM.search(row.text)]
    if len(unsplit) >= max(2, len(grid.sample) / 2):
        note(unsplit, "each is read as one term", "to make columns, put a tab in every line")
