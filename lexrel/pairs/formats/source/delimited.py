"""Splits lines into cells at tabs, commas, semicolons, bars or spaces."""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from statistics import mean, median_low

from lexrel.pairs.formats.layout import Layout
from lexrel.pairs.formats.rows import MAX_TITLE_ROWS, PAUSE, Row, peek

# In a tie the earlier separator wins, since it is less likely to be part of a cell.
_SEPARATORS = "\t;|,"
# Excel lets a file name its separator on the first line, as in `sep=;`.
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^"\r\n])"?[\t,;]*\s*', re.IGNORECASE)
# The line of dashes under the header of a Markdown table.
_MARKDOWN_RULE = re.compile(r"[\s|:]*---[\s|:+-]*")
# The two ways in which a CSV file keeps a spreadsheet from computing a cell: '=1+1 and ="007".
_ESCAPED_FORMULA = re.compile(r"""'([\s']*[=+\-@].*)|="([^"]*)\"""", re.DOTALL)
_UNCLOSED = (
    "a cell opens with a quotation mark but does not end with one; "
    "put the whole cell in quotation marks and double those inside it"
)


def delimited_rows(lines: Iterator[Row], sample: list[str], layout: Layout) -> Iterator[Row]:
    """Split the `peekable` lines into cells, at the separator that suits the `sample` of them."""
    declared = _DECLARED_SEPARATOR.fullmatch(sample[0])
    found = declared[1] if declared else _find_separator(sample, layout)
    # A file of one column is split at a character that no text holds, so quotes are still read.
    separator = found or "\x1f"
    for row in lines:
        text = "".join(row.cells)
        if (declared and text == sample[0]) or (found == "|" and _MARKDOWN_RULE.fullmatch(text)):
            continue
        if row is PAUSE or (separator == " " and text.startswith("# ")):
            yield row
            continue
        cells, fault = _parse_line(text, lines, separator, lenient=not found)
        if found != "\t" and ("'" in text or '="' in text):
            cells = list(map(_unescape_formula, cells))
        spaced = separator in ",;" and 0 < text.count(separator) == text.count(f"{separator} ")
        yield Row(row.line, cells, row.fault or fault, text, spaced)


def _find_separator(lines: list[str], layout: Layout) -> str | None:
    """Find the separator that a known header or most lines hold. None means one column."""
    if 2 * sum("\t" in line.strip() for line in lines) > len(lines):
        return "\t"
    if layout.is_one_column(lines):
        return None

    def fit(separator: str) -> tuple[int, int]:
        widths = [len(_split(line, separator)) for line in lines]
        return sum(width > 1 for width in widths), median_low(widths)

    for separator in sorted(_SEPARATORS, key=fit, reverse=True):
        splits = [len(_split(line, separator)) > 1 for line in lines]
        for n, line in enumerate(lines[:MAX_TITLE_ROWS]):
            row = Row(0, _split(line, separator), spaced=f"{separator} " in line)
            if splits[n] and layout.is_known_header(row) and (n == 0 or mean(splits[n:]) > 1 / 2):
                return separator
        if layout.may_be_one_column(lines):
            # The comma of `lamp, tall` belongs to the term, so that line votes against splitting.
            # The comma of `1,000` or `ps4,9` may be either, so such a line has no vote.
            splits = []
            for line in lines:
                cells = _split(re.sub(r"[,;] |(?<=\d),(?=\d)", "", line), separator)
                if len(cells) > 1 or not re.search(r"\d,\d", line):
                    splits.append(len(cells) > 1)
        # Half of the lines must split. Where the table must have two columns, a quarter is enough,
        # since the other lines can only be titles.
        if 2 * layout.min_columns * sum(splits) > len(splits):
            return separator
    return " " if layout.min_columns > 1 else None


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator), [])


def _unescape_formula(cell: str) -> str:
    return (match[1] or match[2]) if (match := _ESCAPED_FORMULA.fullmatch(cell)) else cell


def _parse_line(
    text: str, lines: Iterator[Row], separator: str, lenient: bool
) -> tuple[list[str], str]:
    """Return the cells of the line `text`, and what is wrong with it, if anything.

    A quoted cell may run on over the following `lines`, unless those look like rows themselves. If
    `lenient`, a quotation mark that does not close a cell is part of the text, as in `"big" deal`.
    """
    if separator == " ":
        text = re.sub(r"\s+", " ", text).strip()
    split = [cell.lstrip(" ") for cell in text.rstrip("\r\n").split(separator)]
    if '"' not in text:
        return split, ""
    taken: list[Row] = []

    def following_lines() -> Iterator[str]:
        for row in peek(lines) if separator != " " else ():
            taken.append(row)
            yield from row.cells

    # This is the result if the quotation marks turn out not to be CSV's. One that is alone in its
    # cell is a ditto mark, which gets a message of its own later.
    unquoted = split, "" if lenient or '"' in map(str.strip, split) else _UNCLOSED
    rest = chain([text], following_lines())
    try:
        cells = next(csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return unquoted
    if taken:
        # A stray quotation mark may have swallowed whole rows, which show by their separators.
        # Separators with a space after them are taken for prose, unless the file writes them so.
        before, cell = next((n, cell) for n, cell in enumerate(cells) if re.search("[\r\n]", cell))
        prose = separator != "\t" and f"{separator} " not in text.partition('"')[0]
        separators = re.compile(re.escape(separator) + ("(?! )" if prose else ""))
        needed = max(before - 1, 2 if len(cells) > 2 else 1)
        if any(len(separators.findall(line)) >= needed for line in cell.splitlines()[1:]):
            return unquoted
    for _ in taken:
        next(lines)
    return cells, next((row.fault for row in taken if row.fault), "")
