"""Where a table starts, and whether its first row names the columns."""

from lexrel.pairs.formats.column_names import (
    PREDICTION_NAMES,
    VAGUE_NAME,
    find_label,
    find_sides,
    plain,
)
from lexrel.pairs.formats.columns import (
    NUMBER,
    Columns,
    column_values,
    holds_numbers,
    label_family,
)
from lexrel.pairs.formats.rows import Row, TableError
from lexrel.progress import notify

MAX_TITLE_ROWS = 30


def split_header(
    sample: list[Row], columns: Columns, labelled: bool
) -> tuple[Row | None, list[Row]]:
    """The header, if there is one, and the rows below it. Title rows are left out."""
    start = next((index for index, row in enumerate(sample) if row.filled() > 1), None)
    if start is None:
        raise TableError(
            "there is only one column; separate the columns by tabs, commas, semicolons or |",
            sample[0].line,
        )
    if columns.header is not False:
        for index, row in enumerate(sample[:MAX_TITLE_ROWS]):
            below = sample[index + 1 :]
            if _is_surely_header(row, columns) and not any(
                _shares_a_label(above, below) for above in sample[start:index]
            ):
                return row, below
    first, *rest = sample[start:]
    if columns.header is not False and (
        columns.header or columns.names() or _is_header(first, rest, labelled)
    ):
        return first, rest
    if start:
        notify(f"note: the pairs start on line {first.line}; what is above it is taken for a title")
    return None, sample[start:]


def _is_surely_header(row: Row, columns: Columns) -> bool:
    if columns.names():
        return row.filled() > 1 and {*map(plain, columns.names())} <= {*map(plain, row.cells)}
    sides = find_sides(row.cells)
    # Left and right are antonyms too, so those two names alone prove nothing.
    return sides is not None and (
        bool(find_label(row.cells, PREDICTION_NAMES))
        or plain(row.cells[sides[0]]) in ("word1", "term1")
    )


def _shares_a_label(row: Row, below: list[Row]) -> bool:
    """Whether a cell of the row is a label like those under it, which makes the row a pair."""
    filled = [
        (place, cell.strip().casefold()) for place, cell in enumerate(row.cells) if cell.strip()
    ]
    for order, (place, cell) in enumerate(filled):
        values = column_values(below, place)
        if order >= 2 and cell in values:
            return True
        # The families must agree: "antonym" over ones and zeros is a column's name.
        family, family_below = label_family([cell]), label_family(values)
        too_few_to_tell = order >= 2 and len(values) < 3 and not family_below
        if family and (family is family_below or too_few_to_tell):
            return True
    return False


def _is_header(first: Row, rest: list[Row], labelled: bool) -> bool:
    cells = [cell.strip() for cell in first.cells if cell.strip()]
    if cells == [str(number) for number in range(len(cells))]:  # pandas' own names
        return True
    if _shares_a_label(first, rest):
        return False
    # A word over a column of numbers.
    if len(rest) > 1 and any(
        cell.strip()
        and not NUMBER.fullmatch(cell.strip())
        and holds_numbers(column_values(rest, place))
        for place, cell in enumerate(first.cells)
    ):
        return True
    if len(cells) > 2 and find_label(cells[2:], PREDICTION_NAMES):
        return True
    if sides := find_sides(first.cells):
        if len(cells) == 2 and cells[0].isalpha() and plain(first.cells[sides[0]]) != "left":
            notify(
                f"note: line {first.line} is read as a header; if it is a pair, give --no-header"
            )
        return True
    words = [cell for cell in cells if not NUMBER.fullmatch(cell)]
    if labelled or len(words) > 2 or _stands_out(words, rest):
        raise TableError(
            f"can't tell whether {', '.join(map(repr, cells[:4]))} is a header or a pair; "
            "give --header or --no-header",
            first.line,
        )
    return False


def _stands_out(cells: list[str], rest: list[Row]) -> bool:
    """With no labels to go by, only its wording or its style can set a header apart."""

    def styled(cell: str) -> bool:
        return cell[:1].isupper() or "_" in cell

    others = [cell.strip() for row in rest for cell in row.cells]
    return any(VAGUE_NAME.fullmatch(plain(cell)) for cell in cells) or (
        bool(others) and all(map(styled, cells)) and 2 * sum(map(styled, others)) < len(others)
    )
