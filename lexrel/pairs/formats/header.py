"""Where a table starts, and whether its first row names the columns."""

import re

from lexrel.pairs.formats.column_names import (
    LABEL_NAMES,
    LOOSE_LABEL_NAMES,
    find_label,
    find_sides,
    plain,
)
from lexrel.pairs.formats.columns import NAME_THE_COLUMNS, Columns
from lexrel.pairs.formats.contents import NUMBER, RELATION, Column
from lexrel.pairs.formats.rows import Row, TableError
from lexrel.pairs.formats.source import Source
from lexrel.pairs.label_names import FULL_NAMES

MAX_TITLE_ROWS = 30
COMMENT = re.compile(r"(?:#+|//)\s+\S")
# "left, right" could be a pair of antonyms, so a header must also hold one of these names.
NO_TERM = {*LABEL_NAMES, "word1", "term1", "worda", "terma"}
# Names that suggest a header, but don't tell which of the two terms a column holds.
VAGUE_NAME = re.compile(r"(?:word|term|query|candidate|keyword|headword|phrase|id|index)s?|\w+\d")


def is_comment(row: Row, header: Row | None = None) -> bool:
    """Whether the row is a comment. In quotation marks, `# of pins` is a term."""
    first = row.cells[0] if row.cells else ""
    if not first.startswith(("#", "//")):
        return False
    marked = bool(COMMENT.match(first))
    if row.filled() == 1:
        marked = marked or first.startswith("#")
    elif row.text.startswith('"') or _is_an_answer(row, header):
        return False
    # NumPy and others write the header as a comment.
    return marked and not (names_columns(row) or {"left", "right"} <= {*map(plain, row.cells)})


def _is_an_answer(row: Row, header: Row | None) -> bool:
    """Whether the row is one of lexrel's own answers, as in a review. Those are never comments."""
    ours = header and header.cells[:4] == ["left", "right", "relation", "probability"]
    return bool(ours and len(row.cells) > 3 and NUMBER.fullmatch(row.cells[3].strip()))


def names_columns(row: Row) -> bool:
    return not NO_TERM.isdisjoint(map(plain, row.cells)) and find_sides(row.cells) is not None


def can_only_be_a_header(row: Row) -> bool:
    """True of `word1,word2,label`, but not of `head,tail,type`, which could be a pair as well."""
    names = set(map(plain, row.cells)) - set(LOOSE_LABEL_NAMES)
    if NO_TERM.isdisjoint(names) or any(map(RELATION.fullmatch, names)):
        return False
    return find_sides(row.cells) is not None


def split_header(
    source: Source, sample: list[Row], given: Columns, labelled: bool
) -> tuple[Row | None, list[Row]]:
    """The header, if there is one, and the rows below it. Titles and comments are left out."""
    rows = [row for row in sample if given.all_rows or not is_comment(row, sample[0])]
    start = next((index for index, row in enumerate(rows) if row.filled() > 1), None)
    if start is None:
        cause = "there is only one column; separate the columns by tabs, commas, semicolons or |"
        raise TableError(sample[0].fault or cause, sample[0].line)
    first, *rest = rows = rows[start:]
    if given.header is False:
        return None, rows
    wanted = set(map(plain, given.names()))
    for index, row in enumerate(rows[:MAX_TITLE_ROWS]):
        if wanted <= set(map(plain, row.cells)) if wanted else names_columns(row):
            below = rows[index + 1 :]
            pair = _pair_above(rows[:index], row, below, named=bool(wanted))
            if pair is None:
                return row, below
            in_the_body = not (wanted or can_only_be_a_header(row)) and _has_a_label(first, rest)
            if given.header is None and not (given.all_rows or in_the_body):
                left = row.cells[(find_sides(row.cells) or [0])[0]]
                raise TableError(
                    f"this looks like a header, but line {pair.line} like a pair",
                    row.line,
                    f"give --no-header, or --left {left!r} if the table starts here",
                    "put the header on the first line",
                )
    has_header = given.header or wanted or _is_header(source, first, rest, labelled)
    return (first, rest) if has_header else (None, rows)


def _pair_above(above: list[Row], header: Row, below: list[Row], named: bool) -> Row | None:
    """The first row above the header that could be a pair, and so can't be skipped as a title."""
    label = Column.of(below, next(iter(find_label(header.cells)), len(header.cells)))
    set_off = bool(above) and above[-1].line + 1 < header.line
    sure = named or label.family or (set_off and (not label.values or "label" in header.cells))
    for row in above:
        labelled = any(RELATION.fullmatch(cell.strip().casefold()) for cell in row.cells)
        bare_words = not (named or row.spaced) and re.fullmatch("[a-z]+", "".join(row.cells))
        if (labelled and row.filled() > 2) or (bare_words and row.filled() > 1):
            return row
        if _has_a_label(row, below) or (not sure and row.filled() >= 2 + bool(label.values)):
            return row
    return None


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


def _is_header(source: Source, first: Row, rest: list[Row], labelled: bool) -> bool:
    cells = [cell.strip() for cell in first.cells if cell.strip()]
    words = [cell for cell in cells if not NUMBER.fullmatch(cell)]
    if cells == [str(number) for number in range(len(cells))]:  # pandas' own names
        return True
    if _has_a_label(first, rest):
        return False
    over_numbers = len(rest) > 1 and any(
        cell.strip() in words and Column.of(rest, place).numeric
        for place, cell in enumerate(first.cells)
    )
    if over_numbers or find_label(cells[2:]) or find_sides(cells):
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
