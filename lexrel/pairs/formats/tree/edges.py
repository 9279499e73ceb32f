"""Trees that give each term with its parent, by the parent's name or by its id or slug."""

import json
import re
from contextlib import suppress
from string import digits

from lexrel.pairs.formats.column_names import ID_NAME, plain
from lexrel.pairs.formats.contents import BINARY, NUMBER, Column
from lexrel.pairs.formats.rows import Nested, Row, TableError, cell_text
from lexrel.pairs.formats.tree import headers
from lexrel.pairs.formats.tree.levels import NUMBER_THE_LEVELS, level_paths
from lexrel.pairs.formats.tree.nodes import (
    NOTHING,
    PATH_SIGN,
    Node,
    Nodes,
    checked_name,
    from_paths,
    has_every_parent,
)
from lexrel.pairs.formats.tree.table import HOW_TO_WRITE, NO_LAYOUT, TreeTable

# What stands for "no parent" in a column of ids, unless it is itself an id.
_NO_ID = re.compile(rf"(?i)0|-1|none|nan|n/?a|root|{NOTHING.pattern}")


def read_edges(table: TreeTable, language: str) -> Nodes | None:
    """Read a table with a column of parents. Of names in several languages, take `language`."""
    parents = [c for c in table.columns if headers.PARENT.fullmatch(c.name)]
    others = [c for c in table.columns if c not in parents and not c.mostly(BINARY)]
    named = ([c for c in others if pattern.fullmatch(c.name)] for pattern in headers.NAMES)
    names = next(filter(None, named), list[Column]())
    # `Parent category` is a level where it stands beside both `Category` and `Subcategory`.
    a_level = sum("categor" in c.name for c in table.levels) > 2
    if not parents or a_level or (table.numbered and not names):
        return None
    # Ids come before names, since only they tell apart two terms that have the same name.
    parent = max(parents, key=lambda c: (len(c.values), c in table.beside))
    spoken = [c for c in names if re.search(f"(?:name|label|title){plain(language)}", c.name)]
    spoken = spoken or [c for c in names if c.name == "name"]
    texts = [c for c in others if c in table.texts or c.name == "description"]
    worded_ids = [c for c in others if c.name == "id" and not c.figures]
    term = table.only(spoken or names or texts or worded_ids, "term")
    between = (c for c in texts if "categor" in c.name and c.variety > parent.variety)
    skipped = [c for c in texts if c.name.startswith("grand")] or [*between]
    if parent in table.texts and (skipped := [c for c in skipped if c not in names]):
        raise table.refusal("can't tell whether {} is a level", skipped, NUMBER_THE_LEVELS)
    # Further parents may have columns of their own, such as `parent 1` and `parent 2`.
    stem = parent.name.rstrip(digits)
    alike = [c.place for c in parents if c.name.rstrip(digits) == stem]
    rows = table.rows([term])
    table.unread -= {*alike}
    return _nodes(table, rows, term.place, alike)


def read_unnamed(table: TreeTable) -> Nodes:
    """With no header, read levels if each path's parent has a row, and else terms and parents."""
    if table.grid.header or len(table.texts) < 2:
        raise table.refusal(NO_LAYOUT, [], HOW_TO_WRITE)
    rows, (term, parent, *more) = table.rows(table.texts), (c.place for c in table.texts)
    places = [n for n in range(term, len(rows[0].cells)) if any(row.cell(n) for row in rows)]
    with suppress(TableError):
        if has_every_parent(paths := [*level_paths(rows, places)]):
            table.unread -= {*places}
            return from_paths(paths)
    terms, parents = ({row.cell(n).casefold() for row in rows} - {""} for n in (term, parent))
    # Several rows in which no name stands twice may be a table of anything.
    if more or (len(rows) > 3 and len(terms | parents) == 2 * len(rows)):
        raise table.refusal(NO_LAYOUT, [], HOW_TO_WRITE)
    if len(terms) < len(parents):
        cause = "the first column repeats more than the second, so it may hold the parents"
        raise table.refusal(cause, [], "start the file with a header: parent,term or term,parent")
    row = next(row for row in rows if row.cell(parent))
    table.note([row.line], f"no header, so read as {row.cell(term)!r} under {row.cell(parent)!r}")
    return _nodes(table, rows, term, [parent])


def _id(cell: str) -> str:
    # pandas writes a column of ids as 10.0 if one of them is missing.
    return re.sub(r"(?<=\d)\.0$", "", cell.strip())


def _nodes(table: TreeTable, rows: list[Row], term: int, places: list[int]) -> Nodes:
    known = {
        row.cell(n).casefold() for row in rows for n in range(len(row.cells)) if n not in places
    }

    def listed(cell: str) -> list[str]:
        """The parents in a cell: a list, or several with a sign between them that all have rows."""
        if isinstance(cell, Nested) and cell.startswith("["):
            return [*map(cell_text, json.loads(cell))]
        parts = [part.strip() for part in re.split("[;|]", cell)]
        have_rows = all(part.casefold() in known for part in parts)
        return parts if parts[1:] and have_rows and cell.strip().casefold() not in known else [cell]

    edges = [
        (row, one) for row in rows for n in places for one in listed(row.cells[n]) if one.strip()
    ]
    place = _id_column(table, rows, term, places, {_id(parent) for _, parent in edges})
    # Parents that are numbers, of terms that are not, are ids even if no column holds them.
    numbers = edges and all(NUMBER.fullmatch(parent.strip()) for _, parent in edges)
    numbers = numbers and not any(NUMBER.fullmatch(row.cell(term)) for row in rows)
    if place != term or numbers or ID_NAME.fullmatch(table.names.cell(places[0])):
        table.unread.discard(place)
        return _by_id(rows, edges, term, place)
    return _by_name(table, rows, edges, term)


def _id_column(table: TreeTable, rows: list[Row], term: int, used: list[int], ids: set[str]) -> int:
    """The column that the parents, `ids`, refer to. It may be that of the terms."""
    ids = {one for one in ids if not _NO_ID.fullmatch(one)} or ids
    own = table.columns[used[0]].name.replace("parent", "") or "id"
    # What speaks for each column, the weightiest first.
    fits: dict[int, tuple[int, ...]] = {}
    for place in ({c.place for c in table.columns if c.name} - {*used}) | {term}:
        pairs = {(_id(row.cells[place]), row.cell(term)) for row in rows if row.cell(place)}
        held, column = {key for key, _ in pairs}, table.columns[place]
        found = len({*map(str.casefold, ids)} & {*map(str.casefold, held)})
        is_id, distinct = bool(ID_NAME.fullmatch(table.names.cell(place))), len(held) == len(pairs)
        if place == term or (found and (is_id or distinct)):
            # Row numbers may hold every parent by chance, so they count only if nothing else does.
            sound = found > 0 and (is_id or place == term or not column.numeric)
            header = 2 * is_id + (column.name == own or place == term)
            fits[place] = sound, found, len(ids & held), distinct, header
    best = [table.columns[place] for place in sorted(fits) if fits[place] == max(fits.values())]
    if len({tuple(row.cell(column.place) for row in rows) for column in best}) > 1:
        raise table.refusal("the parents could refer to {}", best, "keep one")
    return best[0].place


def _by_id(rows: list[Row], edges: list[tuple[Row, str]], term: int, place: int) -> Nodes:
    nodes: Nodes = {}
    for row in rows:
        key, name = _id(row.cells[place]) or row.line, checked_name(row.cells[term], row.line)
        if (first := nodes.setdefault(key, Node(name, [])).name) != name:
            raise TableError(f"the id {key!r} has two names, {first!r} and {name!r}", row.line)
    any_case = {key.casefold(): key for key in nodes if isinstance(key, str)}
    for row, cell in edges:
        key, given = _id(row.cells[place]) or row.line, _id(cell)
        above = given if given in nodes else any_case.get(given.casefold())
        if above is None and not _NO_ID.fullmatch(given):
            remedy = "add its row, or empty the cell for a term at the top"
            raise TableError(f"the parent {given!r} is the id of no row", row.line, remedy)
        # Some tables give a term at the top its own id as its parent.
        if above not in (None, key):
            nodes[key].parents.append(above)
    return nodes


def _by_name(table: TreeTable, rows: list[Row], edges: list[tuple[Row, str]], term: int) -> Nodes:
    """A parent needs no row of its own. Names that differ only in letter case are one."""
    names, nodes = {row.line: checked_name(row.cells[term], row.line) for row in rows}, Nodes()
    for name in names.values():
        nodes.setdefault(name.casefold(), Node(name, []))
    tops = []
    for row, cell in edges:
        if (above := checked_name(cell, row.line)).casefold() not in nodes:
            if NOTHING.fullmatch(above) or above == "0":
                tops.append(row.line)
                continue
            if PATH_SIGN in above:
                cause = f"the parent {above!r} is a path, and no row has it as its term"
                raise TableError(cause, row.line, "give each term's whole path, in one column")
            if _NO_ID.fullmatch(above):
                table.note([row.line], f"{above!r} is read as a name; if it means none, empty it")
            nodes[above.casefold()] = Node(above, [])
        nodes[names[row.line].casefold()].parents.append(above.casefold())
    if tops:
        table.note(tops, "read as having no parent")
    return nodes
