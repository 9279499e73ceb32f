"""What stands beside the terms in a list: the names of columns, figures, ids and totals."""

import re

from lexrel.pairs.formats.column_names import plain
from lexrel.pairs.formats.contents import BINARY, Column

# A header for terms may have only these words in front, since "long term" is itself a term.
TERM_HEADER = re.compile(
    r"(?:top|site|user|search|query|organic|target)*(?:terms?|keywords?|quer(?:y|ies)|words?)"
    r"(?:text|string)?|search(?:phrase|text|string)s?|headwords?|keyphrases?"
)
# A name such as `Customer search term` is too loose to find a header by, but in a header it
# makes its column as likely as one with a usual name.
LOOSE_TERM_HEADER = re.compile(r".*(?:terms?|keywords?|quer(?:y|ies)|phrases?)(?:text|string)?")
OTHER_HEADER = re.compile(r"(?:.*[ _-])?(?i:id|index|sku|url|date)|.*[a-z]I[dD]")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# A count, a share, a price, a date or a time: digits, with no words but months and units.
FIGURE = re.compile(rf"(?=.*\d)(?:[\W\d]|{_MONTH}|[ap]m|utc|usd|eur|gbp|(?<=\d)[etzkms])+")
# What exports write in place of a figure, and the bullets of a list. Google Trends writes
# "Breakout" for a rise that is too steep to state.
PLACEHOLDER = re.compile(
    r"[-*\u2013\u2014\u2022]+|#?n/?a|#\S+!|nan|null|none|-?inf(?:inity)?|breakout"
)
ADDRESS = re.compile(r"(?:https?://|/)\S*|(?=.*\d)[0-9a-f-]{16,}")
TOTAL = re.compile(r"(?:grand |sub-?)?totals?(?: ?[:(].*)?|sum", re.IGNORECASE)


def names_terms(cell: str) -> bool:
    """Whether the cell is a header such as `Search term`. `#word` is a hashtag."""
    return bool(TERM_HEADER.fullmatch(plain(cell))) and not re.match(r"\s*[#@]\w", cell)


def holds_name(cells: list[str], name: str | None) -> bool:
    return name is not None and any(plain(cell) == plain(name) for cell in cells if cell)


def names_a_column(cells: list[str], name: str | None = None) -> bool:
    """Whether a cell is a usual header for terms, or the `name` that the user gave."""
    return any(map(names_terms, cells)) or holds_name(cells, name)


def is_figure(cell: str) -> bool:
    return bool(FIGURE.fullmatch(cell.strip().casefold()))


def is_wording(cell: str) -> bool:
    """Whether the cell holds anything but a figure, or the mark of a missing one."""
    text = cell.strip().casefold()
    return bool(text) and not (FIGURE.fullmatch(text) or PLACEHOLDER.fullmatch(text))


def holds_figures(column: Column) -> bool:
    """Whether at least nine in ten values are figures. The rest may be a second table's header."""
    return bool(column.values) and 10 * sum(map(is_wording, column.values)) <= len(column.values)


def holds_counts(column: Column) -> bool:
    """Whether it has figures, and not only the marks of missing ones."""
    return holds_figures(column) and any(map(is_figure, column.values))


def holds_codes(column: Column) -> bool:
    """Whether its values differ only in their digits, as ids and part numbers do."""
    shapes = {re.sub(r"\d+", "0", value) for value in column.values}
    return len(shapes) == 1 < column.variety and " " not in shapes.pop()


def holds_no_terms(column: Column) -> bool:
    """Whether it holds remarks, figures, addresses, yes and no, or row numbers such as q1, q2.

    Other codes are not ruled out, since people search for part numbers.
    """
    digits = [re.sub(r"\D", "", value).lstrip("0") or "0" for value in column.values]
    counts_rows = any(all(d == str(n) for n, d in enumerate(digits, first)) for first in (0, 1))
    return (
        column.remarks
        or column.mostly(FIGURE)
        or column.mostly(ADDRESS)
        or all(map(BINARY.fullmatch, column.values))
        or (counts_rows and holds_codes(column))
    )
