"""What every layout of a tree is read into, and how each of its nodes gets a term of its own."""

from collections import Counter
from collections.abc import Hashable, Mapping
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
HOW_TO_WRITE = (
    "start the file with a header such as term,parent or id,name,parent or level 1,level 2, "
    "or write each line as a path such as A > B > C"
)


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
