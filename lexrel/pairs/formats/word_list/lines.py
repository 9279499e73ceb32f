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
from lexrel.pairs.formats.word_list.synonym_files import refuse_rules

# The comma of `1,000` or `10,000 steps` parts no columns.
LEADING_NUMBER = re.compile(r"^\W?\d{1,3}(?:,\d{3})+\b")
# One space parts no columns, except after the count of `uniq -c`, a list's number or a bullet.
COUNT_MARGIN = re.compile(r"^( +\d+|\d{7,})(?: +|$)")
LIST_MARGIN = re.compile(r"^ *(\d+[.)]|[-*\u2022]) +")
# Each way of setting out columns with spaces: what most lines then hold, and the gap that follows
# a cell, with that cell's end as its group.
SPACED_COLUMNS = {
    COUNT_MARGIN: COUNT_MARGIN,
    LIST_MARGIN: LIST_MARGIN,
    re.compile(r"^ *\d+  |  [\d.,%]+\s*$"): re.compile(r"(\S) {2,}(?=\S)"),
}
QUOTED = re.compile(r'"((?:[^"]|"")*)"')
OPENS_A_QUOTE, CLOSES_A_QUOTE = re.compile(r'"\w[^"]*'), re.compile(r'[^"]*[^"\d]"\s*')
JSON_ESCAPE = re.compile(r'^".*\\(?:u[0-9a-f]{4}|".).*$')


def list_rows(lines: Iterator[Row], name: str | None) -> Iterator[Row]:
    """The lines as rows. `name` is the user's name for the column of terms, if any."""
    sample = arrived(lines)
    # Tables and synonyms files have comments of any form. A list of hashtags has little else.
    telling = [row for row in sample if not row.cells[0].startswith(("#", "// ", "```"))]
    telling = telling if len(telling) > 1 else [row for row in sample if row.cells[0][:2] != "# "]
    texts = [row.cells[0].rstrip("\r\n") for row in telling]
    if texts and DECLARED_SEPARATOR.fullmatch(texts[0]):
        return delimited_rows(lines)
    refuse_rules(telling)
    if parting := [one for one in SEPARATORS if _parts_columns(one, texts, name)]:
        likeliest = likeliest_separator(texts)
        return delimited_rows(lines, likeliest if likeliest in parting else parting[0])
    for sign, gap in SPACED_COLUMNS.items():
        if 2 * sum(bool(sign.search(text)) for text in texts) > max(len(texts), 2):
            return (
                row._replace(cells=gap.sub("\\1\t", row.cells[0]).split("\t"), text=row.cells[0])
                for row in lines
            )
    return (_one_cell(row, lines) for row in lines)


def _parts_columns(separator: str, texts: list[str], name: str | None) -> bool:
    """Whether most lines hold the separator, or a header does. A term's own comma is rare."""
    rows = [next(csv.reader([LEADING_NUMBER.sub("0", t)], delimiter=separator)) for t in texts]
    parted = [len(cells) > 1 for cells in rows]
    for index, cells in enumerate(rows[:MAX_TITLE_ROWS]):
        if parted[index] and names_a_column(cells, name):
            below = parted[index + 1 :]
            if 2 * sum(below) > len(below) or (index == 0 and f"{separator} " not in texts[0]):
                return True
    return 2 * sum(parted) > len(parted)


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
