"""People's trees: a table of terms and their parents, or paths such as `A > B > C`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path
from typing import TypeAlias

from lexrel.errors import LexrelError
from lexrel.pairs.formats.cells import Width, checked_cell
from lexrel.pairs.formats.column_names import plain
from lexrel.pairs.formats.delimited import delimited_rows, likeliest_separator
from lexrel.pairs.formats.header import MAX_TITLE_ROWS, is_comment
from lexrel.pairs.formats.rows import NoRows, Row, TableError, arrived
from lexrel.pairs.formats.source import Source, open_source
from lexrel.pairs.formats.word_list.cell_kinds import PLACEHOLDER, is_figure, is_wording

# Each term's parent, or None for a term at the top.
Tree: TypeAlias = dict[str, str | None]

# The most that `taxonomy` takes.
MAX_TERMS = 25_000
PATH_SIGN = " > "
_SIGNS = "[>\u203a\u00bb]"
# The headers of the two columns. Of several in one row, the earliest here counts.
_TERM_NAMES = ("term", "child", "narrower", "hyponym", "subcategory", "name", "category", "label")
_PARENT_NAMES = ("parent", "broader", "hypernym", "category")
_PATH_HEADER = re.compile("(?:full|category|product)*(?:paths?|breadcrumbs?|categor(?:y|ies)|type)")
# Published lists of categories put a number before each path.
_NUMBERED = re.compile(r"\d+ - ")
_HOW = "name two columns term and parent, or write each line as a path such as A > B > C"


def read_tree(path: Path, encoding: str | None = None) -> Tree:
    """Return the file's terms in their order. Names that differ only in letter case are one."""
    with open_source(path, encoding, (), _split, bool) as source:
        rows = _filled_rows(source)
        header = next((row for row in rows[:MAX_TITLE_ROWS] if _named_columns(row)), None)
        signed = sum(bool(re.search(_SIGNS, "".join(row.cells))) for row in rows)
        # Among edges, a rare sign is part of a term.
        if header is None and 2 * signed > sum(sum(map(is_wording, r.cells)) > 1 for r in rows):
            return _from_paths(_paths(source, rows))
        return _from_edges(_edges(source, rows, header))


def _split(lines: Iterator[Row]) -> Iterator[Row]:
    """Cut lines into cells, but not at spaces, nor at the comma of `Tea, Coffee > Tea`."""
    texts = [row.cells[0] for row in arrived(lines) if not is_comment(row)] or [""]
    has_paths = any(re.search(_SIGNS, text) for text in texts)
    has_columns = 2 * sum(bool(re.search(r"[,;|](?! )|^\d+[,;]", text)) for text in texts) > len(
        texts
    )
    whole = (has_paths and not has_columns) or likeliest_separator(texts) == " "
    return delimited_rows(lines, "\t" if whole else None)


def _check_limit(terms: int) -> None:
    if terms > MAX_TERMS:
        raise TableError(f"there are more than {MAX_TERMS:,} terms, which is the limit")


def _filled_rows(source: Source) -> list[Row]:
    rows: list[Row] = []
    for row in source.rows:
        # Under lexrel's own header, a row with several cells is a term even if it starts with #.
        ours = rows and rows[0].cells[:2] == ["term", "parent"] and len(row.cells) > 1
        # Markdown puts a fence around a pasted table.
        is_remark = is_comment(row) or row.text.startswith("```")
        if (row.filled() or row.fault) and (ours or source.has_names or not is_remark):
            if row.fault:
                raise TableError(row.fault, row.line)
            rows.append(row)
        _check_limit(len(rows) - MAX_TITLE_ROWS)
    if not rows:
        raise NoRows("the file is empty")
    return rows


def _named_columns(row: Row) -> tuple[int, int] | None:
    """Return the places of the term and its parent, if the row is a header that names them."""
    names = [re.sub("(?<=.)(?:term|name|label)$", "", plain(cell)) for cell in row.cells]
    names = [re.sub("^(parent|child)category$|^(?:main|top)(?=cat)", r"\1", name) for name in names]
    found = (
        (names.index(term), names.index(parent))
        for parent in _PARENT_NAMES
        for term in (_TERM_NAMES if parent != "category" else ("subcategory",))
        if term in names and parent in names
    )
    return next(found, None)


def _name(cell: str, row: Row) -> str:
    try:
        # lexrel names a term by its path if its own name stands in several places.
        return PATH_SIGN.join(checked_cell(part, "term") for part in cell.split(PATH_SIGN))
    except LexrelError as error:
        raise TableError(str(error), row.line) from None


def _paths(source: Source, rows: list[Row]) -> Iterator[list[str]]:
    signs = Counter(n for row in rows for n, c in enumerate(row.cells) if re.search(_SIGNS, c))
    place = signs.most_common(1)[0][0]
    cells = [(row, "".join(row.cells[place : place + 1]).strip()) for row in rows]
    start = next(n for n, (_, cell) in enumerate(cells) if re.search(_SIGNS, cell))
    # Above the first path stand a title, a header, or a top term on a line of its own.
    for at in reversed(range(start)):
        (row, cell), later = cells[at], (cell.casefold() for _, cell in cells[at + 1 :])
        above = zip(row.cells, rows[start].cells, strict=False)
        over_figures = any(is_wording(name) and is_figure(value) for name, value in above)
        set_off = at == 0 and rows[1].line > row.line + 1
        is_header = over_figures or set_off or _PATH_HEADER.fullmatch(plain(cell))
        if not cell or (is_header and not any(c.startswith(cell.casefold()) for c in later)):
            source.note([row.line for row in rows[: at + 1]], "passed over as a title or header")
            cells = cells[at + 1 :]
            break
    if all(_NUMBERED.match(cell) for _, cell in cells):
        cells = [(row, cell.partition(" - ")[2]) for row, cell in cells]
    # Where the signs have spaces around them, one without is part of a name, as in "Size >10".
    spaced = any(re.search(rf"\s{_SIGNS}\s", cell) for _, cell in cells)
    sign = rf"\s{_SIGNS}+(?:\s|$)" if spaced else f"-?{_SIGNS}+"
    names = set[str]()
    for row, cell in cells:
        yield (path := [_name(part, row) for part in re.split(sign, cell)])
        names.update(map(str.casefold, path))
        _check_limit(len(names))


def _edges(source: Source, rows: list[Row], header: Row | None) -> Iterator[tuple[Row, list[str]]]:
    """Yield each row with its path, which is a parent and a term, or a term alone."""
    first = header or next((row for row in rows if row.filled() > 1), None)
    if first is None:
        raise TableError("no term has a parent", None, _HOW)
    above = [row for row in rows if row.line < first.line]
    # A title stands above a header, or an empty line sets it off.
    if header or (above and above[-1].line + 1 < first.line):
        source.note([row.line for row in above], "passed over as a title")
        rows = [row for row in rows[len(above) :] if row is not header]
    worded = sorted({n for row in rows for n, cell in enumerate(row.cells) if is_wording(cell)})
    places = _named_columns(first) or worded
    if len(places) != 2:
        raise TableError("can't tell which columns hold the term and its parent", first.line, _HOW)
    if header is None and len(first.cells) > places[1]:
        term, parent = (first.cells[place].strip() for place in places)
        source.note([first.line], f"no header, so read as {term!r} under {parent!r}")
    terms = {"".join(row.cells[places[0] : places[0] + 1]).strip() for row in rows}
    width = Width(places[0] + 1, max(len(first.cells), max(places) + 1))
    for row in rows:
        try:
            term, parent = (width.fitted(row)[place] for place in places)
        except LexrelError as error:
            raise TableError(str(error), row.line) from None
        # Databases write NULL or a dash where there is no parent.
        if PLACEHOLDER.fullmatch(parent.strip().casefold()) and parent.strip() not in terms:
            parent = ""
        if places[0] in worded and places[1] not in worded and parent.strip():
            raise TableError("the parents are numbers", row.line, "give each parent's name")
        yield row, [_name(cell, row) for cell in ((parent, term) if parent.strip() else (term,))]


def _checked(paths: Iterable[list[str]]) -> list[list[str]]:
    """Give each name its first spelling throughout, and refuse a cycle.

    That is a name twice in a path, or paths whose first names each stand below the next one.
    """
    spelt: dict[str, str] = {}
    paths = [[spelt.setdefault(name.casefold(), name) for name in path] for path in paths]
    order, cycle = TopologicalSorter[str](), None
    for path in paths:
        cycle = path if len(set(path)) < len(path) else cycle
        for name in path[1:]:
            order.add(name, path[0])
    try:
        order.prepare()
    except CycleError as error:
        cycle = cycle or error.args[1]
    if cycle:
        raise TableError(f"the tree has a cycle: {PATH_SIGN.join(cycle):.300}")
    return paths


def _from_edges(edges: Iterable[tuple[Row, list[str]]]) -> Tree:
    found = list(edges)
    paths, tree = _checked(path for _, path in found), Tree()
    _check_limit(len({term for path in paths for term in path}))
    for (row, _), (*parents, term) in zip(found, paths, strict=True):
        if parents and tree.get(term) not in (None, parents[0]):
            raise TableError(
                f"{term!r} has two parents, {tree[term]!r} and {parents[0]!r}",
                row.line,
                "keep one or, if the parents come first, start with the header parent,term",
            )
        tree[term] = parents[0] if parents else tree.get(term)
    return tree | {parent: None for parent in tree.values() if parent and parent not in tree}


def _from_paths(given: Iterable[list[str]]) -> Tree:
    """A name that stands in several places, as Shoes may, is named by its path: `Men > Shoes`."""
    paths = _checked(given)
    # Where no path has three names they are edges, and their first names need not be at the top.
    are_edges = max(map(len, paths)) < 3
    tops = {path[0] for path in paths if len(path) == 1 or not are_edges}
    while True:
        # Each round can only add terms, as it tells more places of one name apart.
        _check_limit(len({term for path in paths for term in path}))
        parents: dict[str, set[str | None]] = defaultdict(set, {top: {None} for top in tops})
        for parent, term in (edge for path in paths for edge in pairwise(path)):
            parents[term].add(parent)
        if all(len(found) == 1 for found in parents.values()):
            return {term: next(iter(parents[term]), None) for path in paths for term in path}
        for path in paths:
            for at in range(1, len(path)):
                if len(parents[path[at]]) > 1:
                    path[at] = path[at - 1] + PATH_SIGN + path[at]
