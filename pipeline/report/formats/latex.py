"""A table as LaTeX floats that each fit a page, in type of 8 to 9 points.

A table that is too wide has its cells wrapped, and if that is not enough it is split by columns. A
table that is too long is split by rows. The longtable package would do the latter by itself, but it
does not work in a paper of two columns.

The layout is planned for the article class, whose page is as small as that of most journals. On a
page that is smaller still, templates/table.tex shrinks a part rather than let it run off the page.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import cache
from math import ceil
from typing import NamedTuple, TypeAlias

import numpy as np

from pipeline.report.rendering import render
from pipeline.report.table import Table

# A row or a column whose cells have been wrapped. Each cell is a list of its lines.
Wrapped: TypeAlias = Sequence[list[str]]

# These lengths are in points.
_FONT_SIZE, _LINE_HEIGHT, _COLUMN_GAP, _ROW_GAP = 9, 11, 6, 2
# The text of an article page, the height left under a caption, and a column of a two-column paper.
_TEXT_WIDTH, _TEXT_HEIGHT, _COLUMN_WIDTH = 345, 445, 215
# A table may be this much wider than the text, since shrinking it then leaves type of 8.5 points.
_MAX_WIDTH = _TEXT_WIDTH * _FONT_SIZE / 8.5
# The lengths of line, in characters, at which cells are wrapped: the first that fits is taken.
_LINE_LENGTHS = (60, 45, 36, 30, 26, 22, 19, 16, 13, 10)
# Only a word that is longer than this is ever broken without a hyphen.
_LONGEST_WORD = 20
# The widths of characters in LaTeX's default font, in ems. Any other counts as a capital.
_WIDTHS = {" .,:;'[]-fijl": 0.32, "()rst": 0.41, "0123456789acegoz†‡★": 0.51, "bdhknpquvxy": 0.57}
_EMS = {character: width for some, width in _WIDTHS.items() for character in some}
_CAPITAL = 0.85
_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "[": "{[}",
    "*": "{*}",
    "±": r"$\pm$",
    "†": r"$\dagger$",
    "‡": r"$\ddagger$",
    "§": r"\S{}",
    "Φ": r"$\Phi$",
    "★": r"$\star$",
    "“": "``",
    "”": "''",
    "\N{NO-BREAK SPACE}": " ",
}


class _Part(NamedTuple):
    """What one float holds, already written in LaTeX."""

    alignments: str
    header: str
    rows: list[str]


def _escape(text: str) -> str:
    return text.translate(str.maketrans(_ESCAPES))


def _escape_prose(text: str) -> str:
    """Escape text, and let a line break inside a long list of vectors such as `one+two+three`."""
    return _escape(text).replace("+", r"+\allowbreak{}")


@cache
def _text_width(text: str) -> float:
    """Estimate the width of one line of text, in points."""
    return _FONT_SIZE * sum(_EMS.get(character, _CAPITAL) for character in text)


def _table_width(columns: Sequence[Wrapped]) -> float:
    widths = (max(_text_width(line) for cell in column for line in cell) for column in columns)
    return sum(widths) + _COLUMN_GAP * (len(columns) - 1)


@cache
def _wrap_cell(text: str, length: int) -> list[str]:
    """Break text into lines at spaces and hyphens. A mark stays with the word before it."""
    text = re.sub(" (?=[★†‡§])", "\N{NO-BREAK SPACE}", text)
    lines = textwrap.wrap(text, length, break_long_words=False)
    longest = max(length, _LONGEST_WORD)
    return [piece for line in lines for piece in textwrap.wrap(line, longest)] or [""]


def _wrap_column(column: Sequence[str], length: int) -> Wrapped:
    """Wrap a column's cells at `length` characters, and its heading to the width of the cells."""
    heading, *cells = column
    body = [_wrap_cell(cell, length) for cell in cells]
    longest = max(len(line) for cell in body for line in cell)
    return [_wrap_cell(heading, max(longest, _LINE_LENGTHS[-1])), *body]


def _wrap_to_fit(table: Table, positions: Sequence[int]) -> list[Wrapped]:
    """Wrap these columns as little as will fit the page, or as much as allowed if nothing fits."""
    columns = table.columns
    for length in _LINE_LENGTHS:
        wrapped = [_wrap_column(columns[n], length) for n in positions]
        if _table_width(wrapped) <= _MAX_WIDTH:
            break
    return wrapped


def _key_columns(table: Table) -> list[int]:
    """Return the first column, and those other columns of text that tell its rows apart."""

    def distinct_rows(positions: Sequence[int]) -> int:
        return len({tuple(row[n] for n in positions) for row in table.rows})

    keys = list(range(table.text_columns))
    for position in reversed(range(1, table.text_columns)):
        others = [n for n in keys if n != position]
        if distinct_rows(others) == distinct_rows(keys):
            keys = others
    return keys


def _split_columns(table: Table) -> list[list[int]]:
    """Divide the columns' positions into groups that fit the page. Each repeats the key columns.

    Text and numbers are divided separately, so that the numbers to compare stay side by side.
    """

    def fits(positions: Sequence[int]) -> bool:
        return _table_width(_wrap_to_fit(table, positions)) <= _MAX_WIDTH

    everything = list(range(len(table.header)))
    if fits(everything):
        return [everything]
    keys, groups = _key_columns(table), []
    texts = [n for n in range(table.text_columns) if n not in keys]
    for others in (texts, everything[table.text_columns :]):
        for number in range(1, len(others) + 1):
            tried = [sorted([*keys, *some]) for some in np.array_split(others, number)]
            if number == len(others) or all(map(fits, tried)):
                groups += tried
                break
    return groups or [everything]


def _height(row: Wrapped) -> int:
    return max(map(len, row)) * _LINE_HEIGHT + _ROW_GAP


def _split_rows(rows: Sequence[Wrapped], room: int, notes_height: int) -> Iterator[list[Wrapped]]:
    """Divide the rows into parts of about equal height that fit in `room`, the last with notes."""
    heights = [_height(row) for row in rows]
    heights[-1] += notes_height
    target = sum(heights) / ceil(sum(heights) / room)
    part: list[Wrapped] = []
    filled = 0
    for row, height in zip(rows, heights, strict=True):
        if part and (filled >= target or filled + height > room):
            yield part
            part, filled = [], 0
        part.append(row)
        filled += height
    yield part


def _row_latex(row: Wrapped, alignments: str, anchor: str) -> str:
    """Write one row. `anchor` lines its cells up by their top line, "t", or bottom line, "b"."""
    cells = []
    for lines, side in zip(row, alignments, strict=True):
        text = r"\\".join(map(_escape, lines))
        stacked = rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"
        cells.append(stacked if len(lines) > 1 else text)
    return " & ".join(cells)


def table_latex(name: str, table: Table) -> str:
    """Write the table with the label `tab:<name>`. Its parts share a number; the last has notes."""
    groups = [(each, _wrap_to_fit(table, each)) for each in _split_columns(table)]
    # In a paper of two columns, `table*` spans both. In any other, it is the same as `table`.
    wide = any(_table_width(columns) > _COLUMN_WIDTH for _, columns in groups)
    # The notes have a ragged right edge, so they fill about nine tenths of each line.
    note_lines = ceil(_text_width(table.notes) / (0.9 * (_TEXT_WIDTH if wide else _COLUMN_WIDTH)))
    parts = []
    for positions, columns in groups:
        sides = "".join("l" if n < table.text_columns else "r" for n in positions)
        header, *rows = zip(*columns, strict=True)
        if len(groups) > 1 and "r" in sides:
            # Leave out the rows that have no number among these columns, if any row has one.
            rows = [row for row in rows if any(map(any, row[sides.index("r") :]))] or rows
        notes_height = note_lines * _LINE_HEIGHT if positions == groups[-1][0] else 0
        for some in _split_rows(rows, _TEXT_HEIGHT - _height(header), notes_height):
            lines = [_row_latex(row, sides, "t") for row in some]
            parts.append(_Part(sides, _row_latex(header, sides, "b"), lines))
    return render(
        "table.tex",
        name=name,
        title=_escape_prose(table.title),
        notes=_escape_prose(table.notes),
        parts=parts,
        environment="table*" if wide else "table",
        lengths=(_FONT_SIZE, _LINE_HEIGHT, _COLUMN_GAP, _ROW_GAP),
    )
