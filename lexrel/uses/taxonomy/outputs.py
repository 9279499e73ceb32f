"""A taxonomy as a table, as SKOS, as a page, or drawn on a terminal."""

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
from lexrel.uses.taxonomy.placing import DOUBTFUL, Placement

_IRI = re.compile(r'[A-Za-z][A-Za-z0-9+.-]*:[^\s<>"{}|\\^`]+')
_LANGUAGE_TAG = re.compile("[A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8})*")


def is_doubtful(row: Placement) -> bool:
    return row.parent is not None and row.probability < DOUBTFUL


def _outline(rows: Sequence[Placement]) -> Iterator[tuple[Placement, list[bool]]]:
    """Yield the rows from the top down, each with whether a sibling is to come at each level.

    A term with several parents stands under each, and has its children under the first.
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
        yield row, list(map(bool, waiting[1:]))
        waiting.append(children.pop(row.term, [])[::-1])


def drawing(rows: Sequence[Placement]) -> Iterator[str]:
    for row, more in _outline(rows):
        lines = ["│   " if goes_on else "    " for goes_on in more[:-1]]
        lines += ["├── " if goes_on else "└── " for goes_on in more[-1:]]
        yield "".join(lines) + row.term + f"  (? {row.probability:.2f})" * is_doubtful(row)


def _page(
    rows: Sequence[Placement], doubts: Doubts, corrections: Sequence[Correction], rejection: str
) -> str:
    # The page adds a term's present parent to its offers, so these need none.
    unsure: Doubts = {row.term: () for row in rows if is_doubtful(row)}
    return tree_page(rows, {**unsure, **doubts}, corrections, rejection or "other")


_PAGES = (".html", ".htm")


def summary(rows: Sequence[Placement]) -> str:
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
    """Write the format that the suffix names. With no path, TSV goes to standard output.

    Only the page uses the last three arguments. It offers the parents in `doubts`. Its download
    carries on the `corrections` that the run was given, and rules a parent out by `rejection`.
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
            lines = drawing(rows) if drawn else [_page(rows, doubts, corrections, rejection)]
            stream.writelines(f"{line}\n".encode() for line in lines)
