"""Trees that give each term with all that stands above it, as in `A > B > C`."""

import re
from collections.abc import Iterable
from itertools import pairwise

from lexrel.pairs.formats.rows import TableError
from lexrel.pairs.formats.tree import headers
from lexrel.pairs.formats.tree.nodes import SIGN, Nodes, checked_name, from_paths, has_every_parent
from lexrel.pairs.formats.tree.table import HOW_TO_WRITE, TreeTable

# Where other signs have a space on both sides, that of `Size >10` is part of the name.
_SPACED_SIGN = re.compile(rf"\s{SIGN.pattern}\s")
_NO_COMPARISON = re.compile(rf"{SIGN.pattern}(?![\d$\u00a3\u20ac=])")
# An id before a path: a word and a mark, as in `a-1 : ` or `7 - `, or a code such as `A12b`.
# An id holds no separator and a code ends in no word, or `7,Home goods` would lose its `Home`.
_AFTER_AN_ID = re.compile(
    r"([^\s>,;|]+?)(?:\s+[-\u2013:|=]|:)\s+(.+)"
    r"|([^\s>,;|]*\d(?:[A-Za-z]|[a-f]*)[^\w\s>]?)\s+([^>\s].*)"
)


def has_paths(lines: Iterable[str]) -> bool:
    return any(map(SIGN.search, lines))


def are_paths(lines: list[str]) -> bool:
    """Whether each line is surely one whole path, whatever separators its names hold."""
    return has_paths(lines) and _has_every_parent(_without_ids(lines).values() or lines)


def _has_every_parent(texts: Iterable[str]) -> bool:
    return has_every_parent({tuple(map(str.strip, SIGN.split(text))) for text in texts})


def read_paths(table: TreeTable) -> Nodes | None:
    # Beside other text, a rare sign is part of a name, unless the header speaks of paths.
    signed = [
        column
        for column in table.texts
        if (signs := sum(bool(SIGN.search(value)) for value in column.values))
        and (2 * signs > len(column.values) or headers.PATH.fullmatch(column.name))
    ]
    named = [c for c in table.texts if headers.PATH.fullmatch(c.name) and len(table.texts) == 1]
    if table.numbered or not (signed or named or len(table.columns) == 1):
        return None
    if not table.grid.header:
        # Unlike an id, another column of words may be the rest of a name that a comma has cut.
        signed += [c for c in table.texts if c not in signed and not headers.holds_codes(c)]
    found = [c for c in signed if "path" in c.name] or signed or named or table.columns
    column = table.only(found, "path")
    rows = table.rows([column])
    lines = {row.cell(column.place): row.line for row in rows if row.cell(column.place)}
    # In a list of products, `Name` stands beside `Category`. Beside `Path` it may be a term.
    ends = {SIGN.split(text)[-1].strip().casefold() for text in lines}
    pattern = "name|term|subcategory" if "path" in column.name else "subcategory"
    if leaves := [c for c in table.texts if re.fullmatch(pattern, c.name) and {*c.values} - ends]:
        cause = "can't tell whether {} holds terms that stand under the paths"
        raise table.refusal(cause, leaves, "add them to the paths, or delete the column")
    if empty := [row.line for row in rows if not row.cell(column.place)]:
        table.note(empty, "passed over, since there is no path")
    gaps = [below.line - row.line for row, below in pairwise(rows[:3])]
    paths = _paths(table, lines, set_off=len(gaps) == 2 and gaps[0] > gaps[1])
    if table.grid.header and not column.name.endswith(("path", "breadcrumb")):
        _refuse_lists(paths)
    return from_paths(paths.values(), edges=True)


def _paths(table: TreeTable, lines: dict[str, int], set_off: bool) -> dict[int, list[str]]:
    """The names on each line, less a title and any ids. `set_off` is true of the first line."""
    if not has_paths(lines):
        raise TableError("no term has a parent", None, HOW_TO_WRITE)
    if arrow := next((line for text, line in lines.items() if re.search("[-=]>", text)), None):
        cause = "an arrow does not tell which side is the parent"
        raise TableError(cause, arrow, "write each path from the top down, as in A > B > C")
    (first, *others), bare = lines, _without_ids([*lines])
    # The first line is a title if it stands apart or alone has no id, and no path holds it.
    apart = first not in bare if bare else set_off and not table.grid.header
    if apart and not (SIGN.search(first) or any(first.casefold() in o.casefold() for o in others)):
        table.note([lines.pop(first)], "passed over as a title")
    for text, line in lines.items() if bare else ():
        if text not in bare:
            raise TableError("this line has no id before its path", line, "give it one, as above")
    for text, path in [*bare.items()][:1]:
        table.note([lines[text]], f"read as {path!r}, since each line starts with an id")
    split = (_NO_COMPARISON if any(map(_SPACED_SIGN.search, lines)) else SIGN).split
    return {
        line: [checked_name(name, line) for name in split(bare.get(text, text))]
        for text, line in lines.items()
    }


def _without_ids(texts: list[str]) -> dict[str, str]:
    """If most lines start with an id, each such line's path. Part of a name would repeat."""
    found = {m.string: [*filter(None, m.groups())] for m in map(_AFTER_AN_ID.match, texts) if m}
    ids = {number for number, _ in found.values()}
    tops = {SIGN.split(path)[0].strip() for _, path in found.values()}
    are_ids = len(ids) > max(len(tops), len(texts) / 2) and not _has_every_parent(texts)
    return {text: path for text, (_, path) in found.items() if are_ids}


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
