"""Reads trees that give each term with all of its ancestors, as in `A > B > C`."""

import re
from collections.abc import Iterable
from itertools import pairwise

from lexrel.pairs.formats.rows import TableError
from lexrel.pairs.formats.tree import headers, nodes
from lexrel.pairs.formats.tree.nodes import ANY_PATH_SIGN, Nodes, check_name, nodes_from_paths
from lexrel.pairs.formats.tree.table import HOW_TO_WRITE, TreeTable, last_name

# In a file whose paths have a space on both sides of the sign, that of `Size >10` is part of the
# name. The second pattern matches every sign but such a comparison.
_SPACED_SIGN = re.compile(rf"\s{ANY_PATH_SIGN.pattern}\s")
_SIGN_BUT_NO_COMPARISON = re.compile(rf"{ANY_PATH_SIGN.pattern}(?![\d$\u00a3\u20ac=])")
# An id and then a path. The id is a word and a mark, as in `a-1 : ` or `7 - `, or a code such as
# `A12b`. It holds no separator and ends in no word, or `7,Home goods` would lose its `Home`.
_ID_AND_PATH = re.compile(
    r"([^\s>,;|]+?)(?:\s+[-\u2013:|=]|:)\s+(.+)"
    r"|([^\s>,;|]*\d(?:[A-Za-z]|[a-f]*)[^\w\s>]?)\s+([^>\s].*)"
)


def has_paths(lines: Iterable[str]) -> bool:
    """Whether any of the lines has the sign that separates the names of a path."""
    return any(map(ANY_PATH_SIGN.search, lines))


def are_paths(lines: list[str]) -> bool:
    """Whether each line is surely one whole path, whatever separators its names hold."""
    return has_paths(lines) and _lists_every_parent(_strip_ids(lines).values() or lines)


def _lists_every_parent(texts: Iterable[str]) -> bool:
    return nodes.has_every_parent({tuple(map(str.strip, ANY_PATH_SIGN.split(t))) for t in texts})


def read_paths(table: TreeTable) -> Nodes | None:
    """Read a table that has a column of paths. Return None for any other table."""
    # Beside other text, a rare sign is part of a name, unless the header speaks of paths.
    with_signs = []
    for column in table.texts:
        signs = sum(bool(ANY_PATH_SIGN.search(value)) for value in column.values)
        if 2 * signs > len(column.values) or (signs and headers.PATH.fullmatch(column.name)):
            with_signs.append(column)
    named = [c for c in table.texts if headers.PATH.fullmatch(c.name) and len(table.texts) == 1]
    if table.numbered or not (with_signs or named or len(table.columns) == 1):
        return None
    if not table.grid.header:
        # Another column of words may be the rest of a name that a comma has cut, so it counts as
        # a candidate too, and the file is refused. A column of ids does not.
        with_signs += [c for c in table.texts if c not in with_signs and not headers.holds_codes(c)]
    found = [c for c in with_signs if "path" in c.name] or with_signs or named or table.columns
    column = table.only_column(found, "path")
    rows = table.read_rows([column])
    lines = {row.cell(column.place): row.line for row in rows if row.cell(column.place)}
    # `Name` beside `Category` is a product, which is no part of the tree. Beside `Path`, it may be
    # a term that belongs under the path.
    ends = set(map(last_name, lines))
    pattern = "name|term|subcategory" if "path" in column.name else "subcategory"
    if leaves := [c for c in table.texts if re.fullmatch(pattern, c.name) and {*c.values} - ends]:
        cause = "can't tell whether {} holds terms that stand under the paths"
        raise table.error(cause, leaves, "add them to the paths, or delete the column")
    if empty := [row.line for row in rows if not row.cell(column.place)]:
        table.note(empty, "passed over, since there is no path")
    gaps = [below.line - row.line for row, below in pairwise(rows[:3])]
    paths = _parse(table, lines, first_apart=len(gaps) == 2 and gaps[0] > gaps[1])
    if table.grid.header and not column.name.endswith(("path", "breadcrumb")):
        _refuse_several_paths_in_a_cell(paths)
    return nodes_from_paths(paths.values(), edges=True)


def _parse(table: TreeTable, lines: dict[str, int], first_apart: bool) -> dict[int, list[str]]:
    """Split each path into its names, and return them by line number, without a title or ids.

    `lines` maps each path's text to its line. `first_apart` says whether the first line has an
    empty one after it, as a title would.
    """
    if not has_paths(lines):
        raise TableError("no term has a parent", None, HOW_TO_WRITE)
    if arrow := next((line for text, line in lines.items() if re.search("[-=]>", text)), None):
        cause = "an arrow does not tell which side is the parent"
        raise TableError(cause, arrow, "write each path from the top down, as in A > B > C")
    first, *others = lines
    stripped = _strip_ids([*lines])
    # The first line is a title if it stands apart or alone has no id, and no path holds it.
    apart = first not in stripped if stripped else first_apart and not table.grid.header
    if apart and not (has_paths([first]) or any(first.casefold() in o.casefold() for o in others)):
        table.note([lines.pop(first)], "passed over as a title")
    if stripped:
        if bad := [line for text, line in lines.items() if text not in stripped]:
            raise TableError("this line has no id before its path", bad[0], "give it one, as above")
        text, path = next(iter(stripped.items()))
        table.note([lines[text]], f"read as {path!r}, since each line starts with an id")
    sign = _SIGN_BUT_NO_COMPARISON if any(map(_SPACED_SIGN.search, lines)) else ANY_PATH_SIGN
    return {
        line: [check_name(name, line) for name in sign.split(stripped.get(text, text))]
        for text, line in lines.items()
    }


def _strip_ids(texts: list[str]) -> dict[str, str]:
    """If most lines start with an id, map each such line to its path. Otherwise return nothing.

    Ids differ from line to line. A start that merely looks like one is part of a top term's name,
    and so it repeats.
    """
    found = {m.string: [*filter(None, m.groups())] for m in map(_ID_AND_PATH.match, texts) if m}
    ids = {prefix for prefix, _ in found.values()}
    tops = {ANY_PATH_SIGN.split(path)[0].strip() for _, path in found.values()}
    are_ids = len(ids) > max(len(tops), len(texts) / 2) and not _lists_every_parent(texts)
    return {text: path for text, (_, path) in found.items()} if are_ids else {}


def _refuse_several_paths_in_a_cell(paths: dict[int, list[str]]) -> None:
    """Refuse `A > B, C > D` where it could be two paths, as shops list them for one product."""
    listed = set(map(tuple, paths.values()))
    tops = {path[0] for path in listed}
    for line, path in paths.items():
        for depth, name in enumerate(path, 1):
            _, *after = re.split(r"\s*[,;|]\s*", name)
            unlisted = 1 < depth < len(path) and tuple(path[:depth]) not in listed
            if after and (unlisted or after[-1] in tops):
                cause = f"{name!r} could be one name, or the end of a path and the start of another"
                raise TableError(cause, line, "give each row one path, and name its column path")
