"""Trees that give each term with its parent, by the parent's name or by its id or slug."""

import re

from lexrel.pairs.formats.column_names import ID_NAME
from lexrel.pairs.formats.columns import shown_columns
from lexrel.pairs.formats.contents import NUMBER
from lexrel.pairs.formats.grid import Grid
from lexrel.pairs.formats.rows import Row, TableError
from lexrel.pairs.formats.tree.nodes import PATH_SIGN, Node, Nodes, checked_name
from lexrel.pairs.formats.tree.paths import NOTHING

# What stands for "no parent" in a column of ids, unless it is itself an id.
_NO_ID = re.compile(r"0|-1|null|none|nan|n/?a|root|\\n|[-\u2013\u2014]+", re.IGNORECASE)


def _id(row: Row, place: int) -> str:
    # pandas writes a column of ids as 10.0 if one of them is missing.
    return re.sub(r"(?<=\d)\.0$", "", row.cell(place))


def _id_column(grid: Grid, rows: list[Row], term: int, parent: int) -> int:
    """Of the columns that tell the terms apart, the one that holds most of the parents."""
    wanted = {_id(row, parent).casefold() for row in rows} - {""}
    fits = {term: (len(wanted.intersection(row.cell(term).casefold() for row in rows)), 1)}
    for place in set(range(len(grid.names.cells))) - {term, parent} if grid.header else ():
        pairs = {(_id(row, place), row.cell(term)) for row in rows if row.cell(place)}
        ids = {one for one, _ in pairs}
        if len(ids) == len(pairs) and (found := wanted.intersection(map(str.casefold, ids))):
            is_id = ID_NAME.fullmatch(grid.names.cell(place))
            fits[place] = len(found), 2 if is_id else 0
    best = [place for place, fit in fits.items() if fit == max(fits.values())]
    if len({tuple(_id(row, place) for row in rows) for place in best}) > 1:
        shown = shown_columns(grid.names, best)
        raise TableError(f"the parents could refer to {shown}", grid.names.line, "keep one")
    return best[0]


def from_edges(grid: Grid, rows: list[Row], term: int, parent: int) -> Nodes:
    place = _id_column(grid, rows, term, parent)
    numbers = (all(NUMBER.fullmatch(r.cell(n)) for r in rows if r.cell(n)) for n in (term, parent))
    by_id = (
        place != term or ID_NAME.fullmatch(grid.names.cell(parent)) or [*numbers] == [False, True]
    )
    if not by_id:
        return _by_name(grid, rows, term, parent)
    nodes: Nodes = {}
    keys = [_id(row, place) or row.line for row in rows]
    for key, row in zip(keys, rows, strict=True):
        nodes.setdefault(key, Node(checked_name(row.cells[term], row.line), []))
    any_case = {str(key).casefold(): key for key in nodes if isinstance(key, str)}
    for key, row in zip(keys, rows, strict=True):
        given = _id(row, parent)
        above = given if given in nodes else any_case.get(given.casefold())
        if above is None and given and not _NO_ID.fullmatch(given):
            cause = f"the parent {given!r} is the id of no row"
            raise TableError(
                cause, row.line, "add its row, or empty the cell for a term at the top"
            )
        # Some tables give a term at the top its own id as its parent.
        nodes[key].parents.extend([] if above in (None, key) else [above])
    return nodes


def _by_name(grid: Grid, rows: list[Row], term: int, parent: int) -> Nodes:
    """A parent needs no row of its own. Names that differ only in letter case are one."""
    names = [checked_name(row.cells[term], row.line) for row in rows]
    nodes: Nodes = {}
    for name in names:
        nodes.setdefault(name.casefold(), Node(name, []))
    tops = []
    for name, row in zip(names, rows, strict=True):
        above = checked_name(row.cells[parent], row.line) if row.cell(parent) else ""
        if above.casefold() not in nodes and (NOTHING.fullmatch(above) or above == "0"):
            tops.append(row.line)
        elif above.casefold() not in nodes and PATH_SIGN in above:
            cause = f"the parent {above!r} is a path, and no row has it as its term"
            raise TableError(cause, row.line, "give each term's whole path, in one column")
        elif above:
            nodes.setdefault(above.casefold(), Node(above, []))
            nodes[name.casefold()].parents.append(above.casefold())
    if tops:
        grid.source.note(tops, "read as having no parent")
    return nodes
