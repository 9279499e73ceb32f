"""Where a term list starts, and which of its columns holds the terms."""

import re
from statistics import mode
from typing import NamedTuple

from lexrel.pairs.formats.columns import COLUMN_NUMBER, position, shown_column
from lexrel.pairs.formats.contents import NUMBER, Column
from lexrel.pairs.formats.header import MAX_TITLE_ROWS, can_only_be_a_header
from lexrel.pairs.formats.rows import Row, TableError
from lexrel.pairs.formats.word_list import cell_kinds as kinds
from lexrel.pairs.formats.word_list.synonym_files import refuse_groups

YEAR = re.compile(r"(?:19|20)\d\d")


class Layout(NamedTuple):
    header: Row | None
    # The line of the header or, with none, of the first term. Titles stand above it.
    start: int
    width: int
    # Positions from 0: that of the terms, and those of the counts, shares and dates.
    place: int
    figures: list[int]


def header_name(column: str | None) -> str | None:
    """The user's `--column`, unless it is a number."""
    return None if column is None or COLUMN_NUMBER.fullmatch(column) else column


def rank_sheet(sheet: list[Row], name: str | None) -> int:
    """Score a sheet: highest with a header for terms, and lowest if it has at most one row."""
    rows = [row for row in sheet if row.filled()]
    named = any(kinds.names_a_column(row.cells, name) for row in rows[:MAX_TITLE_ROWS])
    return min(len(rows), 2) + (named and len(rows) > 1)


def find_layout(
    rows: list[Row], has_names: bool, column: str | None, header: bool | None
) -> Layout:
    """Find the header and the terms' column from the first rows, less blanks and comments."""
    name = header_name(column)
    index = 0 if has_names else None if header is False else _header_index(rows, name)
    if index is None and (header or (header is None and name)):
        index = _first_below_titles(rows)
    if index is None:
        body = rows[_first_without_header(rows) :]
        widths = [len(row.cells) for row in body if len(row.cells) > 1]
        names = Row(body[0].line, [""] * mode(widths or [1]))
    else:
        names, body = rows[index], rows[index + 1 :]
    columns = _columns(names.cells, body)
    place = position(column, "--column", names)
    if place is None:
        place = _term_column(names, body, columns)
    figures = [c.place for c in columns if c.place != place and kinds.holds_counts(c)]
    return Layout(None if index is None else names, names.line, len(names.cells), place, figures)


def _columns(names: list[str], body: list[Row]) -> list[Column]:
    """The columns, judged without totals, headers, overlong rows or a second table below."""
    rows = body[:1]
    for row in body[1:]:
        figures = [any(map(kinds.is_figure, one.cells)) for one in (rows[-1], row)]
        if row.line > rows[-1].line + 1 and figures == [True, False] and len(rows) > 1:
            break
        rows.append(row)
    usual = [
        row
        for row in rows
        if not any(map(kinds.TOTAL.fullmatch, row.cells))
        and not (kinds.names_a_column(row.cells) and row.filled() > 1)
        and not any(row.cells[len(names) :])
    ]
    return [Column.of(usual or rows, place, name) for place, name in enumerate(names)]


def _first_below_titles(rows: list[Row]) -> int:
    """The index of the table's first row, below any titles.

    Rows with one cell count as titles, unless the table's body has such rows too.
    """
    full = [row.filled() > 1 for row in rows]
    if not any(full):
        return 0
    first, end = full.index(True), len(full) - full[::-1].index(True)
    set_off = any(_is_set_off(rows[:index], rows[index]) for index in range(first + 1))
    return first if (set_off or all(full[first:end])) and end - first >= first else 0


def _first_without_header(rows: list[Row]) -> int:
    """The index of the first row of a table that has no header.

    Just above such a table, `sofa,` is a row that lacks its figure, and not a title.
    """
    first = _first_below_titles(rows)
    while first and not _is_set_off(rows[:first], rows[first]):
        term, *rest = rows[first - 1].cells
        if not (term.strip() and rest):
            break
        first -= 1
    return first


def _header_index(rows: list[Row], name: str | None) -> int | None:
    top = range(min(len(rows), MAX_TITLE_ROWS))
    if name is not None:
        return next((index for index in top if kinds.holds_name(rows[index].cells, name)), None)
    if all(row.filled() == 1 for row in rows):
        return next((index for index in top if _heads_one_column(rows, index)), None)
    ranks = {n: rank for n in top if (rank := _header_rank(rows[:n], rows[n], rows[n + 1 :]))}
    return max(ranks, key=lambda index: (ranks[index], rows[index].filled()), default=None)


def _is_set_off(above: list[Row], row: Row) -> bool:
    return bool(above) and above[-1].line + 1 < row.line


def _heads_one_column(rows: list[Row], index: int) -> bool:
    """Whether the row at `index` is the header of a list with one column.

    Titles above it would look like terms, so they must be few, followed by an empty row, and
    capitalised where most terms are not.
    """
    above, row = rows[:index], rows[index]
    if not kinds.names_a_column(row.cells):
        return False
    capitals = ["".join(one.cells).strip()[:1].isupper() for one in rows]
    below = capitals[index + 1 :]
    stand_out = all(capitals[: index + 1]) and 2 * sum(below) < len(below)
    return not above or (index <= 3 and stand_out and _is_set_off(above, row))


def _header_rank(above: list[Row], row: Row, below: list[Row]) -> int:
    """How surely the row is a header.

    It is 2 if the row names the terms, 1 if it has other words over figures or ids, and else 0.
    """
    cells = [cell.strip() for cell in row.cells]
    filled = [cell for cell in cells if cell]
    if not above and filled == [str(n) for n in range(len(filled))]:  # pandas' own names
        return 1
    if len(cells) == 1 or any(NUMBER.fullmatch(c) and not YEAR.fullmatch(c) for c in filled):
        return 0
    columns = _columns(cells, below)
    counts = [column.place for column in columns if kinds.holds_counts(column)]
    named = kinds.names_a_column(cells) or can_only_be_a_header(row)
    if above and not (named and _is_set_off(above, row)):
        # If the row above has figures where those below have them, the table began there. Only a
        # usual name starts a table afresh under a heading.
        last = next((one for one in reversed(above) if named or one.filled() > 1), above[-1])
        alike = all(n < len(last.cells) and kinds.is_figure(last.cells[n]) for n in counts)
        if alike and last.filled() >= max(len(filled), 2):
            return 0
    over_figures = any(kinds.is_wording(cells[place]) for place in counts)
    # A synonyms file can begin `query, search`, or have `2, two` as its second line.
    if row.spaced and "," in row.text and not (over_figures and (named or len(below) > 2)):
        return 0
    if named:
        return 2
    over_ids = any(
        kinds.OTHER_HEADER.fullmatch(cells[c.place])
        and c.values
        and (kinds.holds_codes(c) or kinds.holds_no_terms(c))
        for c in columns
    )
    # A title has one cell. So has pandas' header over one column, but not in the first place.
    no_title = len(filled) > 1 or not cells[0]
    return int((over_figures or over_ids) and no_title and not any(map(kinds.is_figure, filled)))


def _term_column(names: Row, body: list[Row], columns: list[Column]) -> int:
    """The column whose header says so, else the only one that can hold the terms."""
    filled = [c for c in columns if c.values] or columns[:1]
    words = [c for c in filled if not kinds.holds_figures(c)]
    refuse_groups(names, body, has_figures=len(words) < len(filled))
    named = [c for c in columns if kinds.names_terms(names.cells[c.place])]
    possible = [c for c in words if not kinds.holds_no_terms(c)]
    if named:
        loose = [c for c in possible if kinds.LOOSE_TERM_HEADER.fullmatch(c.name)]
        named = [c for c in columns if c in named or c in loose]
    likely = [c for c in possible if not kinds.OTHER_HEADER.fullmatch(names.cells[c.place].strip())]
    # A column that repeats itself may be a status, and then the ids beside it may be the terms.
    if any(c.variety < len(c.values) for c in likely):
        likely = possible
    found = [c for c in named if c in words] or named or likely or words or filled
    if len(found) == 1:
        return found[0].place
    shown = " or ".join(shown_column(names, c.place) for c in found[:10])
    raise TableError(f"the terms could be in {shown}", names.line, "give --column")
