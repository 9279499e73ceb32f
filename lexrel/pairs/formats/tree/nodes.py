"""The nodes that every layout of a tree is read into, and how each node gets a unique term."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from lexrel.pairs.formats.cells import check_cell
from lexrel.pairs.formats.rows import TableError

if TYPE_CHECKING:
    from lexrel.pairs.formats.tree.skos import Concepts

# The most terms that `lexrel taxonomy` takes.
MAX_TERMS = 25_000
# The names in official classifications are often longer than a term of a list may be.
MAX_NAME_LENGTH = 1000
# What lexrel writes between the names of a path, and what it accepts there.
PATH_SIGN = " > "
ANY_PATH_SIGN = re.compile("[>\u203a\u00bb]+")
# What databases and people write where there is no parent, or no further level.
NOTHING = re.compile(r"NULL|\\N|[-\u2013\u2014]*")


class Node(NamedTuple):
    """One place in a tree. Several nodes may have the same name."""

    name: str
    # The keys of its parents in `Nodes`.
    parents: list[Hashable]


# A tree's nodes by their keys, which are ids, IRIs, names or numbers, depending on the layout.
Nodes: TypeAlias = dict[Hashable, Node]


class Tree(NamedTuple):
    """A tree as it was read from a file, in which each term occurs once."""

    # Each term's parents, in the file's order. A term at the top has none.
    parents: Mapping[str, list[str]]
    # What else a SKOS file says of its terms.
    concepts: "Concepts | None" = None


NO_TREE = Tree({})


def check_limit(terms: int) -> None:
    """Refuse a tree that has this many terms, if they are too many."""
    if terms > MAX_TERMS:
        raise TableError(f"there are more than {MAX_TERMS:,} terms, which is the limit")


def check_name(cell: str, line: int) -> str:
    """Return the cell as the name of a node, which may be longer than other terms."""
    return check_cell(cell, line, limit=MAX_NAME_LENGTH)


def assign_terms(nodes: Nodes) -> tuple[dict[str, list[str]], dict[Hashable, str]]:
    """Return each term's parents, and each node's term. A cycle is refused.

    A node's term is its name. If several nodes have that name, the parent's term is put in front,
    as in `Men > Shoes`. Nodes that still have the same term, in any letter case, become one.
    """
    check_limit(len(nodes))
    try:
        order = [*TopologicalSorter({k: node.parents for k, node in nodes.items()}).static_order()]
    except CycleError as error:
        cycle = PATH_SIGN.join(nodes[key].name for key in error.args[1])
        raise TableError(f"the tree has a cycle: {cycle:.300}") from None
    counts = Counter(node.name.casefold() for node in nodes.values())
    terms: dict[Hashable, str] = {}
    spellings: dict[str, str] = {}
    for key in order:
        name, above = nodes[key]
        if above and counts[name.casefold()] > 1:
            name = terms[above[0]] + PATH_SIGN + name
        terms[key] = spellings.setdefault(name.casefold(), name)
    parents: dict[str, list[str]] = defaultdict(list)
    for key, node in nodes.items():
        parents[terms[key]] += [terms[one] for one in node.parents if terms[one] != terms[key]]
    return {term: [*dict.fromkeys(found)] for term, found in parents.items()}, terms


def has_every_parent(paths: Collection[tuple[str, ...]]) -> bool:
    """Whether each path's parent is listed too. Such paths can be read in no other way."""
    return {path[:-1] for path in paths} <= {(), *paths}


def nodes_from_paths(paths: Iterable[Sequence[str]], edges: bool = False) -> Nodes:
    """Make a numbered node for each distinct start of a path, ignoring letter case.

    With `edges`, a path need not start at the top, provided that none has more than two names.
    """
    nodes: Nodes = {}
    numbers: dict[tuple[int | None, str], int] = {}
    path_ends, longest = set(), 0
    for path in paths:
        key = None
        for name in path:
            parent, key = key, numbers.setdefault((key, name.casefold()), len(numbers))
            nodes.setdefault(key, Node(name, [] if parent is None else [parent]))
        path_ends.add(key)
        longest = max(longest, len(path))
        # As edges, each name may have two nodes for now: one as a parent and one as a child.
        check_limit(len(nodes) if longest > 2 else len(nodes) // 2)
    if edges and longest == 2:
        _join_edges(nodes, path_ends)
    return nodes


def _join_edges(nodes: Nodes, path_ends: set[int | None]) -> None:
    """Chain paths of two names, so that `A > B` and `B > C` put C under B under A.

    A node at the top is merged into the one child that has its name. It stays apart if there are
    several such children, or if it has a line of its own and so is among the `path_ends`.
    """
    children: dict[str, list[Hashable]] = defaultdict(list)
    for key, (name, parents) in nodes.items():
        if parents and nodes[parents[0]].name != name:
            children[name.casefold()].append(key)
    tops = {key: children[node.name.casefold()] for key, node in nodes.items() if not node.parents}
    merged = {key: same[0] for key, same in tops.items() if len(same) == 1 and key not in path_ends}
    for key in merged:
        del nodes[key]
    for node in nodes.values():
        node.parents[:] = [merged.get(key, key) for key in node.parents]
