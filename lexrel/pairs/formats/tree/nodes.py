"""What every layout of a tree is read into, and how each of its nodes gets a term of its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from lexrel.pairs.formats.cells import checked_cell
from lexrel.pairs.formats.rows import TableError

if TYPE_CHECKING:
    from lexrel.pairs.formats.tree.skos import Concepts

# The most that `taxonomy` takes.
MAX_TERMS = 25_000
# The names in official classifications are often longer than a term of a list may be.
MAX_NAME_LENGTH = 1000
PATH_SIGN = " > "
SIGN = re.compile("[>\u203a\u00bb]+")
# What databases and people write where there is no parent, or no further level.
NOTHING = re.compile(r"NULL|\\N|[-\u2013\u2014]*")


class Node(NamedTuple):
    name: str
    # The keys of its parents: their ids, IRIs, names or paths, as the layout has them.
    parents: list[Hashable]


Nodes: TypeAlias = dict[Hashable, Node]


class Tree(NamedTuple):
    # Each term's parents, in the file's order. A term at the top has none.
    parents: Mapping[str, list[str]]
    # What else a SKOS file says of its terms.
    concepts: "Concepts | None" = None


NO_TREE = Tree({})


def check_limit(terms: int) -> None:
    if terms > MAX_TERMS:
        raise TableError(f"there are more than {MAX_TERMS:,} terms, which is the limit")


def checked_name(cell: str, line: int) -> str:
    return checked_cell(cell, line, limit=MAX_NAME_LENGTH)


def named(nodes: Nodes) -> tuple[dict[str, list[str]], dict[Hashable, str]]:
    """Return each term's parents, and each node's term. A cycle is refused.

    A name that stands in several places is named with its parent, as in `Men > Shoes`. Nodes that
    still have the same term, in any letter case, become one.
    """
    check_limit(len(nodes))
    try:
        order = [*TopologicalSorter({k: node.parents for k, node in nodes.items()}).static_order()]
    except CycleError as error:
        cycle = PATH_SIGN.join(nodes[key].name for key in error.args[1])
        raise TableError(f"the tree has a cycle: {cycle:.300}") from None
    places = Counter(node.name.casefold() for node in nodes.values())
    terms: dict[Hashable, str] = {}
    spelt: dict[str, str] = {}
    for key in order:
        name, above = nodes[key]
        if above and places[name.casefold()] > 1:
            name = terms[above[0]] + PATH_SIGN + name
        terms[key] = spelt.setdefault(name.casefold(), name)
    parents: dict[str, dict[str, None]] = {}
    for key, node in nodes.items():
        others = (terms[parent] for parent in node.parents if terms[parent] != terms[key])
        parents.setdefault(terms[key], {}).update(dict.fromkeys(others))
    return {term: [*found] for term, found in parents.items()}, terms


def has_every_parent(paths: Collection[tuple[str, ...]]) -> bool:
    """Whether each path's parent is listed too. Such paths can be read in no other way."""
    return {path[:-1] for path in paths} <= {(), *paths}


def from_paths(paths: Iterable[Sequence[str]], edges: bool = False) -> Nodes:
    """A node for each place in the tree, whose key is a number.

    With `edges`, a path need not start at the top, provided that none has more than two names.
    """
    nodes: Nodes = {}
    numbers: dict[tuple[int | None, str], int] = {}
    alone, longest = set(), 0
    for path in paths:
        key = None
        for name in path:
            above, key = key, numbers.setdefault((key, name.casefold()), len(numbers))
            nodes.setdefault(key, Node(name, [] if above is None else [above]))
        alone.add(key)
        longest = max(longest, len(path))
        # As edges, each name may have two nodes for now: one as a parent and one as a child.
        check_limit(len(nodes) if longest > 2 else len(nodes) // 2)
    if edges and longest == 2:
        _join_edges(nodes, alone)
    return nodes


def _join_edges(nodes: Nodes, listed: set[int | None]) -> None:
    """Paths of two names are edges: `A > B` and `B > C` put C under B under A."""
    below: dict[str, list[Hashable]] = defaultdict(list)
    for key, (name, above) in nodes.items():
        below[name.casefold()] += [key] if above and nodes[above[0]].name != name else []
    tops = {key: below[node.name.casefold()] for key, node in nodes.items() if not node.parents}
    same = {key: found[0] for key, found in tops.items() if len(found) == 1 and key not in listed}
    for key in same:
        del nodes[key]
    for node in nodes.values():
        node.parents[:] = [same.get(key, key) for key in node.parents]
