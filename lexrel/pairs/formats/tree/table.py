"""A table that holds a tree, with its columns classified by their headers and their first rows."""

from collections.abc import Sequence

from lexrel.pairs.formats.cells import RowWidth
from lexrel.pairs.formats.columns import quote_columns
from lexrel.pairs.formats.contents import ADDRESS, BINARY, FIGURE, Column
from lexrel.pairs.formats.grid import Grid
from lexrel.pairs.formats.rows import Row, TableError
from lexrel.pairs.formats.tree import headers
from lexrel.pairs.formats.tree.nodes import ANY_PATH_SIGN, check_limit

HOW_TO_WRITE = (
    "start the file with a header such as term,parent or id,name,parent or level 1,level 2, "
    "or write each line as a path such as A > B > C"
)


class TreeTable:
    """What the readers of edges, paths and levels look at to see if a table has their layout."""

    def __init__(self, grid: Grid) -> None:
        self.grid, self.names, self.note = grid, grid.names, grid.source.note
        if not grid.sample:
            raise TableError("there is a header, but no terms")
        if nested := [row.line for row in grid.sample if any(c[:3] == '[{"' for c in row.cells)]:
            raise TableError("the terms are nested", nested[0], "give each a row, with its parent")
        if grid.header and sum(map(headers.is_known_name, grid.header.cells)) < 2:
            self.note([grid.header.line], "read as a header")
        # With no header, a row of levels may end where its path does, so the longest row counts.
        width = len(grid.columns) if grid.header else max(len(row.cells) for row in grid.sample)
        self.columns = [Column.from_rows(grid.sample, n, self.names.cell(n)) for n in range(width)]
        # The columns of ids and remarks.
        self.metadata = [c for c in self.columns if headers.is_metadata(self.names.cell(c.place))]
        # The columns of words, which may be terms.
        filled = (c for c in self.columns if c.values and c not in self.metadata)
        self.texts = [c for c in filled if not any(map(c.mostly, (FIGURE, ADDRESS, BINARY)))]
        self.levels, self.numbered = headers.find_levels(self.columns)
        # The indices of the columns that hold something, but that the tree was not read from.
        self.unread: set[int] = set()

    def error(self, cause: str, columns: Sequence[Column], remedy: str) -> TableError:
        """Make an error about the header. The columns' names replace any `{}` in the `cause`."""
        shown = quote_columns(self.names, [column.place for column in columns])
        return TableError(cause.format(shown or "any column"), self.names.line, remedy)

    def only_column(self, found: list[Column], role: str) -> Column:
        """Return the one column that was found for a role. None, or several, is an error."""
        if len(found) != 1:
            remedy = f"give that column alone the header {role}"
            raise self.error(f"the {role}s could be in {{}}", found, remedy)
        return found[0]

    def read_rows(self, used: Sequence[Column]) -> list[Row]:
        """Read all the rows, padded to one width. Stop if the `used` columns pass the limit."""
        rows, names = [], set[str]()
        for row in self.grid:
            rows.append(row)
            names.update(last_name(row.cell(column.place)) for column in used)
            # A few of these may be empty, or a title. The exact count comes when all is read.
            check_limit(len(names) - 10)
        width = len(self.columns) if self.grid.header else max(len(row.cells) for row in rows)
        self.unread = {n for n in range(width) if any(row.cell(n) for row in rows)}
        self.unread -= {column.place for column in (*used, *self.metadata)}
        return [row._replace(cells=RowWidth(1, width).fit(row)) for row in rows]


def last_name(path: str) -> str:
    """Return the last name of a path such as `A > B > C`, in lower case."""
    return ANY_PATH_SIGN.split(path)[-1].strip().casefold()
