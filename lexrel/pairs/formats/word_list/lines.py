"""Whether the lines of a text file are terms as they stand, or the rows of a table."""

import csv
import json
import re
from collections.abc import Iterator
from contextlib import suppress

from lexrel.pairs.formats.delimited import (
    DECLARED_SEPARATOR,
    SEPARATORS,
    delimited_rows,
    likeliest_separator,
    unguarded,
)
from lexrel.pairs.formats.header import MAX_TITLE_ROWS
from lexrel.pairs.formats.rows import Row, ahead, arrived
from lexrel.pairs.formats.word_list.cell_kinds import names_a_column
from lexrel.pairs.formats.word_list.layout import header_name
from lexrel.pairs.formats.word_list.synonym_files import refuse_rules

# A term can hold a comma or semicolon before a number, as `1,000`, `cola 0,5` and `cable, 2m` do.
OWN_SEPARATOR = re.compile(r"(?<=\d),(?=\d)|[,;](?= +\d)")
# One space parts no columns, except after the count of `uniq -c`, a list's number or a bullet.
COUNT_MARGIN = re.compile(r"^( *\d+)(?: +|$)")
LIST_MARGIN = re.compile(r"^ *(\d+[.)]|[-*\u2022]) +")
# `uniq -c` pads its counts to seven characters on Linux, and to four on macOS.
COUNT_WIDTHS = ({7}, {4})
PADDED_NUMBER = re.compile(r"^ *\d+  |  [\d.,%]+\s*$")
PADDING = re.compile(r"(\S) {2,}(?=\S)")
QUOTED = re.compile(r'"((?:[^"]|"")*)"')
OPENS_A_QUOTE, CLOSES_A_QUOTE = re.compile(r'"\w[^"]*'), re.compile(r'[^"]*[^"\d]"\s*')
JSON_ESCAPE = re.compile(r'^".*\\(?:u[0-9a-f]{4}|".).*$')


def list_rows(lines: Iterator[Row], column: str | None) -> Iterator[Row]:
    """The lines as rows. `column` is the user's `--column`, if any."""
    sample = arrived(lines)
    # Lines that start with # are left out as comments, unless they are nearly all there is, as in a
    # list of hashtags.
    telling = [row for row in sample if not row.cells[0].startswith(("#", "// ", "```"))]
    telling = telling if len(telling) > 1 else [row for row in sample if row.cells[0][:2] != "# "]
    texts = [row.cells[0].rstrip("\r\n") for row in telling]
    if texts and DECLARED_SEPARATOR.fullmatch(texts[0]):
        return delimited_rows(lines)
    refuse_rules(telling)
    if parting := [one for one in SEPARATORS if _parts_columns(one, texts, column)]:
        likeliest = likeliest_separator(texts)
        return delimited_rows(lines, likeliest if likeliest in parting else parting[0])
    if gap := _gap_between_columns(texts):
        return (
            row._replace(cells=gap.sub("\\1\t", row.cells[0]).split("\t"), text=row.cells[0])
            for row in lines
        )
    return (_one_cell(row, lines) for row in lines)


def _parts_columns(separator: str, texts: list[str], column: str | None) -> bool:
    """Whether a header holds the separator, or most lines do where a term would not."""

    def split(text: str) -> list[str]:
        return next(csv.reader([text], delimiter=separator))

    name, rows = header_name(column), list(map(split, texts))
    parted = [len(cells) > 1 for cells in rows]
    for index, cells in enumerate(rows[:MAX_TITLE_ROWS]):
        if parted[index] and names_a_column(cells, name):
            below = parted[index + 1 :]
            if 2 * sum(below) > len(below) or (index == 0 and f"{separator} " not in texts[0]):
                return True
    # A column's number tells us that there are columns.
    if column and not name:
        return 2 * sum(parted) > len(parted)
    sure = [text for text in texts if len(split(OWN_SEPARATOR.sub("", text))) > 1]
    # Among rows such as `sofa,30`, the line `ps4,9` is a row too, and does not count against them.
    unspaced = sum(f"{separator} " not in text for text in sure)
    return 2 * len(sure) > len(texts) or unspaced > parted.count(False)


def _gap_between_columns(texts: list[str]) -> re.Pattern[str] | None:
    """Where spaces part the cells, the pattern of a gap, with the end of a cell as its group."""
    most = max(len(texts), 2) / 2
    counts = [match[1] for text in texts if (match := COUNT_MARGIN.match(text))]
    widths = {len(count) for count in counts if count.startswith(" ")}
    if len(counts) == len(texts) > most and widths in COUNT_WIDTHS:
        return COUNT_MARGIN
    if sum(bool(LIST_MARGIN.match(text)) for text in texts) > most:
        return LIST_MARGIN
    # Padding varies with the length of the cells. The same gap in each line is part of the terms.
    padded = list(filter(PADDED_NUMBER.search, texts))
    gaps = {tuple(len(gap[0]) for gap in PADDING.finditer(text)) for text in padded}
    return PADDING if len(padded) > most and len(gaps) > 1 else None


def _one_cell(line: Row, coming: Iterator[Row]) -> Row:
    text, fault = line.cells[0], line.fault
    if OPENS_A_QUOTE.fullmatch(text) and CLOSES_A_QUOTE.fullmatch(
        next(ahead(coming), line).cells[0]
    ):
        fault = fault or "the term in quotation marks holds a line break"
    return Row(line.line, [_unquoted(text)], fault, text)


def _unquoted(line: str) -> str:
    """The one cell of a line of CSV, or the one string of a line of JSON Lines."""
    text = line.strip()
    if JSON_ESCAPE.match(text):
        with suppress(ValueError):
            return json.loads(text)
    quoted = QUOTED.fullmatch(text)
    return unguarded(quoted[1].replace('""', '"') if quoted else text)
