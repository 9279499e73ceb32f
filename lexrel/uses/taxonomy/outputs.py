"""A taxonomy as a table, as SKOS, as a page, or drawn on a terminal."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote

from lexrel.errors import LexrelError
from lexrel.files import output_stream
from lexrel.pairs.formats.writer import MISLEADING_SUFFIXES, WRITERS, write_rows
from lexrel.uses.taxonomy.placing import Placement

# An edge below this probability is more likely wrong than right, and is marked.
DOUBTFUL = 0.5
_SCHEME = "<urn:lexrel:taxonomy>"


def is_doubtful(row: Placement) -> bool:
    return row.parent is not None and row.probability < DOUBTFUL


def _outline(rows: Sequence[Placement]) -> Iterator[tuple[Placement, list[bool], bool]]:
    """Yield the rows from the top down, each with whether it has children.

    The list tells, for each level down to the row's own, whether a sibling is still to come.
    """
    children = defaultdict(list)
    for row in rows:
        children[row.parent].append(row)
    # The terms that stand alone come last, so that the tree is seen first.
    waiting = [sorted(children[None], key=lambda row: row.term not in children)[::-1]]
    while waiting:
        if not waiting[-1]:
            waiting.pop()
            continue
        row = waiting[-1].pop()
        yield row, list(map(bool, waiting[1:])), row.term in children
        waiting.append(children.get(row.term, [])[::-1])


def drawing(rows: Sequence[Placement]) -> Iterator[str]:
    for row, more, _ in _outline(rows):
        lines = ["│   " if goes_on else "    " for goes_on in more[:-1]]
        lines += ["├── " if goes_on else "└── " for goes_on in more[-1:]]
        yield "".join(lines) + row.term + f"  (? {row.probability:.2f})" * is_doubtful(row)


def _turtle(rows: Sequence[Placement]) -> Iterator[str]:
    def concept(term: str) -> str:
        return f"<urn:lexrel:term:{quote(term, safe='')}>"

    yield "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
    yield f"{_SCHEME} a skos:ConceptScheme ."
    for term, parent, _ in rows:
        yield f"\n{concept(term)} a skos:Concept ;\n    skos:inScheme {_SCHEME} ;"
        # Turtle escapes a string as JSON does.
        yield f"    skos:prefLabel {json.dumps(term, ensure_ascii=False)} ;"
        yield (
            f"    skos:broader {concept(parent)} ."
            if parent
            else f"    skos:topConceptOf {_SCHEME} ."
        )


def _page(rows: Sequence[Placement]) -> Iterator[str]:
    items, depth, end = [], 0, "</ul></details></li>"
    for row, more, has_children in _outline(rows):
        label = f'<bdi class="term">{escape(row.term)}</bdi>'
        if is_doubtful(row):
            label += f' <span class="doubtful">doubtful: {row.probability:.2f}</span>'
        opened = f"<li><details open><summary>{label}</summary><ul>"
        items.append(end * (depth - len(more)) + (opened if has_children else f"<li>{label}</li>"))
        depth = len(more) + has_children
    template = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    yield template.substitute(items="\n".join(items) + end * depth, summary=summary(rows))


_TEXTS = {".ttl": _turtle, ".html": _page, ".htm": _page}


def summary(rows: Sequence[Placement]) -> str:
    placed, doubtful = sum(row.parent is not None for row in rows), sum(map(is_doubtful, rows))
    return f"{placed:,} of {len(rows):,} terms have a parent; doubtful edges: {doubtful:,}"


def check_format(path: Path | None) -> str:
    suffix = path.suffix.lower() if path else ""
    if suffix in MISLEADING_SUFFIXES | {".rdf", ".xml", ".owl", ".jsonld"}:
        known = ", ".join([*WRITERS, *_TEXTS])
        raise LexrelError(f"{path}: name a file that ends in one of {known}")
    return suffix


def write_taxonomy(path: Path | None, rows: Sequence[Placement], drawn: bool = False) -> None:
    """Write the format that the suffix names. With no path, TSV goes to standard output."""
    lines = drawing if drawn else _TEXTS.get(check_format(path))
    if lines is None:
        cells = ((term, parent or "", round(p, 4)) for term, parent, p in rows)
        write_rows(path, list(Placement._fields), cells)
        return
    with output_stream(path) as stream:
        stream.writelines(f"{line}\n".encode() for line in lines(rows))
