"""Rows from lines whose cells are parted by tabs, commas, semicolons, bars or spaces."""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from statistics import mean, median_low

from lexrel.pairs.formats.layout import Layout
from lexrel.pairs.formats.records import NO_RECORD
from lexrel.pairs.formats.rows import MAX_TITLE_ROWS, PAUSE, Row, ahead, arrived

SEPARATORS = "\t;|,"  # the least likely to be part of a cell first
DECLARED_SEPARATOR = re.compile(r'"?sep=([^"\r\n])"?[\t,;]*\s*', re.IGNORECASE)
RULED_LINE = re.compile(r"[\s|:]*---[\s|:+-]*")
# The two ways in which a CSV file keeps a spreadsheet from computing a cell: '=1+1 and ="007".
GUARDED = re.compile(r"""'([\s']*[=+\-@].*)|="([^"]*)\"""", re.DOTALL)
UNCLOSED = (
    "a cell opens with a quotation mark but does not end with one; "
    "put the whole cell in quotation marks and double those inside it"
)


def delimited_rows(lines: Iterator[Row], layout: Layout) -> Iterator[Row]:
    texts = [row.cells[0] for row in arrived(lines)]
    sample = [text for text in texts if not NO_RECORD.match(text)] or texts or [""]
    declared = DECLARED_SEPARATOR.fullmatch(sample[0])
    found = declared[1] if declared else _separator(sample, layout)
    # A line that is read whole is a row of one cell, with a separator that no text holds.
    separator = found or "\x1f"
    for row in lines:
        text = "".join(row.cells)
        if (declared and text == sample[0]) or (separator == "|" and RULED_LINE.fullmatch(text)):
            continue
        if row is PAUSE or (separator == " " and text.startswith("# ")):
            yield row
            continue
        cells, fault = _cells(text, lines, separator, lenient=not found)
        if found != "\t" and ("'" in text or '="' in text):
            cells = list(map(_unguarded, cells))
        spaced = separator in ",;" and 0 < text.count(separator) == text.count(f"{separator} ")
        yield Row(row.line, cells, row.fault or fault, text, spaced)


def _separator(lines: list[str], layout: Layout) -> str | None:
    """The separator that a known header or most of the lines hold. None if lines are read whole."""
    if 2 * sum("\t" in line.strip() for line in lines) > len(lines):
        return "\t"
    if layout.are_whole(lines):
        return None

    def fit(separator: str) -> tuple[int, int]:
        widths = [len(_split(line, separator)) for line in lines]
        return sum(width > 1 for width in widths), median_low(widths)

    for separator in sorted(SEPARATORS, key=fit, reverse=True):
        parted = [len(_split(line, separator)) > 1 for line in lines]
        for n, line in enumerate(lines[:MAX_TITLE_ROWS]):
            row = Row(0, _split(line, separator), spaced=f"{separator} " in line)
            if parted[n] and layout.names_columns(row) and (n == 0 or mean(parted[n:]) > 1 / 2):
                return separator
        if layout.may_be_whole(lines):
            # The comma of `lamp, tall` is the term's own. That of `1,000` or `ps4,9` may be either.
            bare = [_split(re.sub(r"[,;] |(?<=\d),(?=\d)", "", n), separator) for n in lines]
            told = zip(bare, lines, strict=True)
            parted = [len(c) > 1 for c, n in told if len(c) > 1 or not re.search(r"\d,\d", n)]
        # Where there must be several columns, fewer lines are enough, since the rest are titles.
        if 2 * layout.least_columns * sum(parted) > len(parted):
            return separator
    return " " if layout.least_columns > 1 else None


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator), [])


def _unguarded(cell: str) -> str:
    return (match[1] or match[2]) if (match := GUARDED.fullmatch(cell)) else cell


def _cells(text: str, lines: Iterator[Row], separator: str, lenient: bool) -> tuple[list[str], str]:
    """A line's cells, and what is wrong with it, if anything.

    A quoted cell may run on over further lines, unless those look like rows themselves. If
    `lenient`, a quotation mark that is not closed is part of the text, as in `"big" deal`.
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
    unquoted = split, "" if lenient or '"' in map(str.strip, split) else UNCLOSED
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
