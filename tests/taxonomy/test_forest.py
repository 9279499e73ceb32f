from itertools import product

import networkx as nx
from hypothesis import given, settings
from hypothesis import strategies as st

from lexrel.uses.taxonomy.forest import best_forest

TERMS = st.integers(0, 5)


def is_forest(parents):
    return nx.is_directed_acyclic_graph(nx.DiGraph(list(parents.items())))


@settings(max_examples=150)
@given(st.dictionaries(st.tuples(TERMS, TERMS), st.integers(1, 20), min_size=6, max_size=16))
def test_no_forest_outweighs_the_chosen_one(weights):
    options = {t: {p: w for (a, p), w in weights.items() if a == t != p} for t in range(6)}
    every = (
        {term: parent for term, parent in enumerate(choice) if parent is not None}
        for choice in product(*([None, *found] for found in options.values()))
    )

    def total(parents):
        return sum(weights[edge] for edge in parents.items())

    chosen = best_forest(options)
    assert is_forest(chosen)
    assert not any(total(parents) > total(chosen) and is_forest(parents) for parents in every)


def test_breaking_one_cycle_may_make_another():
    options = {0: {1: 0.9, 2: 0.8}, 1: {0: 0.9}, 2: {0: 0.7, 3: 0.65}, 3: {}}
    assert best_forest(options) == {0: 2, 1: 0, 2: 3}


def test_many_cycles_are_solved_apart(monkeypatch):
    sizes, solve = [], nx.maximum_branching
    monkeypatch.setattr(nx, "maximum_branching", lambda g: sizes.append(len(g)) or solve(g))
    options = {term: {term ^ 1: 0.6 + 0.1 * (term % 2)} for term in range(400)}
    assert best_forest(options) == {term: term - 1 for term in range(1, 400, 2)}
    assert max(sizes) == 2
