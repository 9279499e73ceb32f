"""How a built tree compares with the right one."""

from collections.abc import Collection, Mapping

from pipeline.ready.taxonomy.trees import Tree, ancestors


def f1(found: set[tuple[str, str]], right: set[tuple[str, str]]) -> float:
    return 2 * len(found & right) / (len(found) + len(right))


def edges(tree: Tree) -> set[tuple[str, str]]:
    return {(term, parent) for term, parents in tree.items() for parent in parents}


def lineage(tree: Tree) -> set[tuple[str, str]]:
    """Return each term paired with each of its ancestors."""
    return {(term, above) for term in tree for above in ancestors(tree, term)}


def tree_scores(parents: Mapping[str, str | None], right: Tree) -> dict[str, float]:
    found: Tree = {term: [parent] if parent else [] for term, parent in parents.items()}
    return {
        "edge_f1": f1(edges(found), edges(right)),
        "ancestor_f1": f1(lineage(found), lineage(right)),
    }


def by_last_words(terms: Collection[str]) -> dict[str, str | None]:
    """Put each term under the longest one in which it ends, letter case and a last s aside."""
    keys = {term: term.lower().removesuffix("s") for term in terms}
    spelt = {key: term for term, key in keys.items()}
    return {
        term: next((spelt[key[n:]] for n in range(1, len(key)) if key[n:] in spelt), None)
        for term, key in keys.items()
    }
