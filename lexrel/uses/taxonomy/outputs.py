"""Writes a taxonomy as a table, as SKOS or as a web page, or draws it on a terminal."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import MappingProxyType

from lexrel.errors import LexrelError
from lexrel.files import output_stream
from lexrel.pairs.formats.tree.nodes import NO_TREE, Tree
from lexrel.pairs.formats.writer import MISLEADING_SUFFIXES, WRITERS, write_rows
from lexrel.uses.taxonomy.page import Correction, Doubts, tree_page
from lexrel.uses.taxonomy.placing import Placement, is_doubtful

_IRI = re.compile(r'[A-Za-z][A-Za-z0-9+.-]*:[^\s<>"{}|\\^`]+')
_LANGUAGE_TAG = re.compile("[A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8})*")
_PAGES = (".html", ".htm")


def draw_tree(rows: Sequence[Placement]) -> Iterator[str]:
    """Yield the lines that show the tree on a terminal, with a mark on each doubtful edge.

    A term with several parents stands under each, and has its children under the first.
    """
    children = defaultdict(list)
    for row in rows:
        children[row.parent].append(row)
    # The terms that stand alone come last, so that the tree is seen first.
    tops = sorted(children[None], key=lambda row: row.term not in children)
    # Each entry is a row, the start of its own line, and the start of its descendants' lines.
    stack = [(row, "", "") for row in reversed(tops)]
    while stack:
        row, branch, indent = stack.pop()
        yield branch + row.term + (f"  (? {row.probability:.2f})" if is_doubtful(row) else "")
        for later_siblings, child in enumerate(reversed(children.pop(row.term, []))):
            fork, stem = ("├── ", "│   ") if later_siblings else ("└── ", "    ")
            stack.append((child, indent + fork, indent + stem))


def summary(rows: Sequence[Placement]) -> str:
    """Return a line that counts the terms with a parent, and the doubtful edges."""
    terms, placed = {row.term for row in rows}, {row.term for row in rows if row.parent}
    doubtful = sum(map(is_doubtful, rows))
    return f"{len(placed):,} of {len(terms):,} terms have a parent; doubtful edges: {doubtful:,}"


def check_format(path: Path | None, base: str | None = None, language: str | None = None) -> str:
    """Return the output's suffix, after checking it and the options that SKOS takes."""
    suffix = path.suffix.lower() if path else ""
    if suffix in MISLEADING_SUFFIXES | {".rdf", ".xml", ".owl", ".jsonld"}:
        known = ", ".join([*WRITERS, ".ttl", *_PAGES])
        raise LexrelError(f"{path}: name a file that ends in one of {known}")
    if base is not None and suffix != ".ttl":
        raise LexrelError("--base is for SKOS; name an --output that ends in .ttl")
    if base is not None and not (_IRI.fullmatch(base) and base.isprintable()):
        raise LexrelError(f"--base takes an IRI such as https://example.org/shop/, not {base!r}")
    if language is not None and not _LANGUAGE_TAG.fullmatch(language):
        raise LexrelError(f"--language takes a tag such as de or en-GB, not {language!r}")
    return suffix


def write_taxonomy(
    path: Path | None,
    rows: Sequence[Placement],
    drawn: bool = False,
    existing: Tree = NO_TREE,
    language: str = "en",
    base: str | None = None,
    doubts: Doubts = MappingProxyType({}),
    corrections: Sequence[Correction] = (),
    rejection: str = "other",
) -> None:
    """Write the tree in the format that the path's suffix names.

    With no path it goes to standard output, as TSV or, with `drawn`, as a drawing. `existing`,
    `language` and `base` are for SKOS. The last three arguments are for the web page, and
    `tree_page` explains them.
    """
    suffix = check_format(path, base)
    if not drawn and suffix not in (".ttl", *_PAGES):
        cells = ((term, parent or "", round(p, 4)) for term, parent, p in rows)
        write_rows(path, list(Placement._fields), cells)
        return
    with output_stream(path) as stream:
        if path and suffix == ".ttl":
            # It brings rdflib, whose import would slow every other format.
            from lexrel.uses.taxonomy.skos import write_skos

            tops = [row.term for row in rows if row.parent is None]
            title = tops[0] if len(tops) == 1 else path.stem
            write_skos(stream, rows, existing, f"{title} (taxonomy)", language, base)
        else:
            lines = draw_tree(rows) if drawn else [tree_page(rows, doubts, corrections, rejection)]
            stream.writelines(f"{line}\n".encode() for line in lines)
