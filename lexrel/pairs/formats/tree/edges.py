"""Reads trees that give each term with its parent, by the parent's name or by its id or slug."""

import json
import re
from contextlib import suppress
from string import digits

from lexrel.pairs.formats.column_names import ID_NAME, plain_name
from lexrel.pairs.formats.contents import BINARY, FIGURE, NUMBER, Column
from lexrel.pairs.formats.rows import NestedCell, Row, TableError, cell_text
from lexrel.pairs.formats.tree import headers
from lexrel.pairs.formats.tree import nodes as tree
from lexrel.pairs.formats.tree.levels import NUMBER_THE_LEVELS, level_paths
from lexrel.pairs.formats.tree.nodes import NOTHING, PATH_SIGN, Node, Nodes, check_name
from lexrel.pairs.formats.tree.table import HOW_TO_WRITE, TreeTable

_NO_LAYOUT = "can't tell which columns hold the tree"
# What stands for "no parent" in a column of ids, unless it is itself an id.
_NO_ID = re.compile(rf"(?i)0|-1|none|nan|n/?a|root|{NOTHING.pattern}")


def read_edges(table: TreeTable, language: str) -> Nodes | None:
    """Read a table whose header names a column of parents. Return None for any other table.

    If the terms are given in several languages, those in `language` are read.
    """
    parents = [c for c in table.columns if headers.PARENT.fullmatch(c.name)]
    others = [c for c in table.columns if c not in parents and not c.mostly(BINARY)]
    by_pattern = ([c for c in others if pattern.fullmatch(c.name)] for pattern in headers.NAMES)
    names = next(filter(None, by_pattern), list[Column]())
    # `Parent category` is a level where it stands beside both `Category` and `Subcategory`.
    parent_is_level = sum("categor" in c.name for c in table.levels) > 2
    if not parents or parent_is_level or (table.numbered and not names):
        return None
    # The fullest column of parents wins. In a tie, ids win over names, since only they tell apart
    # two terms that have the same name.
    parent = max(parents, key=lambda c: (len(c.values), c in table.metadata))
    best = [c for c in names if re.search(f"(?:name|label|title){plain_name(language)}", c.name)]
    best = best or [c for c in names if c.name == "name"]
    texts = [c for c in others if c in table.texts or c.name == "description"]
    worded_ids = [c for c in others if c.name == "id" and not c.mostly(FIGURE)]
    term = table.only_column(best or names or texts or worded_ids, "term")
    # A column of grandparents, or one of categories below the parents, would be a level left out.
    between = [c for c in texts if "categor" in c.name and c.n_unique > parent.n_unique]
    levels = [c for c in texts if c.name.startswith("grand")] or between
    if parent in table.texts and (left_out := [c for c in levels if c not in names]):
        raise table.error("can't tell whether {} is a level", left_out, NUMBER_THE_LEVELS)
    # Further parents may have columns of their own, such as `parent 1` and `parent 2`.
    places = [c.place for c in parents if c.name.rstrip(digits) == parent.name.rstrip(digits)]
    rows = table.read_rows([term])
    table.unread -= {*places}
    return _make_nodes(table, rows, term.place, places)


def read_headerless(table: TreeTable) -> Nodes:
    """Read a table with no header: as levels if each path's parent has a row, or else as edges.

    This is the last layout to be tried, so it refuses any table that does not have it.
    """
    if table.grid.header or len(table.texts) < 2:
        raise table.error(_NO_LAYOUT, [], HOW_TO_WRITE)
    rows = table.read_rows(table.texts)
    term, parent, *more = (c.place for c in table.texts)
    places = [n for n in range(term, len(rows[0].cells)) if any(row.cell(n) for row in rows)]
    with suppress(TableError):
        if tree.has_every_parent(paths := [*level_paths(rows, places)]):
            table.unread -= {*places}
            return tree.nodes_from_paths(paths)
    terms, parents = ({row.cell(n).casefold() for row in rows} - {""} for n in (term, parent))
    # Several rows in which no name stands twice may be a table of anything.
    if more or (len(rows) > 3 and len(terms | parents) == 2 * len(rows)):
        raise table.error(_NO_LAYOUT, [], HOW_TO_WRITE)
    if len(terms) < len(parents):
        cause = "the first column repeats more than the second, so it may hold the parents"
        raise table.error(cause, [], "start the file with a header: parent,term or term,parent")
    row = next(row for row in rows if row.cell(parent))
    table.note([row.line], f"no header, so read as {row.cell(term)!r} under {row.cell(parent)!r}")
    return _make_nodes(table, rows, term, [parent])


def _id(cell: str) -> str:
    """Return the cell as an id. pandas writes 10 as 10.0 if any id in its column is missing."""
    return re.sub(r"(?<=\d)\.0$", "", cell.strip())


def _split_parents(cell: str, known: set[str]) -> list[str]:
    """Return the parents in a cell. It is split at `;` or `|` only if every part is `known`."""
    if isinstance(cell, NestedCell) and cell.startswith("["):
        return [*map(cell_text, json.loads(cell))]
    parts = [part.strip() for part in re.split("[;|]", cell)]
    all_known = all(part.casefold() in known for part in parts)
    return parts if parts[1:] and all_known and cell.strip().casefold() not in known else [cell]


def _make_nodes(table: TreeTable, rows: list[Row], term: int, places: list[int]) -> Nodes:
    """Make the nodes, given the index of the terms' column and the `places` of the parents'."""
    others = [n for n in range(len(rows[0].cells)) if n not in places]
    known = {row.cell(n).casefold() for row in rows for n in others}
    cells = ((row, row.cells[n]) for row in rows for n in places)
    # Each edge is a row and one of its parents.
    edges = [(row, p) for row, cell in cells for p in _split_parents(cell, known) if p.strip()]
    key = _find_key_column(table, rows, term, places, {_id(parent) for _, parent in edges})
    # Parents that are numbers, of terms that are not, are ids even if no column holds them.
    numbers = edges and all(NUMBER.fullmatch(parent.strip()) for _, parent in edges)
    numbers = numbers and not any(NUMBER.fullmatch(row.cell(term)) for row in rows)
    if key != term or numbers or ID_NAME.fullmatch(table.names.cell(places[0])):
        table.unread.discard(key)
        return _by_id(rows, edges, term, key)
    return _by_name(table, rows, edges, term)


def _find_key_column(
    table: TreeTable, rows: list[Row], term: int, places: list[int], ids: set[str]
) -> int:
    """Find the column that the parents' values, `ids`, refer to. It may be the terms' column."""
    ids = {one for one in ids if not _NO_ID.fullmatch(one)} or ids
    # `parent_slug` most likely refers to `slug`, and `parent` to `id`.
    expected = table.columns[places[0]].name.replace("parent", "") or "id"
    # The evidence for each column, with the strongest first, so that the tuples can be compared.
    scores: dict[int, tuple[int, ...]] = {}
    for place in ({c.place for c in table.columns if c.name} - {*places}) | {term}:
        pairs = {(_id(row.cells[place]), row.cell(term)) for row in rows if row.cell(place)}
        keys, column = {key for key, _ in pairs}, table.columns[place]
        found = len({*map(str.casefold, ids)} & {*map(str.casefold, keys)})
        is_id, unique = bool(ID_NAME.fullmatch(table.names.cell(place))), len(keys) == len(pairs)
        if place == term or (found and (is_id or unique)):
            # Row numbers may hold every parent by chance, so they count only if nothing else does.
            reliable = found > 0 and (is_id or place == term or not column.is_numeric)
            is_expected = column.name == expected or place == term
            scores[place] = reliable, found, len(ids & keys), unique, is_id, is_expected
    best = [table.columns[n] for n in sorted(scores) if scores[n] == max(scores.values())]
    if len({tuple(row.cell(column.place) for row in rows) for column in best}) > 1:
        raise table.error("the parents could refer to {}", best, "keep one")
    return best[0].place


def _by_id(rows: list[Row], edges: list[tuple[Row, str]], term: int, place: int) -> Nodes:
    """Make a node for each id in the column at `place`. Every parent must have a row.

    A row with no id is keyed by its line number.
    """
    nodes: Nodes = {}
    for row in rows:
        key, name = _id(row.cells[place]) or row.line, check_name(row.cells[term], row.line)
        if (first := nodes.setdefault(key, Node(name, [])).name) != name:
            raise TableError(f"the id {key!r} has two names, {first!r} and {name!r}", row.line)
    any_case = {key.casefold(): key for key in nodes if isinstance(key, str)}
    for row, cell in edges:
        key, given = _id(row.cells[place]) or row.line, _id(cell)
        parent = given if given in nodes else any_case.get(given.casefold())
        if parent is None and not _NO_ID.fullmatch(given):
            remedy = "add its row, or empty the cell for a term at the top"
            raise TableError(f"the parent {given!r} is the id of no row", row.line, remedy)
        # Some tables give a term at the top its own id as its parent.
        if parent not in (None, key):
            nodes[key].parents.append(parent)
    return nodes


def _by_name(table: TreeTable, rows: list[Row], edges: list[tuple[Row, str]], term: int) -> Nodes:
    """Make a node for each name, ignoring letter case. A parent needs no row of its own."""
    names, nodes = {row.line: check_name(row.cells[term], row.line) for row in rows}, Nodes()
    for name in names.values():
        nodes.setdefault(name.casefold(), Node(name, []))
    top_lines = []
    for row, cell in edges:
        if (parent := check_name(cell, row.line)).casefold() not in nodes:
            if NOTHING.fullmatch(parent) or parent == "0":
                top_lines.append(row.line)
                continue
            if PATH_SIGN in parent:
                cause = f"the parent {parent!r} is a path, and no row has it as its term"
                raise TableError(cause, row.line, "give each term's whole path, in one column")
            if _NO_ID.fullmatch(parent):
                table.note([row.line], f"{parent!r} is read as a name; if it means none, empty it")
            nodes[parent.casefold()] = Node(parent, [])
        nodes[names[row.line].casefold()].parents.append(parent.casefold())
    if top_lines:
        table.note(top_lines, "read as having no parent")
    return nodes
