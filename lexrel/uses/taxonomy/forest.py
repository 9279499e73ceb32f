"""The forest whose edges have the greatest total weight."""

from collections.abc import Mapping
from typing import TypeAlias

import networkx as nx

# For each term, the positive weight of each parent that it may have.
Options: TypeAlias = Mapping[int, Mapping[int, float]]


def _solved(options: Options, knot: set[int]) -> dict[int, int]:
    """Choose the best parents for some terms, as if no cycle could pass through any other term."""
    graph, parents = nx.DiGraph(), {}
    for term in sorted(knot):
        weights = options[term]
        outside = max(sorted(weights.keys() - knot), key=weights.__getitem__, default=None)
        if outside is not None:
            parents[term] = outside
        for parent in sorted(weights.keys() & knot):
            # An edge within the knot is worth what it gains over the best way out.
            if (gain := weights[parent] - (0 if outside is None else weights[outside])) > 0:
                graph.add_edge(parent, term, weight=gain)
    return parents | {term: parent for parent, term in nx.maximum_branching(graph).edges}


def best_forest(options: Options) -> dict[int, int]:
    """Return the parent of each term that gets one, in the maximum branching.

    Edmonds' algorithm in networkx copies the graph for each cycle, which would take minutes for a
    long list. So each term takes its best parent, and only the knots of terms that then form cycles
    are solved, until no cycle is left. The result is the same.
    """
    parents = {
        t: max(weights, key=weights.__getitem__) for t, weights in options.items() if weights
    }
    knots = nx.utils.UnionFind()
    while True:
        parts = nx.strongly_connected_components(nx.DiGraph(list(parents.items())))
        cycles = [part for part in parts if len(part) > 1]
        if not cycles:
            return parents
        for cycle in cycles:
            knots.union(*cycle)
        tangled = set().union(*cycles)
        for knot in (knot for knot in knots.to_sets() if not knot.isdisjoint(tangled)):
            for term in knot:
                parents.pop(term, None)
            parents |= _solved(options, knot)
