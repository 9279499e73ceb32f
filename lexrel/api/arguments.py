"""Checks the pairs and terms that a program passes in: as rows, a data frame or a file."""

from collections.abc import Iterable, Iterator, Mapping, Set, Sized
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, cast

from lexrel.errors import LexrelError
from lexrel.pairs.formats.column_names import find_sides
from lexrel.pairs.formats.columns import find_columns
from lexrel.pairs.formats.rows import SAMPLE_ROWS, Row, TableError, cell_text
from lexrel.pairs.reader import AUTOMATIC, Columns, read_with_spellings
from lexrel.pairs.table import Pairs, make_pairs
from lexrel.pairs.terms import INVISIBLE, check_term


def _check_rows(rows: Any, shape: tuple[str, ...]) -> Iterator[Any]:
    """Yield the rows as tuples. Refuse text, dicts and sets, which would unpack into nonsense."""
    wanted = f"each pair must be ({', '.join(shape)})"
    if isinstance(rows, str | PathLike) or not isinstance(rows, Iterable):
        raise LexrelError(f"{wanted}, in a list or a data frame, but this is {rows!r:.60}")
    for row in rows:
        ordered = isinstance(row, Iterable | Sized) and not isinstance(row, str | Mapping | Set)
        cells = tuple(row) if ordered else ()
        if len(cells) != len(shape) or not all(isinstance(term, str) for term in cells[:2]):
            hint = "; of a dict, give .items()" if isinstance(rows, Mapping) else ""
            raise LexrelError(f"{wanted}, the terms as text, but one is {row!r:.60}{hint}")
        # NumPy's strings are converted, so that the answers hold plain ones.
        yield (*map(str, cells[:2]), *cells[2:])


def _is_frame(given: object) -> bool:
    return isinstance(given, Sized) and hasattr(given, "columns") and hasattr(given, "dtypes")


def _frame_rows(frame: Any, columns: Columns, labelled: bool) -> Iterator[tuple[Any, ...]]:
    """Return a polars or pandas frame's terms and labels, finding its columns as for a file."""
    header = Row(0, [str(name) for name in frame.columns])
    values = (
        [frame[name] for name in frame.columns]
        if hasattr(frame, "iter_rows")
        else [column for _, column in frame.items()]
    )
    if not labelled and len(values) == 2:
        places: Iterable[int | None] = find_sides(header.cells) or (0, 1)
    else:
        first = islice(zip(*values, strict=True), SAMPLE_ROWS)
        sample = [Row(0, list(map(cell_text, row))) for row in first]
        try:
            places = find_columns(header, sample, columns, labelled, predictions=False)
        except TableError as error:
            # The message names the command's options. In Python they are arguments of `train`.
            cause = error.with_remedy(columns.options() if labelled else ()).replace("--", "")
            raise LexrelError(f"the data frame: {cause}") from None
    wanted = islice(places, 3 if labelled else 2)
    return zip(*(values[cast(int, place)] for place in wanted), strict=True)


def check_pairs(given: Any) -> Iterator[tuple[str, str]]:
    """Yield the unlabelled pairs of a list, an array or a data frame."""
    rows = _frame_rows(given, AUTOMATIC, labelled=False) if _is_frame(given) else given
    return _check_rows(rows, ("left", "right"))


def check_terms(given: Any) -> Iterator[str]:
    """Yield the checked terms of a list, an array or a column, without the blank ones."""
    if isinstance(given, str | PathLike) or not isinstance(given, Iterable) or _is_frame(given):
        raise LexrelError(f"the terms must be a list or one column, but this is {given!r:.60}")
    for term in given:
        if not isinstance(term, str):
            raise LexrelError(f"a term must be text, not {term!r:.60}")
        if INVISIBLE.sub("", term).strip():
            yield check_term(str(term))


def _label(value: object) -> str:
    if not cell_text(value) or type(value).__name__ == "NAType":
        raise LexrelError("a pair has no label")
    return check_term(str(value))


def labelled_pairs(given: Any, columns: Columns) -> tuple[Pairs, dict[str, str]]:
    """Return the pairs with their labels in lower case, and each label's original spelling."""
    if isinstance(given, str | PathLike):
        return read_with_spellings(Path(given), columns)
    if _is_frame(given):
        given = _frame_rows(given, columns, labelled=True)
    elif columns.adjustable and columns != AUTOMATIC:
        raise LexrelError("column options are for a file or a data frame, not for rows")
    rows = [
        (check_term(left), check_term(right), _label(label))
        for left, right, label in _check_rows(given, ("left", "right", "label"))
    ]
    spellings = {label.lower(): label for _, _, label in reversed(rows)}
    return make_pairs((left, right, label.lower()) for left, right, label in rows), spellings
