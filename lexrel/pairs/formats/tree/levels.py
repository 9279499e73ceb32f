"""Trees with a column for each level."""

from collections.abc import Iterator
from itertools import pairwise

from lexrel.pairs.formats.rows import Row, TableError
from lexrel.pairs.formats.tree import headers
from lexrel.pairs.formats.tree.nodes import NOTHING, PATH_SIGN, Nodes, checked_name, from_paths
from lexrel.pairs.formats.tree.table import TreeTable

NUMBER_THE_LEVELS = "name the levels level 1, level 2 and so on, and delete any other such column"


def read_levels(table: TreeTable) -> Nodes | None:
    if len(levels := table.levels) < 2:
        return None
    # A column that only repeats the levels' names, alone or as a path, loses nothing if left out.
    names = {value for level in levels for value in level.values}
    other = [c for c in table.texts if any(v.split(PATH_SIGN)[-1] not in names for v in c.values)]
    # Numbers say where the levels end and which is the top. Names such as `Group` don't.
    doubtful = [c for c in other if not table.numbered or headers.is_known(c.name)]
    if doubtful := [c for c in doubtful if c not in levels and not headers.holds_codes(c)]:
        raise table.refusal("can't tell whether {} is a level", doubtful, NUMBER_THE_LEVELS)
    full = [c for c in levels if len(c.values) == len(table.grid.body) and not table.numbered]
    if any(low.variety < top.variety and "sub" not in low.name for top, low in pairwise(full)):
        raise table.refusal("the levels seem to run from the bottom up", [], NUMBER_THE_LEVELS)
    paths = [*level_paths(table.rows(levels), [c.place for c in levels])]
    nodes = from_paths(paths)
    if len(levels) == 2 and not table.numbered and len(from_paths(paths, edges=True)) < len(nodes):
        cause = "a name stands in both columns, so it could be one term or two"
        raise table.refusal(cause, [], "name the columns parent,term or level 1,level 2")
    return nodes


def level_paths(rows: list[Row], places: list[int]) -> Iterator[tuple[str, ...]]:
    """Each row's path. Where a name is written once, the empty cells below it stand for it."""
    path: tuple[str, ...] = ()
    for row in rows:
        depths = [d for d, place in enumerate(places) if not NOTHING.fullmatch(row.cell(place))]
        if not depths or depths[0] > len(path) or depths[-1] - depths[0] >= len(depths):
            raise TableError("a level above the row's last one is empty", row.line, "fill it in")
        path = path[: depths[0]]
        for depth in depths:
            name = checked_name(row.cells[places[depth]], row.line)
            # Search engines' facets have the whole path at each level.
            path += (name.removeprefix(PATH_SIGN.join(path) + PATH_SIGN),)
        yield path
