"""A table as LaTeX floats that each fit a page. They need the booktabs and graphicx packages.

The longtable package would break pages by itself, but it cannot shrink a table that is too wide,
and does not work in a paper of two columns. So a long table is cut into parts here.
"""

import textwrap
from collections.abc import Iterator, Sequence
from math import ceil
from typing import TypeAlias

from pipeline.report.table import Table

# A row is a list of cells, and each cell is a list of its lines of text.
Row: TypeAlias = list[list[str]]

_PACKAGES = r"% Needs these packages in the preamble: \usepackage{booktabs,graphicx}"
# Roughly how much of a table fits on a page of the article class, with its caption and notes. This
# only decides where a table is cut: LaTeX shrinks a part that is too large for the real page.
_PAGE_LINES, _PAGE_CHARACTERS = 36, 70
_WIDEST_CELL, _NARROWEST_HEADING, _COLUMN_GAP = 45, 10, 2
_FIT_WIDTH = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
# The rest of the page's height is for the caption.
_FIT_HEIGHT = r"\resizebox*{!}{\ifdim\totalheight>.85\textheight.85\textheight\else\totalheight\fi}"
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
}


def _escaped(text: str) -> str:
    return text.translate(str.maketrans(_ESCAPES))


def _prose(text: str) -> str:
    """Escape text, and let a line break inside a long list of vectors such as `one+two+three`."""
    return _escaped(text).replace("+", r"+\allowbreak{}")


def _wrapped(cell: str, width: int) -> list[str]:
    return textwrap.wrap(cell, width, break_long_words=False) or [""]


def _widths(rows: Sequence[Row]) -> list[int]:
    columns = zip(*rows, strict=True)
    return [max(len(line) for cell in column for line in cell) for column in columns]


def _parts(header: Row, rows: list[Row]) -> Iterator[list[Row]]:
    """Cut the rows into parts of about equal height. A wide table shrinks, so more rows fit."""
    width = sum(each + _COLUMN_GAP for each in _widths([header, *rows]))
    heights = [max(map(len, row)) for row in rows]
    pages = ceil(sum(heights) / (_PAGE_LINES * max(1, width / _PAGE_CHARACTERS)))
    part: list[Row] = []
    filled = 0
    for row, height in zip(rows, heights, strict=True):
        if filled * pages >= sum(heights):
            yield part
            part, filled = [], 0
        part.append(row)
        filled += height
    yield part


def _row(row: Row, alignments: str, position: str) -> str:
    """`position` lines the cells up by their top line, "t", or by their bottom line, "b"."""
    cells = []
    for lines, side in zip(row, alignments, strict=True):
        text = r"\\".join(map(_escaped, lines))
        stacked = rf"\begin{{tabular}}[{position}]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"
        cells.append(stacked if len(lines) > 1 else text)
    return " & ".join(cells) + r" \\"


def _float(name: str, table: Table, header: Row, rows: list[Row], continued: bool) -> list[str]:
    title = _prose(table.title)
    caption = (
        rf"\addtocounter{{table}}{{-1}}\caption[]{{{title} (continued)}}"
        if continued
        else rf"\caption{{{title}}}\label{{tab:{name}}}"
    )
    notes = [rf"\par\smallskip\footnotesize\raggedright {_prose(table.notes)}"] * bool(table.notes)
    return [
        r"\begin{table}[htbp]",
        r"\centering\sloppy",
        caption,
        r"\smallskip",
        _FIT_HEIGHT + r"{\begin{minipage}{\linewidth}\centering",
        _FIT_WIDTH + rf"{{\begin{{tabular}}{{{table.alignments}}}",
        r"\toprule",
        _row(header, table.alignments, "b"),
        r"\midrule",
        *(_row(row, table.alignments, "t") for row in rows),
        r"\bottomrule",
        r"\end{tabular}}",
        *notes,
        r"\end{minipage}}",
        r"\end{table}",
    ]


def table_latex(name: str, table: Table) -> str:
    """The table with the label `tab:<name>`. Its parts share one number, header and notes."""
    rows = [[_wrapped(cell, _WIDEST_CELL) for cell in row] for row in table.rows]
    header = [
        _wrapped(heading, max(width, _NARROWEST_HEADING))
        for heading, width in zip(table.header, _widths(rows), strict=True)
    ]
    floats = (
        _float(name, table, header, part, n > 0) for n, part in enumerate(_parts(header, rows))
    )
    return "".join(f"{line}\n" for lines in ([_PACKAGES], *floats) for line in lines)
