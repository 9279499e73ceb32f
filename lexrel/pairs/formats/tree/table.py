"""A table that holds a tree, with its columns sorted by their headers and their first rows."""

from collections.abc import Sequence

from lexrel.pairs.formats.cells import Width
from lexrel.pairs.formats.columns import shown_columns
from lexrel.pairs.formats.contents import ADDRESS, BINARY, Column
from lexrel.pairs.formats.grid import Grid
from lexrel.pairs.formats.rows import Row, TableError
from lexrel.pairs.formats.tree import headers
from lexrel.pairs.formats.tree.nodes import SIGN, check_limit

NO_LAYOUT = "can't tell which columns hold the tree"
HOW_TO_WRITE = (
    "start the file with a header such as term,parent or id,name,parent or level 1,level 2, "
    "or write each line as a path such as A > B > C"
)


class TreeTable:
    def __init__(self, grid: Grid) -> None:
        self.grid, self.names, self.note = grid, grid.names, grid.source.note
        if not grid.body:
            raise TableError("there is a header, but no terms")
        if nested := [row.line for row in grid.body if any(c[:3] == '[{"' for c in row.cells)]:
            raise TableError("the terms are nested", nested[0], "give each a row, with its parent")
        if grid.header and sum(map(headers.is_known, grid.header.cells)) < 2:
            self.note([grid.header.line], "read as a header")
        # With no header, a row of levels may end where its path does.
        width = len(grid.columns) if grid.header else max(len(row.cells) for row in grid.body)
        self.columns = [Column.of(grid.body, n, self.names.cell(n)) for n in range(width)]
        # The columns of ids and remarks, and then those of words that may be terms.
        self.beside = [c for c in self.columns if headers.is_beside(self.names.cell(c.place))]
        filled = (c for c in self.columns if c.values and c not in self.beside)
        self.texts = [c for c in filled if not (c.figures or c.mostly(ADDRESS) or c.mostly(BINARY))]
        self.levels, self.numbered = headers.levels(self.columns)
        # The places of the columns that hold something, and that the tree was not read from.
        self.unread: set[int] = set()

    def refusal(self, cause: str, columns: Sequence[Column], remedy: str) -> TableError:
        """An error whose `cause` has a gap for the names of the columns."""
        shown = shown_columns(self.names, [column.place for column in columns])
        return TableError(cause.format(shown or "any column"), self.names.line, remedy)

    def only(self, found: list[Column], role: str) -> Column:
        if len(found) != 1:
            remedy = f"give that column alone the header {role}"
            raise self.refusal(f"the {role}s could be in {{}}", found, remedy)
        return found[0]

    def rows(self, own: Sequence[Column]) -> list[Row]:
        """All the rows, equally wide. It stops once the `own` columns hold too many terms."""
        rows, names = [], set[str]()
        for row in self.grid:
            rows.append(row)
            names.update(SIGN.split(row.cell(c.place))[-1].strip().casefold() for c in own)
            # A few of these may be empty, or a title. The exact count comes when all is read.
            check_limit(len(names) - 10)
        width = len(self.columns) if self.grid.header else max(len(row.cells) for row in rows)
        self.unread = {n for n in range(width) if any(row.cell(n) for row in rows)}
        self.unread -= {column.place for column in (*own, *self.beside)}
        return [row._replace(cells=Width(1, width).fitted(row)) for row in rows]
