"""Reads trees that have a column for each level."""

from collections.abc import Iterator
from itertools import pairwise

from lexrel.pairs.formats.rows import Row, TableError
from lexrel.pairs.formats.tree import headers
from lexrel.pairs.formats.tree.nodes import NOTHING, PATH_SIGN, Nodes, check_name, nodes_from_paths
from lexrel.pairs.formats.tree.table import TreeTable

NUMBER_THE_LEVELS = "name the levels level 1, level 2 and so on, and delete any other such column"


def read_levels(table: TreeTable) -> Nodes | None:
    """Read a table whose header names two or more levels. Return None for any other table."""
    if len(levels := table.levels) < 2:
        return None
    # A column that only repeats the levels' names, alone or as a path, loses nothing if left out.
    names = {value for level in levels for value in level.values}
    other = [c for c in table.texts if any(v.split(PATH_SIGN)[-1] not in names for v in c.values)]
    # Numbered headers say where the levels end and which is the top. Names such as `Group` don't,
    # so beside those, any other column of words may be one more level.
    doubtful = [c for c in other if not table.numbered or headers.is_known_name(c.name)]
    if doubtful := [c for c in doubtful if c not in levels and not headers.holds_codes(c)]:
        raise table.error("can't tell whether {} is a level", doubtful, NUMBER_THE_LEVELS)
    # Among the levels that have no empty cell, a lower one should have at least as many names.
    full = [c for c in levels if len(c.values) == len(table.grid.sample) and not table.numbered]
    if any(low.n_unique < top.n_unique and "sub" not in low.name for top, low in pairwise(full)):
        raise table.error("the levels seem to run from the bottom up", [], NUMBER_THE_LEVELS)
    paths = [*level_paths(table.read_rows(levels), [c.place for c in levels])]
    nodes = nodes_from_paths(paths)
    # Two levels with no numbers could also be a parent and its child, at any depth.
    may_be_edges = len(levels) == 2 and not table.numbered
    if may_be_edges and len(nodes_from_paths(paths, edges=True)) < len(nodes):
        cause = "a name stands in both columns, so it could be one term or two"
        raise table.error(cause, [], "name the columns parent,term or level 1,level 2")
    return nodes


def level_paths(rows: list[Row], places: list[int]) -> Iterator[tuple[str, ...]]:
    """Yield each row's path through the columns at `places`.

    Empty cells at the start of a row stand for the names above them, as in an indented outline.
    """
    path: tuple[str, ...] = ()
    for row in rows:
        depths = [d for d, place in enumerate(places) if not NOTHING.fullmatch(row.cell(place))]
        if not depths or depths[0] > len(path) or depths[-1] - depths[0] >= len(depths):
            raise TableError("a level above the row's last one is empty", row.line, "fill it in")
        path = path[: depths[0]]
        for depth in depths:
            name = check_name(row.cells[places[depth]], row.line)
            # Search engines' facets have the whole path at each level.
            path += (name.removeprefix(PATH_SIGN.join(path) + PATH_SIGN),)
        yield path
