"""Trees that give each term with all that stands above it: as `A > B > C`, or a column a level."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from lexrel.pairs.formats.grid import Grid
from lexrel.pairs.formats.rows import Row, TableError
from lexrel.pairs.formats.tree.nodes import HOW_TO_WRITE, Nodes, checked_name, from_paths

SIGN = re.compile("[>\u203a\u00bb]+")
# Where other signs have a space on both sides, that of `Size >10` is part of the name.
_SPACED_SIGN = re.compile(rf"\s{SIGN.pattern}\s")
_NO_COMPARISON = re.compile(rf"{SIGN.pattern}(?![\d$\u00a3\u20ac=])")
# An id before a path: a word and a mark, as in `a-1 : ` or `7 - `, or a word with a digit.
_AFTER_AN_ID = re.compile(
    r"([^\s>]+?)(?:\s+[-\u2013:|=]|:)\s+(.+)|([^\s>\d]*\d[^\s>]*)\s+([^>\s].*)"
)
# What databases and people write where there is no parent, or no further level.
NOTHING = re.compile(r"NULL|\\N|[-\u2013\u2014]+")


def has_paths(lines: Iterable[str]) -> bool:
    return any(map(SIGN.search, lines))


def lists_every_parent(lines: list[str]) -> bool:
    """Whether each line is a whole path, to judge by its parent's path being a line too."""
    paths = {tuple(map(str.strip, SIGN.split(text))) for text in _without_ids(lines)}
    return has_paths(lines) and {path[:-1] for path in paths} <= {(), *paths}


def from_lines(grid: Grid, rows: list[Row], place: int) -> Nodes:
    """Read the column at `place`, which has a path in each cell."""
    note, lines = grid.source.note, {row.cell(place): row.line for row in rows if row.cell(place)}
    if not has_paths(lines):
        raise TableError("no term has a parent", None, HOW_TO_WRITE)
    if arrow := next((line for text, line in lines.items() if re.search("[-=]>", text)), None):
        cause = "an arrow does not tell which side is the parent"
        raise TableError(cause, arrow, "write each path from the top down, as in A > B > C")
    if empty := [row.line for row in rows if not row.cell(place)]:
        note(empty, "passed over, since there is no path")
    # A first line is a title if an empty one sets it apart, and no path holds it.
    title, *others = lines
    gaps = [below.line - row.line for row, below in pairwise(rows[:3])]
    apart = not (grid.header or SIGN.search(title)) and len(gaps) == 2 and gaps[0] > gaps[1]
    if apart and not any(title.casefold() in text.casefold() for text in others):
        note([lines.pop(title)], "passed over as a title")
    if (texts := _without_ids([*lines])) != [*lines]:
        note([*lines.values()][:1], f"read as {texts[0]!r}, since each line starts with an id")
    split = (_NO_COMPARISON if any(map(_SPACED_SIGN.search, lines)) else SIGN).split
    numbered = zip(lines.values(), texts, strict=True)
    paths = {line: [checked_name(name, line) for name in split(text)] for line, text in numbered}
    if grid.header and not grid.columns[place].name.endswith(("path", "breadcrumb")):
        _refuse_lists(paths)
    return from_paths(paths.values())


def _without_ids(texts: list[str]) -> list[str]:
    """The paths without the id that each starts with. Were it part of a name, it would repeat."""
    found = [[part for part in m.groups() if part] for m in map(_AFTER_AN_ID.match, texts) if m]
    tops = {SIGN.split(path)[0].strip() for _, path in found}
    are_ids = len({number for number, _ in found}) == len(texts) > len(tops)
    return [path for _, path in found] if are_ids else texts


def _refuse_lists(paths: dict[int, list[str]]) -> None:
    """Shops put all of a product's paths in one cell, where two can pass for one longer path."""
    listed = set(map(tuple, paths.values()))
    tops = {path[0] for path in listed}
    for line, path in paths.items():
        for depth, name in enumerate(path, 1):
            _, *after = re.split(r"\s*[,;|]\s*", name)
            unlisted = 1 < depth < len(path) and tuple(path[:depth]) not in listed
            if after and (unlisted or after[-1] in tops):
                cause = f"{name!r} could be one name, or the end of a path and the start of another"
                raise TableError(cause, line, "give each row one path, and name its column path")


def level_paths(rows: list[Row], places: list[int]) -> Iterator[list[str]]:
    """Each row's path. Where a name is written once, the empty cells below it stand for it."""
    path: list[str] = []
    for row in rows:
        depths = [
            d for d, n in enumerate(places) if row.cell(n) and not NOTHING.fullmatch(row.cell(n))
        ]
        if not depths or depths[0] > len(path) or depths[-1] - depths[0] >= len(depths):
            raise TableError("a level above the row's last one is empty", row.line, "fill it in")
        path = path[: depths[0]] + [checked_name(row.cells[places[d]], row.line) for d in depths]
        yield path
