"""Rows from lines whose cells are parted by tabs, commas, semicolons, bars or spaces."""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from statistics import median_low

from lexrel.pairs.formats.rows import PAUSE, Row, ahead, arrived

SEPARATORS = "\t;|,"  # the least likely to be part of a cell first
DECLARED_SEPARATOR = re.compile(r'"?sep=([^"\r\n])"?[\t,;]*\s*', re.IGNORECASE)
MARKDOWN_RULE = re.compile(r"[\s|:]*---[\s|:-]*")
# The two ways in which a CSV file keeps a spreadsheet from computing a cell: '=1+1 and ="007".
GUARDED = re.compile(r"""'([\s']*[=+\-@].*)|="([^"]*)\"""", re.DOTALL)
UNCLOSED = (
    "a cell opens with a quotation mark but does not end with one; "
    "put the whole cell in quotation marks and double those inside it"
)


def delimited_rows(lines: Iterator[Row], separator: str | None = None) -> Iterator[Row]:
    sample = [row.cells[0] for row in arrived(lines)]
    sample = [line for line in sample if not line.startswith("#")] or sample or [""]
    declared = DECLARED_SEPARATOR.fullmatch(sample[0])
    separator = declared[1] if declared else separator or likeliest_separator(sample)
    for row in lines:
        if row is PAUSE:
            yield row
            continue
        text = row.cells[0]
        if (declared and text == sample[0]) or (separator == "|" and MARKDOWN_RULE.fullmatch(text)):
            continue
        if separator == " " and text.startswith("# "):
            yield row
            continue
        cells, fault = _cells(text, lines, separator)
        if separator != "\t":
            cells = list(map(unguarded, cells))
        yield Row(row.line, cells, row.fault or fault, text, f"{separator} " in text)


def likeliest_separator(lines: list[str]) -> str:
    if sum("\t" in line.strip() for line in lines) * 2 > len(lines):
        return "\t"

    def fit(separator: str) -> tuple[int, int]:
        widths = [len(next(csv.reader([line], delimiter=separator))) for line in lines]
        return sum(width > 1 for width in widths), median_low(widths)

    best = max(SEPARATORS, key=fit)
    return best if 4 * fit(best)[0] > len(lines) else " "


def unguarded(cell: str) -> str:
    return (match[1] or match[2]) if (match := GUARDED.fullmatch(cell)) else cell


def _cells(text: str, lines: Iterator[Row], separator: str) -> tuple[list[str], str]:
    """A line's cells, and what is wrong with it, if anything.

    A quoted cell may run on over further lines, unless those look like rows themselves.
    """
    if separator == " ":
        text = re.sub(r"\s+", " ", text).strip()
    split = [cell.lstrip(" ") for cell in text.rstrip("\r\n").split(separator)]
    if '"' not in text:
        return split, ""
    taken: list[Row] = []

    def further() -> Iterator[str]:
        for row in ahead(lines) if separator != " " else ():
            taken.append(row)
            yield from row.cells

    # A quotation mark alone in its cell is a ditto mark, and no fault.
    unquoted = split, "" if '"' in map(str.strip, split) else UNCLOSED
    parsed = csv.reader(
        chain([text], further()), delimiter=separator, skipinitialspace=True, strict=True
    )
    try:
        cells = next(parsed)
    except csv.Error:
        return unquoted
    if taken:
        # A stray quotation mark may have swallowed rows. Those show by their number of separators,
        # leaving out separators with a space after them, as in prose.
        before, cell = next((n, cell) for n, cell in enumerate(cells) if re.search("[\r\n]", cell))
        prose = separator != "\t" and f"{separator} " not in text.partition('"')[0]
        gaps = re.compile(re.escape(separator) + "(?! )" * prose)
        needed = max(before - 1, 2 if len(cells) > 2 else 1)
        if any(len(gaps.findall(line)) >= needed for line in cell.splitlines()[1:]):
            return unquoted
    for _ in taken:
        next(lines)
    return cells, next((row.fault for row in taken if row.fault), "")
