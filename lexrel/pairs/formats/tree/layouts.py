"""Which layout a table's tree has. It follows from known headers, or from having one reading."""

import re
from contextlib import suppress
from itertools import pairwise

from lexrel.pairs.formats.cells import Width
from lexrel.pairs.formats.column_names import plain
from lexrel.pairs.formats.columns import shown_columns
from lexrel.pairs.formats.contents import ADDRESS, Column
from lexrel.pairs.formats.grid import Grid
from lexrel.pairs.formats.layout import Layout
from lexrel.pairs.formats.rows import Row, TableError
from lexrel.pairs.formats.tree import headers
from lexrel.pairs.formats.tree.edges import from_edges
from lexrel.pairs.formats.tree.nodes import HOW_TO_WRITE, Nodes, check_limit, from_paths
from lexrel.pairs.formats.tree.paths import (
    SIGN,
    from_lines,
    has_paths,
    level_paths,
    lists_every_parent,
)

LAYOUT = Layout(headers.names_columns, may_be_whole=has_paths, are_whole=lists_every_parent)
_NO_LAYOUT = "can't tell which columns hold the tree"


class TreeTable:
    """A table, with its columns sorted by what their headers and their first rows say of them."""

    def __init__(self, grid: Grid) -> None:
        self._grid, names = grid, grid.names
        if not grid.body:
            raise TableError("there is a header, but no terms")
        if nested := [row.line for row in grid.body if any(c[:3] == '[{"' for c in row.cells)]:
            raise TableError("the terms are nested", nested[0], "give each a row, with its parent")
        if grid.header and not (names.filled() > 1 and headers.names_columns(names)):
            grid.source.note([names.line], "read as a header")
        if not grid.header:
            # Rows of levels may end where their path does, so the longest gives the width.
            width = max(len(row.cells) for row in grid.body)
            grid.columns = [Column.of(grid.body, place) for place in range(width)]
        self._beside = [c for c in grid.columns if headers.is_beside_the_tree(names.cell(c.place))]
        filled = (c for c in grid.columns if c.values and c not in self._beside)
        self._texts = [c for c in filled if not (c.figures or c.mostly(ADDRESS))]
        self._levels, self._numbered = headers.levels(grid.columns)

    def nodes(self, language: str) -> Nodes:
        """Read the whole table. Of several columns of names, that in `language` is taken."""
        found = self._edges(language) or self._paths() or self._in_levels() or self._unnamed()
        if unread := sorted(self._unread - {c.place for c in self._beside}):
            shown = shown_columns(self._grid.names, unread)
            self._grid.source.note([], f"the tree is not read from {shown}")
        return found

    def _edges(self, language: str) -> Nodes | None:
        parents = [c for c in self._grid.columns if headers.PARENT.fullmatch(c.name)]
        others = [c for c in self._grid.columns if c not in parents]
        named = ([c for c in others if name.fullmatch(c.name)] for name in headers.NAMES)
        names = next(filter(None, named), list[Column]())
        # `Parent category` is a level where it stands beside both `Category` and `Subcategory`.
        a_level = sum("categor" in c.name for c in self._levels) > 2
        if not parents or a_level or (self._numbered and not names):
            return None
        # Ids come before names, since only they tell apart two terms that have the same name.
        parent = max(parents, key=lambda c: (bool(c.values), c in self._beside)).place
        spoken = [c for c in names if re.search(f"(?:name|label|title){plain(language)}", c.name)]
        texts = [c for c in others if c in self._texts or c.name == "description"]
        term = self._only(spoken or names or texts, "term")
        rows = self._rows([term])
        self._unread.discard(parent)
        return from_edges(self._grid, rows, term, parent)

    def _paths(self) -> Nodes | None:
        # Beside other text, a rare sign is part of a name, unless the header speaks of paths.
        signed = [
            column
            for column in self._texts
            if (signs := sum(bool(SIGN.search(value)) for value in column.values))
            and (2 * signs > len(column.values) or headers.PATH.fullmatch(column.name))
        ]
        if not (signed or (len(self._texts) < 2 and len(self._levels) < 2)) or self._numbered:
            return None
        if not self._grid.header:
            # Unlike an id, another column of words may be the rest of a name that a comma has cut.
            worded = (c for c in self._texts if not all(re.search(r"\d", v) for v in c.values))
            signed += [c for c in worded if c not in signed]
        named = [c for c in signed if "path" in c.name]
        place = self._only(named or signed or self._texts or self._grid.columns[-1:], "path")
        return from_lines(self._grid, self._rows([place]), place)

    def _in_levels(self) -> Nodes | None:
        if len(self._levels) < 2:
            return None
        # Names such as `Group` and `Class` don't say where the levels end, or which is the top.
        grid = self._grid
        remedy = "name the levels level 1, level 2 and so on, from the top down"
        if not self._numbered and (
            other := [c.place for c in self._texts if c not in self._levels]
        ):
            cause = f"can't tell whether {shown_columns(grid.names, other)} is a level"
            raise TableError(cause, grid.names.line, remedy)
        full = [c for c in self._levels if len(c.values) == len(grid.body)]
        narrower = (low for top, low in pairwise(full) if low.variety < top.variety)
        if not self._numbered and any("sub" not in low.name for low in narrower):
            raise TableError("the levels seem to run from the bottom up", grid.names.line, remedy)
        places = [c.place for c in self._levels]
        return from_paths(level_paths(self._rows(places), places))

    def _unnamed(self) -> Nodes:
        """Read levels if every path's parent has a row too, and else a term and its parent."""
        grid, line, first = self._grid, self._grid.names.line, self._texts[0].place
        if grid.header:
            raise TableError(_NO_LAYOUT, line, HOW_TO_WRITE)
        rows = self._rows([c.place for c in self._texts])
        places = [n for n in range(first, len(rows[0].cells)) if any(r.cell(n) for r in rows)]
        with suppress(TableError):
            paths = [*map(tuple, level_paths(rows, places))]
            if {path[:-1] for path in paths} <= {(), *paths}:
                self._unread -= {*places}
                return from_paths(paths)
        term, parent, *more = (c.place for c in self._texts)
        terms, parents = ({row.cell(n).casefold() for row in rows} - {""} for n in (term, parent))
        # Several rows in which no name stands twice are a table of something else.
        if more or (len(rows) > 3 and len(terms | parents) == 2 * len(rows)):
            raise TableError(_NO_LAYOUT, line, HOW_TO_WRITE)
        if len(terms) < len(parents):
            cause = "the first column repeats more than the second, so it may hold the parents"
            raise TableError(
                cause, line, "start the file with a header: parent,term or term,parent"
            )
        row = next(row for row in rows if row.cell(parent))
        grid.source.note(
            [row.line], f"no header, so read as {row.cell(term)!r} under {row.cell(parent)!r}"
        )
        return from_edges(grid, rows, term, parent)

    def _only(self, found: list[Column], role: str) -> int:
        if len(found) != 1:
            shown = shown_columns(self._grid.names, [c.place for c in found]) or "any column"
            remedy = f"give that column alone the header {role}"
            raise TableError(f"the {role}s could be in {shown}", self._grid.names.line, remedy)
        return found[0].place

    def _rows(self, own: list[int]) -> list[Row]:
        """All the rows, equally wide. It stops once the `own` columns hold too many terms."""
        grid, rows, names = self._grid, [], {""}
        for row in grid:
            rows.append(row)
            names.update(SIGN.split(row.cell(place))[-1].strip().casefold() for place in own)
            # A few of these may be a title or a mark for no parent. `named` counts exactly.
            check_limit(len(names) - 10)
        width = len(grid.columns) if grid.header else max(len(row.cells) for row in rows)
        self._unread = {n for n in range(width) if any(row.cell(n) for row in rows)} - {*own}
        return [row._replace(cells=Width(1, width).fitted(row)) for row in rows]
