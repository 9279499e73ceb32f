"""Finds the columns of a pair table's two terms and label: by option, by name or by elimination."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lexrel.pairs.formats import column_names as known
from lexrel.pairs.formats.contents import NUMBER, RELATION, Column
from lexrel.pairs.formats.rows import Row, TableError
from lexrel.settings import unknown

COLUMN_NUMBER = re.compile("[0-9]{1,6}")
NAME_THE_COLUMNS = "start the file with the header left,right,relation, in the columns' order"
_LAYOUT_OPTIONS = ("--left", "--right", "--label", "--header", "--no-header", "--all-rows")


@dataclass(frozen=True)
class Columns:
    """What the user says about a pair table. Whatever is None is worked out from the file."""

    # Each column is given by its name, or by its number from 1.
    left: str | None = None
    right: str | None = None
    label: str | None = None
    header: bool | None = None
    encoding: str | None = None
    # If true, no row below the header is taken for a comment, a footnote or another header.
    all_rows: bool = False
    # False for a table whose layout no option can set, so that its errors suggest no such option.
    adjustable: bool = True
    # If true, the labels are a system's answers in its own words, which may be long or empty.
    free_answers: bool = False

    def options(self, predictions: bool = False) -> tuple[str, ...]:
        """Return the command-line options that a message about this table may suggest."""
        # For a file of predictions, an option such as --left would change the gold file's too.
        layout = ("--predicted", "--all-rows") if predictions else _LAYOUT_OPTIONS
        return ("--encoding", *(layout if self.adjustable else ()))

    def names(self) -> list[str]:
        """Return the columns that were given by name, and not by number."""
        given = (self.left, self.right, self.label)
        return [name for name in given if name and not COLUMN_NUMBER.fullmatch(name)]


def find_columns(
    header: Row, body: list[Row], given: Columns, labelled: bool, predictions: bool
) -> tuple[int, int, int | None]:
    """Return the indices of the left term, the right term and the label.

    The user's choices count first, then the header's names, and last the values in `body`. For a
    table with no header, pass a row of empty names. The label may be missing unless the table must
    be `labelled`. With `predictions`, the label is a system's answer, and not the true one.
    """
    names, option = header.cells, "--predicted" if predictions else "--label"
    left = column_index(given.left, "--left", header)
    right = column_index(given.right, "--right", header)
    label = column_index(given.label, option, header)
    table = [Column.from_rows(body, place, name) for place, name in enumerate(names)]

    def spare() -> list[Column]:
        """The columns that have no role so far, without the empty ones and the ids."""
        free = (c for c in table if c.place not in (left, right, label))
        return [c for c in free if (c.values if body else c.name) and c.name not in ("id", "index")]

    shown = ", ".join(map(repr, names[:20])) if any(names) else f"1 to {len(names)}"
    roles = "the columns left, right and relation" if labelled else "two columns left and right"
    rename = f"name {roles}" if any(names) else NAME_THE_COLUMNS
    cause = f"can't tell which of the columns {shown} hold the two terms"
    no_terms = TableError(cause, header.line, "give --left and --right", rename)

    if sides := known.find_sides(names):
        if left is None and _are_doubtful_sides(sides, spare()):
            raise no_terms
        # If the user gives one side's column as the other side, the two are swapped.
        sides = sides[::-1] if left == sides[1] or right == sides[0] else sides
        left, right = sides[0] if left is None else left, sides[1] if right is None else right
    missing = [left, right].count(None)

    if label is None:
        named = [table[n] for n in known.find_label(names, predictions) if n not in (left, right)]
        label = named[0].place if named else _guess_label(spare(), missing, labelled)
        if labelled and label is None:
            cause = f"can't find the labels in the columns {shown}"
            raise TableError(cause, header.line, f"give {option}", rename)
        if labelled and label is not None:
            rivals = _rival_labels(named, spare(), missing) if named else []
            # Beside predictions, a column of numbers is the system's confidence, and no rival.
            rivals += [] if predictions else _rival_ratings(table[label], spare())
            if rivals:
                cause = f"the labels could be in {quote_columns(header, [label, rivals[0].place])}"
                remedy = "name the right one label, and no other"
                raise TableError(cause, header.line, f"give {option}", remedy)

    found = _guess_terms(spare(), missing, label) if missing else []
    if len(found) != missing:
        raise no_terms
    left = found.pop(0).place if left is None else left
    right = found.pop(0).place if right is None else right
    if len({left, right, label}) < 3:
        what = "the two terms and the label" if labelled else "the two terms"
        raise TableError(f"{what} must be in different columns", header.line)
    return left, right, label


def quote_columns(header: Row, places: Sequence[int]) -> str:
    """Name some columns for a message, as in `'type' or column 4`."""
    shown = (repr(header.cell(n)) if header.cell(n) else f"column {n + 1}" for n in places[:20])
    return " or ".join(shown)


def column_index(given: str | None, option: str, header: Row) -> int | None:
    """Return the index of the column that the user gave to `option`, by name or by number."""
    names, line = header.cells, header.line
    if given is None:
        return None
    if COLUMN_NUMBER.fullmatch(given):
        if 1 <= int(given) <= len(names):
            return int(given) - 1
        raise TableError(f"{option} is {given}, but the columns run from 1 to {len(names)}", line)
    if not any(names):
        raise TableError(f"with --no-header, {option} takes a column number", line)
    exact = [n for n, name in enumerate(names) if name.strip() == given]
    alike = [n for n, name in enumerate(names) if known.plain_name(name) == known.plain_name(given)]
    if not (places := exact or alike):
        raise TableError(f"{option}: {unknown('column', given, names)}", line)
    if len(places) > 1:
        raise TableError(f"two columns are named {given!r}; give {option} a number", line)
    return places[0]


def _are_doubtful_sides(sides: tuple[int, int], spare: list[Column]) -> bool:
    """Whether names with two meanings, such as `source` and `target`, may not be the terms.

    They are in doubt if another column is named as a word. Since `source` may say where a pair
    came from, it is also in doubt if a more varied column of text stands before `target`.
    """
    named = [c for side in sides for c in spare if c.place == side]
    return tuple(c.name for c in named) in known.LOOSE_SIDES and any(
        c.name.endswith(("word", "term", "lemma"))
        or (named[0].name == "source" and c.n_unique > named[0].n_unique and c.place < max(sides))
        for c in spare
        if c not in named and c.is_text and not c.label_kind and not c.name.endswith("id")
    )


def _may_be_label(column: Column) -> bool:
    """A remark is no label, and neither is `source`, which says where the pair came from."""
    return not column.is_remark and column.name != "source"


def _rival_labels(named: list[Column], spare: list[Column], missing: int) -> list[Column]:
    """Return the columns that could hold the labels as well as the first of those `named` so.

    `class` or `type` may mean something else, so under such a name any repeating text is a rival.
    The first `missing` columns of text are not, since they are needed for the terms.
    """
    best, *rivals = named
    if best.name in known.LOOSE_LABEL_NAMES and not best.label_kind:
        others = [c for c in spare if c.is_text and _may_be_label(c)]
        rivals += [c for c in others[missing:] if c.has_repeats or best.is_remark]
    return rivals


def _rival_ratings(label: Column, spare: list[Column]) -> list[Column]:
    """Return the columns of ratings beside `label`. In a graded file, those are the true labels."""
    if label.name in known.LABEL_NAMES and label.name not in known.LOOSE_LABEL_NAMES:
        return []
    numbers = [c for c in spare if c.mostly(NUMBER) and not (c.is_row_id or c.is_remark)]
    named = [c for c in numbers if known.RATING.search(c.name)]
    # Where the labels or their header name a relation, other numbers are more likely to be
    # counts or a system's confidence.
    is_relation = label.label_kind is RELATION or known.RELATION_FLAG.fullmatch(label.name)
    return named if is_relation else named + numbers


def _guess_label(spare: list[Column], missing: int, labelled: bool) -> int | None:
    """Find the label's column by its values, or return None if there is no clear one.

    `missing` is how many of the `spare` columns are still needed for the terms.
    """
    if len(possible := list(filter(_may_be_label, spare))) > missing:
        spare = possible
    elif len(spare) <= missing or not missing:
        return None
    familiar = [c for c in spare if c.label_kind]
    # Later columns are preferred, since terms can be "true" or "no" too, and a row number can be 1.
    familiar = [c for c in familiar if c in spare[missing:]] or familiar
    if len(familiar) == 1:
        # Beside another column of text, a yes-or-no column may only mark the rows as reviewed.
        [only] = familiar
        others = [c for c in spare if c.is_text and c is not only][missing:]
        doubtful = others and (only.name or only.values[0] in ("yes", "no"))
        return None if labelled and doubtful and only.label_kind is not RELATION else only.place
    # Unfamiliar labels must be in the last column, and it must be the only one left over.
    last = spare[-1]
    too_few_to_tell = labelled and len(last.values) <= 3 and not last.is_numeric
    least_varied = all(last.n_unique <= c.n_unique for c in spare)
    holds_classes = (last.has_repeats or too_few_to_tell) and least_varied
    # Ratings and scores need not repeat. Whole numbers under another name may be counts.
    rated = known.RATING.search(last.name) or not all(map(str.isdecimal, last.values))
    holds_ratings = labelled and last.is_numeric and rated
    return last.place if len(spare) == missing + 1 and (holds_classes or holds_ratings) else None


def _guess_terms(spare: list[Column], missing: int, label: int | None) -> list[Column]:
    """Return the columns that could hold terms. The caller needs exactly `missing` of them."""
    # A column of numbers is an index or a score, unless the file is too short to tell.
    if len(spare) == missing and not any(c.is_numeric and len(c.values) > 2 for c in spare):
        return spare
    # Before the label, even a remark such as `gloss` can be a term, unless it has few values.
    early = [c for c in spare if label is None or c.place < label]
    remarks = [c for c in early if not (c.is_numeric or c.is_categorical)]
    return [c for c in spare if c.is_text or c in remarks]
