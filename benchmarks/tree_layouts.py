"""A tree written in each layout that lexrel reads. The tests read these back too."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeAlias

from rdflib import RDF, SKOS, Graph, Literal, URIRef

from lexrel.pairs.formats.writer import write_rows

# Each term's path from the top. A path comes after its parent's, and before its parent's next one.
Paths: TypeAlias = Sequence[tuple[str, ...]]


def _lines(file: Path, paths: Paths, start: str = "") -> None:
    lines = (start.format(number) + " > ".join(path) + "\n" for number, path in enumerate(paths))
    file.write_text("".join(lines), encoding="utf-8")


def _path_column(file: Path, paths: Paths) -> None:
    write_rows(file, ["id", "path"], ((str(n), " > ".join(path)) for n, path in enumerate(paths)))


def _levels(file: Path, paths: Paths, once: bool = False) -> None:
    depth = max(2, *map(len, paths))
    shown = ([""] * (len(path) - 1) + [path[-1]] if once else [*path] for path in paths)
    rows = (cells + [""] * (depth - len(cells)) for cells in shown)
    write_rows(file, [f"Level {number + 1}" for number in range(depth)], rows)


def _parent_ids(file: Path, paths: Paths) -> None:
    ids = {path: str(number) for number, path in enumerate(paths, 1)}
    rows = ((ids[path], ids.get(path[:-1], ""), path[-1]) for path in paths)
    write_rows(file, ["id", "parent_id", "name"], rows)


def _skos(file: Path, paths: Paths, syntax: str) -> None:
    graph = Graph()
    concepts = {path: URIRef(f"https://example.org/{n}") for n, path in enumerate(paths)}
    for path, concept in concepts.items():
        graph.add((concept, RDF.type, SKOS.Concept))
        graph.add((concept, SKOS.inScheme, URIRef("https://example.org/")))
        graph.add((concept, SKOS.prefLabel, Literal(path[-1], "en")))
        if parent := concepts.get(path[:-1]):
            graph.add((concept, SKOS.broader, parent))
            graph.add((parent, SKOS.narrower, concept))
    graph.serialize(file, syntax)


# Each layout's suffix, and the function that writes it.
LAYOUTS: dict[str, tuple[str, Callable[[Path, Paths], None]]] = {
    "paths": (".txt", _lines),
    "ids_and_paths": (".txt", partial(_lines, start="shop://category/{} : ")),
    "path_column": (".csv", _path_column),
    "levels": (".csv", _levels),
    "levels_written_once": (".xlsx", partial(_levels, once=True)),
    "parent_ids": (".tsv", _parent_ids),
    "turtle": (".ttl", partial(_skos, syntax="turtle")),
    "rdf_xml": (".rdf", partial(_skos, syntax="xml")),
}
