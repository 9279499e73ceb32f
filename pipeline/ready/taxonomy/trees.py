"""The trees on which `taxonomy` is fitted and scored."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TypeAlias

from lexrel import sources
from lexrel.pairs.formats.tree import read_tree
from lexrel.pairs.wordnet.database import HYPERNYM, INSTANCE_OF, Synset, WordNet, read_wordnet
from lexrel.uses.taxonomy.model.names import as_phrase

# Each term's right parents. A term at the top has none, and a few terms of TExEval have two.
Tree: TypeAlias = dict[str, list[str]]
_LABELLED_TREES = Path("data/judged/taxonomy")
TEXEVAL_TESTS = ("environment", "science", "food")
_MIN_DEPARTMENT_EDGES = 50


def tree_from_edges(pairs: Iterable[tuple[str, str]]) -> Tree:
    """Build a tree from (term, parent) pairs."""
    tree: Tree = defaultdict(list)
    for term, parent in dict.fromkeys(pairs):
        tree[term].append(parent)
        tree.setdefault(parent, [])
    return dict(tree)


def ancestors(tree: Mapping[str, Sequence[str]], term: str) -> list[str]:
    """Return the terms above this one, the nearest first."""
    found = [term]
    for below in found:
        found += [above for above in tree[below] if above not in found]
    return found[1:]


def edges(tree: Tree) -> set[tuple[str, str]]:
    """Return each term paired with each of its parents."""
    return {(term, parent) for term, parents in tree.items() for parent in parents}


def ancestor_pairs(tree: Tree) -> set[tuple[str, str]]:
    """Return each term paired with each of its ancestors."""
    return {(term, above) for term in tree for above in ancestors(tree, term)}


def main_root(tree: Tree) -> str:
    """Return the term at the top that has the most terms below it."""
    tops = [([term, *ancestors(tree, term)])[-1] for term in tree]
    return max((term for term in tree if not tree[term]), key=tops.count)


def texeval_tree(name: str) -> Tree:
    """Read one of the trees of TExEval-2."""
    lines = sources.fetch(f"texeval/{name}.taxo").read_text(encoding="utf-8").splitlines()
    return tree_from_edges(
        (term, parent) for _, term, parent in (line.split("\t") for line in lines)
    )


def labelled_trees(name: str) -> list[Tree]:
    """Read a file of model-labelled paths, as one tree for each term that starts a path."""
    pairs: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for line in (_LABELLED_TREES / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        path = line.split(" > ")
        pairs[path[0]] += pairwise(reversed(path))
    return list(map(tree_from_edges, pairs.values()))


def join_trees(trees: Iterable[Tree]) -> Tree:
    """Make one forest of several trees. A term that is in two keeps its place in the first."""
    found: Tree = {}
    for tree in trees:
        taken = set(map(str.lower, found))
        found |= prune(tree, [term for term in tree if term.lower() not in taken])
    return found


def prune(tree: Tree, terms: Iterable[str]) -> Tree:
    """Keep only these terms. One that loses its parent goes under its nearest ancestor."""
    kept = dict.fromkeys(terms)
    return {
        term: [p for p in tree[term] if p in kept]
        or [above for above in ancestors(tree, term) if above in kept][:1]
        for term in kept
    }


@cache
def _wordnet() -> WordNet:
    return read_wordnet(sources.fetch("nltk/wordnet"))


def wordnet_subtree(word: str, size: int, rng: random.Random) -> Tree:
    """Draw about `size` terms from below the word's first sense, the familiar ones most often."""
    wordnet = _wordnet()
    top = wordnet.senses[word][0].synset
    below = [synset for synset in wordnet.synsets if top in synset.ancestors()]
    named: dict[Synset, str] = {top: word}
    taken = {word}
    for synset in rng.sample(below, len(below)):
        if (name := synset.words[0].lower()) not in taken:
            named[synset] = name
            taken.add(name)
    tree = {
        name: [named[p] for p in synset.follow(HYPERNYM, INSTANCE_OF) if p in named]
        or [named[above] for above in synset.ancestors() if above in named][:1]
        for synset, name in named.items()
    }
    uses = {
        name: sum(s.tags for s in wordnet.senses[name] if s.synset is synset)
        for synset, name in named.items()
    }
    likeliest = sorted(tree, key=lambda name: rng.expovariate(1 + 5 * min(uses[name], 2)))
    return sample_subtree(tree, likeliest, size, 0.8, rng, [word])


def sample_subtree(
    tree: Tree,
    terms: Iterable[str],
    size: int,
    share: float,
    rng: random.Random,
    start: Sequence[str] = (),
) -> Tree:
    """Take `terms` in order until there are `size`, each with about this share of its ancestors."""
    kept, skipped = dict.fromkeys(start), {term for term in tree if rng.random() > share}
    for term in terms:
        if len(kept) < size:
            kept |= dict.fromkeys([term, *(a for a in ancestors(tree, term) if a not in skipped)])
    return prune(tree, kept)


def shopify_trees(size: int, rng: random.Random) -> list[Tree]:
    """Return the departments of Shopify's product taxonomy, the larger ones cut to `size` terms."""
    whole = read_tree(sources.fetch("shopify/categories.txt")).parents
    departments: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for term, parents in whole.items():
        for parent in parents:
            departments[ancestors(whole, term)[-1]].append((as_phrase(term), as_phrase(parent)))
    trees = [
        tree_from_edges(pairs)
        for pairs in departments.values()
        if len(pairs) >= _MIN_DEPARTMENT_EDGES
    ]
    return [sample_subtree(tree, shuffle_by_family(tree, rng), size, 1, rng) for tree in trees]


def shuffle_by_family(tree: Tree, rng: random.Random) -> list[str]:
    """Return the terms in a random order, in which siblings stay together."""
    terms = rng.sample([*tree], len(tree))
    places = {tuple(tree[term]): rng.random() for term in terms}
    return sorted(terms, key=lambda term: places[tuple(tree[term])])


def expansion_split(name: str) -> tuple[Tree, dict[str, str]]:
    """Return a published split: the given tree, and the right parent of each term to place."""
    given, terms, parents = (
        sources.fetch(f"expansion/{name}_{part}").read_text(encoding="utf-8").splitlines()
        for part in ("train.taxo", "eval.terms", "eval.gt")
    )
    tree = tree_from_edges((term, parent) for parent, term in (line.split("\t") for line in given))
    return tree, dict(zip(terms, parents, strict=True))


def scored_trees() -> dict[str, list[Tree]]:
    """Return the trees that are scored and never fitted on, by the name of their set."""
    return {name: [texeval_tree(name)] for name in TEXEVAL_TESTS} | {
        "shop": labelled_trees("shop-test")
    }
