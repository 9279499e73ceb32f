"""Whether a row of a pair table names the columns, or is a pair."""

import re

from lexrel.pairs.formats.column_names import (
    LABEL_NAMES,
    LOOSE_LABEL_NAMES,
    find_label,
    find_sides,
    plain,
)
from lexrel.pairs.formats.columns import NAME_THE_COLUMNS
from lexrel.pairs.formats.contents import NUMBER, RELATION, Column, words_over_figures
from lexrel.pairs.formats.rows import Row, TableError
from lexrel.pairs.formats.source import Source
from lexrel.pairs.label_names import FULL_NAMES

# "left, right" could be a pair of antonyms, so a header must also hold one of these names.
NO_TERM = {*LABEL_NAMES, "word1", "term1", "worda", "terma"}
# Names that suggest a header, but don't tell which of the two terms a column holds.
VAGUE_NAME = re.compile(r"(?:word|term|query|candidate|keyword|headword|phrase|id|index)s?|\w+\d")


def names_columns(row: Row, wanted: list[str]) -> bool:
    """Whether the row has the names that the user gave or, with none, known ones."""
    names = set(map(plain, row.cells))
    if wanted:
        return names.issuperset(map(plain, wanted))
    return not NO_TERM.isdisjoint(names) and find_sides(row.cells) is not None


def can_only_be_a_header(row: Row) -> bool:
    """True of `word1,word2,label`, but not of `head,tail,type`, which could be a pair as well."""
    names = set(map(plain, row.cells)) - set(LOOSE_LABEL_NAMES)
    if NO_TERM.isdisjoint(names) or any(map(RELATION.fullmatch, names)):
        return False
    return find_sides(row.cells) is not None


def _has_a_label(row: Row, below: list[Row]) -> bool:
    """Whether a cell of the row is a label like those under it, which makes the row a pair."""
    own = (Column.of([row], place) for place in range(len(row.cells)))
    for order, cell in enumerate(cell for cell in own if cell.values):
        column = Column.of(below, cell.place)
        alike = FULL_NAMES if cell.values[0] in FULL_NAMES else cell.values
        if order >= 2 and any(value in alike for value in column.values):
            return True
        # The kinds of label must agree: "antonym" over ones and zeros is a column's name.
        too_few_to_tell = order >= 2 and len(column.values) < 3 and not column.family
        if cell.family and (cell.family is column.family or too_few_to_tell):
            return True
    return False


def is_header(first: Row, rest: list[Row], source: Source, labelled: bool) -> bool:
    """Whether the first row is a header. It is refused if it could as well be a pair."""
    cells = [cell.strip() for cell in first.cells if cell.strip()]
    words = [cell for cell in cells if not NUMBER.fullmatch(cell)]
    if _has_a_label(first, rest):
        return False
    over_figures = len(rest) > 1 and words_over_figures(first, rest)
    if over_figures or find_label(cells[2:]) or find_sides(cells):
        if all(map(str.isalpha, cells)) and not find_label(cells) and plain(cells[0]) != "left":
            remedies = ("if it is a pair, give --no-header", f"if it is a pair, {NAME_THE_COLUMNS}")
            source.note([first.line], "read as a header", *remedies)
        return True
    if labelled and any(Column.of([first, *rest], n).numeric for n in range(2, len(cells))):
        # The row has a number where all the others have one, so that is its rating.
        return False

    def styled(cell: str) -> bool:
        return cell[:1].isupper() or "_" in cell

    # With no labels to go by, only its wording or its style can set a header apart.
    others = [cell.strip() for row in rest for cell in row.cells]
    stands_out = all(map(styled, words)) and 2 * sum(map(styled, others)) < len(others)
    vague = any(VAGUE_NAME.fullmatch(plain(word)) for word in words)
    if labelled or len(words) > 2 or stands_out or vague:
        shown = ", ".join(map(repr, cells[:4]))
        cause = f"can't tell whether {shown} is a header or a pair"
        raise TableError(cause, first.line, "give --header or --no-header", NAME_THE_COLUMNS)
    return False
