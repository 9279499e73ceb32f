"""People's trees: paths, a column for each level, terms with their parents, or SKOS."""

from pathlib import Path

from lexrel.pairs.formats.columns import shown_columns
from lexrel.pairs.formats.grid import Grid
from lexrel.pairs.formats.layout import Layout
from lexrel.pairs.formats.source import open_source
from lexrel.pairs.formats.tree.edges import read_edges, read_unnamed
from lexrel.pairs.formats.tree.headers import names_columns
from lexrel.pairs.formats.tree.levels import read_levels
from lexrel.pairs.formats.tree.nodes import Tree, named
from lexrel.pairs.formats.tree.paths import are_paths, has_paths, read_paths
from lexrel.pairs.formats.tree.table import TreeTable

_LAYOUT = Layout(names_columns, may_be_whole=has_paths, are_whole=are_paths)


def read_tree(path: Path, encoding: str | None = None, language: str | None = None) -> Tree:
    """Read a tree in any of its layouts. `language` chooses among labels in several languages."""
    with open_source(path, encoding) as source:
        if source.format in ("XML", "Turtle"):
            # It brings rdflib, whose import would slow every other file.
            from lexrel.pairs.formats.tree.skos import read_skos

            return read_skos(source, language)
        table = TreeTable(Grid(source, _LAYOUT))
        # Each of these gives None for a table that does not have its layout.
        nodes = read_edges(table, language or "en") or read_paths(table) or read_levels(table)
        parents, _ = named(nodes or read_unnamed(table))
        if unread := sorted(table.unread):
            source.note([], f"the tree is not read from {shown_columns(table.names, unread)}")
        # A heading, a footer or a total has no parent and no child. But real trees have such
        # terms too, as Shopify's has `Gift Cards`, so they are named and kept.
        above = {parent for found in parents.values() for parent in found}
        if lone := [term for term, found in parents.items() if not found and term not in above]:
            shown = ", ".join(map(repr, lone[:3])) + " and more" * (len(lone) > 3)
            source.note([], f"no parent and no child: {shown}", "delete any that is no term")
        return Tree(parents)
