"""Finds the columns of the two terms and the label: by option, by name, or by elimination."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lexrel.pairs.formats import column_names as known
from lexrel.pairs.formats.contents import NUMBER, RELATION, Column
from lexrel.pairs.formats.rows import Row, TableError
from lexrel.settings import unknown

COLUMN_NUMBER = re.compile("[0-9]{1,6}")
LAYOUT_OPTIONS = ("--left", "--right", "--label", "--header", "--no-header", "--all-rows")
NAME_THE_COLUMNS = "start the file with the header left,right,relation, in the columns' order"


@dataclass(frozen=True)
class Columns:
    """How to read a table. A column is a name or a number from 1. None means: work it out."""

    left: str | None = None
    right: str | None = None
    label: str | None = None
    header: bool | None = None
    encoding: str | None = None
    # No row below the header is a comment, a footnote or another header.
    all_rows: bool = False
    # False where no option sets the table's layout, so that its errors suggest no option.
    adjustable: bool = True
    # The labels are a system's answers in its own words, which may be long, or empty.
    free_answers: bool = False

    def options(self, predictions: bool = False) -> tuple[str, ...]:
        """The command's options that a message about this table may suggest."""
        # An option for the layout of a file of predictions would change the gold file's too.
        layout = ("--predicted", "--all-rows") if predictions else LAYOUT_OPTIONS
        return ("--encoding", *(layout if self.adjustable else ()))

    def names(self) -> list[str]:
        given = (self.left, self.right, self.label)
        return [name for name in given if name and not COLUMN_NUMBER.fullmatch(name)]


class Positions(NamedTuple):
    left: int
    right: int
    label: int | None


def find_columns(
    header: Row, body: list[Row], given: Columns, labelled: bool, predictions: bool
) -> Positions:
    """Find the terms' and the label's columns. With no header, pass a row of empty names."""
    names, option = header.cells, "--predicted" if predictions else "--label"
    left, right = position(given.left, "--left", header), position(given.right, "--right", header)
    label = position(given.label, option, header)
    table = [Column.of(body, place, name) for place, name in enumerate(names)]
    shown = ", ".join(map(repr, names[:20])) if any(names) else f"1 to {len(names)}"

    roles = "the columns left, right and relation" if labelled else "two columns left and right"
    rename = f"name {roles}" if any(names) else NAME_THE_COLUMNS

    def spare() -> list[Column]:
        free = (c for c in table if c.place not in (left, right, label))
        return [c for c in free if (c.values if body else c.name) and c.name not in ("id", "index")]

    cause = f"can't tell which of the columns {shown} hold the two terms"
    no_terms = TableError(cause, header.line, "give --left and --right", rename)
    if sides := known.find_sides(names):
        if left is None and _rivalled(sides, spare()):
            raise no_terms
        # Naming one side's column as the other side swaps the two.
        sides = sides[::-1] if left == sides[1] or right == sides[0] else sides
        left, right = sides[0] if left is None else left, sides[1] if right is None else right
    wanted = [left, right].count(None)
    if label is None:
        named = [table[n] for n in known.find_label(names, predictions) if n not in (left, right)]
        label = named[0].place if named else _only_label(spare(), wanted, labelled)
        if labelled and label is not None:
            rival = _rival_label(named, spare(), wanted) if named else None
            # Beside predictions, a column of numbers holds the system's confidence.
            rival = rival or (None if predictions else _rival_ratings(table[label], spare()))
            if rival:
                cause = f"the labels could be in {shown_columns(header, [label, rival.place])}"
                remedy = "name the right one label, and no other"
                raise TableError(cause, header.line, f"give {option}", remedy)
    if label is None and labelled:
        cause = f"can't find the labels in the columns {shown}"
        raise TableError(cause, header.line, f"give {option}", rename)
    found = _only_terms(spare(), wanted, label) if wanted else []
    if len(found) != wanted:
        raise no_terms
    left = found.pop(0).place if left is None else left
    right = found.pop(0).place if right is None else right
    if len({left, right, label}) < 3:
        what = "the two terms and the label" if labelled else "the two terms"
        raise TableError(f"{what} must be in different columns", header.line)
    return Positions(left, right, label)


def shown_columns(header: Row, places: Sequence[int]) -> str:
    shown = (repr(header.cell(n)) if header.cell(n) else f"column {n + 1}" for n in places[:20])
    return " or ".join(shown)


def position(given: str | None, option: str, header: Row) -> int | None:
    """Where the column is that the user gave `option`, by name or by number."""
    names, line = header.cells, header.line
    if given is None:
        return None
    if COLUMN_NUMBER.fullmatch(given):
        if 1 <= int(given) <= len(names):
            return int(given) - 1
        raise TableError(f"{option} is {given}, but the columns run from 1 to {len(names)}", line)
    if not any(names):
        raise TableError(f"with --no-header, {option} takes a column number", line)
    places = [place for place, name in enumerate(names) if name.strip() == given] or [
        place for place, name in enumerate(names) if known.plain(name) == known.plain(given)
    ]
    if not places:
        raise TableError(f"{option}: {unknown('column', given, names)}", line)
    if len(places) > 1:
        raise TableError(f"two columns are named {given!r}; give {option} a number", line)
    return places[0]


def _rivalled(sides: tuple[int, int], spare: list[Column]) -> bool:
    """Whether names with two meanings, such as `source` and `target`, may not be the terms.

    They are in doubt if another column is named as a word. Since `source` may say where a pair
    came from, it is also in doubt if a more varied column of text stands before `target`.
    """
    named = [c for side in sides for c in spare if c.place == side]
    return tuple(c.name for c in named) in known.LOOSE_SIDES and any(
        c.name.endswith(("word", "term", "lemma"))
        or (named[0].name == "source" and c.variety > named[0].variety and c.place < max(sides))
        for c in spare
        if c not in named and c.wordy and not c.family and not c.name.endswith("id")
    )


def _may_be_label(column: Column) -> bool:
    """A remark is no label, and neither is `source`, which says where the pair came from."""
    return not column.remarks and column.name != "source"


def _rival_label(named: list[Column], spare: list[Column], wanted: int) -> Column | None:
    """Another column that could hold the labels, as `class` or `type` may mean something else."""
    best, *rivals = named
    if best.name in known.LOOSE_LABEL_NAMES and not best.family:
        others = [c for c in spare if c.wordy and _may_be_label(c)]
        rivals += [c for c in others[wanted:] if c.variety < len(c.values) or best.remarks]
    return next(iter(rivals), None)


def _rival_ratings(label: Column, spare: list[Column]) -> Column | None:
    """A column of ratings beside `label`. In a graded file, those are the true labels."""
    if label.name in known.LABEL_NAMES and label.name not in known.LOOSE_LABEL_NAMES:
        return None
    numbers = [c for c in spare if c.mostly(NUMBER) and not (c.numbers_rows or c.remarks)]
    named = [c for c in numbers if known.RATING.search(c.name)]
    # Where the labels or their header name a relation, other numbers are more likely to be
    # counts or a system's confidence.
    relation = label.family is RELATION or known.RELATION_FLAG.fullmatch(label.name)
    return next(iter(named if relation else named + numbers), None)


def _only_label(spare: list[Column], wanted: int, labelled: bool) -> int | None:
    if len(kept := list(filter(_may_be_label, spare))) > wanted:
        spare = kept
    elif len(spare) <= wanted or not wanted:
        return None
    familiar = [c for c in spare if c.family]
    # Terms can be "true" or "no" too, and a row number can be 1.
    familiar = [c for c in familiar if c in spare[wanted:]] or familiar
    if len(familiar) == 1:
        # Beside another column of text, yes and no or ones and zeros may be a mark of review.
        [only] = familiar
        others = [c for c in spare if c.wordy and c is not only][wanted:]
        doubted = others and (only.name or only.values[0] in ("yes", "no"))
        return None if labelled and doubted and only.family is not RELATION else only.place
    last = spare[-1]
    too_few_to_tell = labelled and len(last.values) <= 3 and not last.numeric
    repeats = last.variety < len(last.values) or too_few_to_tell
    is_label = repeats and all(last.variety <= c.variety for c in spare)
    # Ratings and scores need not repeat. Whole numbers under another name may be counts.
    rated = known.RATING.search(last.name) or not all(map(str.isdecimal, last.values))
    is_label = is_label or bool(labelled and last.numeric and rated)
    return last.place if len(spare) == wanted + 1 and is_label else None


def _only_terms(spare: list[Column], wanted: int, label: int | None) -> list[Column]:
    # A column of numbers is an index or a score, unless the file is too short to tell.
    if len(spare) == wanted and not any(c.numeric and len(c.values) > 2 for c in spare):
        return spare
    # Before the label, a column such as `gloss` can be a term unless it merely repeats.
    early = [c for c in spare if label is None or c.place < label]
    return [c for c in spare if c.wordy or (c in early and not (c.numeric or c.repetitive))]
