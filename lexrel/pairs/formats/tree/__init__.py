"""People's trees: paths, a column for each level, terms with their parents, or SKOS."""

from pathlib import Path

from lexrel.pairs.formats.grid import Grid
from lexrel.pairs.formats.source import open_source
from lexrel.pairs.formats.tree.layouts import LAYOUT, TreeTable
from lexrel.pairs.formats.tree.nodes import Tree, named


def read_tree(path: Path, encoding: str | None = None, language: str | None = None) -> Tree:
    """Read a tree in any of its layouts. `language` chooses among labels in several languages."""
    with open_source(path, encoding) as source:
        if source.format in ("XML", "Turtle"):
            # It brings rdflib, whose import would slow every other file.
            from lexrel.pairs.formats.tree.skos import read_skos

            return read_skos(source, language)
        parents, _ = named(TreeTable(Grid(source, LAYOUT)).nodes(language or "en"))
        return Tree(parents)
