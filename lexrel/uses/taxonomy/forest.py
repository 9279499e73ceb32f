"""Finds the forest whose edges have the greatest total weight."""

from collections.abc import Mapping
from typing import TypeAlias

import networkx as nx

# For each term, the positive weight of each parent that it may have.
EdgeWeights: TypeAlias = Mapping[int, Mapping[int, float]]


def _solve_group(edges: EdgeWeights, group: set[int]) -> dict[int, int]:
    """Choose the best parents for a group of terms, as if no cycle could pass outside the group."""
    graph, parents = nx.DiGraph(), {}
    for term in sorted(group):
        weights = edges[term]
        outside = max(sorted(weights.keys() - group), key=weights.__getitem__, default=None)
        if outside is not None:
            parents[term] = outside
        for parent in sorted(weights.keys() & group):
            # An edge within the group is worth what it gains over the best parent outside it.
            if (gain := weights[parent] - (0 if outside is None else weights[outside])) > 0:
                graph.add_edge(parent, term, weight=gain)
    return parents | {term: parent for parent, term in nx.maximum_branching(graph).edges}


def best_forest(edges: EdgeWeights) -> dict[int, int]:
    """Return the parent of each term that gets one, in the maximum branching.

    Edmonds' algorithm in networkx copies the graph for each cycle, which would take minutes for a
    long list. So each term takes its best parent, and only the groups of terms that then form
    cycles are solved, until no cycle is left. The result is the same.
    """
    parents = {t: max(weights, key=weights.__getitem__) for t, weights in edges.items() if weights}
    groups = nx.utils.UnionFind()
    while True:
        parts = nx.strongly_connected_components(nx.DiGraph(list(parents.items())))
        cycles = [part for part in parts if len(part) > 1]
        if not cycles:
            return parents
        for cycle in cycles:
            groups.union(*cycle)
        on_cycles = set().union(*cycles)
        for group in (group for group in groups.to_sets() if not group.isdisjoint(on_cycles)):
            for term in group:
                parents.pop(term, None)
            parents |= _solve_group(edges, group)
