"""Decides whether a row of a pair table is a header or a pair."""

import re

from lexrel.pairs.formats import column_names as known
from lexrel.pairs.formats.column_names import find_label, find_sides, plain_name
from lexrel.pairs.formats.columns import NAME_THE_COLUMNS
from lexrel.pairs.formats.contents import NUMBER, RELATION, Column, has_words_over_figures
from lexrel.pairs.formats.rows import Row, TableError
from lexrel.pairs.formats.source import Source
from lexrel.pairs.label_names import FULL_NAMES

# "left, right" could be a pair of antonyms, so a known header must also hold one of these names.
HEADER_WORDS = {*known.LABEL_NAMES, "word1", "term1", "worda", "terma"}
# Names that suggest a header, but don't tell which of the two terms a column holds.
_VAGUE_NAME = re.compile(r"(?:word|term|query|candidate|keyword|headword|phrase|id|index)s?|\w+\d")


def is_known_header(row: Row, wanted: list[str]) -> bool:
    """Whether the row has the column names that the user gave or, if none, the usual ones."""
    names = set(map(plain_name, row.cells))
    if wanted:
        return names.issuperset(map(plain_name, wanted))
    return not HEADER_WORDS.isdisjoint(names) and find_sides(row.cells) is not None


def can_only_be_header(row: Row) -> bool:
    """True of `word1,word2,label`, but not of `head,tail,type`, which could be a pair as well."""
    names = set(map(plain_name, row.cells)) - set(known.LOOSE_LABEL_NAMES)
    if HEADER_WORDS.isdisjoint(names) or any(map(RELATION.fullmatch, names)):
        return False
    return find_sides(row.cells) is not None


def _has_label(row: Row, below: list[Row]) -> bool:
    """Whether a cell of the row is a label like those under it, which makes the row a pair."""
    cells = (Column.from_rows([row], place) for place in range(len(row.cells)))
    for order, cell in enumerate(cell for cell in cells if cell.values):
        column, after_terms = Column.from_rows(below, cell.place), order >= 2
        alike = FULL_NAMES if cell.values[0] in FULL_NAMES else cell.values
        if after_terms and any(value in alike for value in column.values):
            return True
        # The kinds of label must agree: "antonym" over ones and zeros is a column's name.
        too_few_to_tell = after_terms and len(column.values) < 3 and not column.label_kind
        if cell.label_kind and (cell.label_kind is column.label_kind or too_few_to_tell):
            return True
    return False


def _is_styled(cell: str) -> bool:
    """Whether the cell is written as column names often are: capitalised, or with underscores."""
    return cell[:1].isupper() or "_" in cell


def is_header(first: Row, rest: list[Row], source: Source, labelled: bool) -> bool:
    """Whether a first row that is no known header is still one. If that is unclear, refuse it."""
    if _has_label(first, rest):
        return False
    cells = [cell.strip() for cell in first.cells if cell.strip()]
    over_figures = len(rest) > 1 and has_words_over_figures(first, rest)
    if over_figures or find_label(cells[2:]) or find_sides(cells):
        # A header of ordinary words, such as `head,tail`, might be a pair, so the user is told.
        usual = find_label(cells) or plain_name(cells[0]) == "left"
        if all(map(str.isalpha, cells)) and not usual:
            remedies = ("if it is a pair, give --no-header", f"if it is a pair, {NAME_THE_COLUMNS}")
            source.note([first.line], "read as a header", *remedies)
        return True
    after_terms = (Column.from_rows([first, *rest], n) for n in range(2, len(cells)))
    if labelled and any(column.is_numeric for column in after_terms):
        # The row has a number where all the others have one, so it is a pair with its rating.
        return False
    # With no labels to go by, only its wording or its style can set a header apart.
    words = [cell for cell in cells if not NUMBER.fullmatch(cell)]
    others = [cell.strip() for row in rest for cell in row.cells]
    stands_out = all(map(_is_styled, words)) and 2 * sum(map(_is_styled, others)) < len(others)
    vague = any(_VAGUE_NAME.fullmatch(plain_name(word)) for word in words)
    if labelled or len(words) > 2 or stands_out or vague:
        cause = f"can't tell whether {', '.join(map(repr, cells[:4]))} is a header or a pair"
        raise TableError(cause, first.line, "give --header or --no-header", NAME_THE_COLUMNS)
    return False
