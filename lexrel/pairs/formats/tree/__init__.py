"""Reads a user's tree (a taxonomy) in any of four layouts.

The layouts are terms with their parents (`edges`), paths such as `A > B > C` (`paths`), a column
for each level (`levels`), and SKOS (`skos`). Each is read into the same `nodes`.
"""

from pathlib import Path

from lexrel.pairs.formats.columns import quote_columns
from lexrel.pairs.formats.grid import Grid
from lexrel.pairs.formats.layout import Layout
from lexrel.pairs.formats.source import open_source
from lexrel.pairs.formats.tree.edges import read_edges, read_headerless
from lexrel.pairs.formats.tree.headers import is_tree_header
from lexrel.pairs.formats.tree.levels import read_levels
from lexrel.pairs.formats.tree.nodes import Tree, assign_terms
from lexrel.pairs.formats.tree.paths import are_paths, has_paths, read_paths
from lexrel.pairs.formats.tree.table import TreeTable

_LAYOUT = Layout(is_tree_header, may_be_one_column=has_paths, is_one_column=are_paths)


def read_tree(path: Path, encoding: str | None = None, language: str | None = None) -> Tree:
    """Read a tree in any of its layouts. `language` chooses among labels in several languages."""
    with open_source(path, encoding) as source:
        if source.format in ("XML", "Turtle"):
            # This imports rdflib, which would slow the reading of every other file.
            from lexrel.pairs.formats.tree.skos import read_skos

            return read_skos(source, language)
        table = TreeTable(Grid(source, _LAYOUT))
        # Each of these returns None for a table that does not have its layout.
        nodes = read_edges(table, language or "en") or read_paths(table) or read_levels(table)
        parents, _ = assign_terms(nodes or read_headerless(table))
        if unread := sorted(table.unread):
            source.note([], f"the tree is not read from {quote_columns(table.names, unread)}")
        # A heading, a footer or a total has no parent and no child. But real trees have such
        # terms too, as Shopify's has `Gift Cards`, so they are kept and the user is told.
        inner = {parent for found in parents.values() for parent in found}
        if isolated := [term for term, found in parents.items() if not found and term not in inner]:
            shown = ", ".join(map(repr, isolated[:3])) + (" and more" if len(isolated) > 3 else "")
            source.note([], f"no parent and no child: {shown}", "delete any that is no term")
        return Tree(parents)
