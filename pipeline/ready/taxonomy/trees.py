"""The trees on which `taxonomy` is fitted and scored, and the lists that are drawn from them."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple, TypeAlias

from lexrel import sources
from lexrel.pairs.wordnet.database import HYPERNYM, INSTANCE_OF, Synset, WordNet, read_wordnet
from pipeline.ready.taxonomy.settings import TaxonomySettings

# Each term's right parents. A term at the top has none, and a few terms of TExEval have two.
Tree: TypeAlias = dict[str, list[str]]
JUDGED = Path("data/judged/taxonomy")
TEXEVAL_TESTS = ("environment", "science", "food")


class Task(NamedTuple):
    """A list to arrange."""

    tree: Tree
    root: str | None = None
    # The terms whose place is given, as with --existing.
    given: frozenset[str] = frozenset()


def tree_of(edges: Iterable[tuple[str, str]]) -> Tree:
    tree: Tree = defaultdict(list)
    for term, parent in dict.fromkeys(edges):
        tree[term].append(parent)
        tree.setdefault(parent, [])
    return dict(tree)


def ancestors(tree: Mapping[str, Sequence[str]], term: str) -> list[str]:
    """Return the terms above this one, the nearest first."""
    found = [term]
    for below in found:
        found += [above for above in tree[below] if above not in found]
    return found[1:]


def top_of(tree: Tree) -> str:
    """Return the term at the top that has the most terms below it."""
    tops = [([term, *ancestors(tree, term)])[-1] for term in tree]
    return max((term for term in tree if not tree[term]), key=tops.count)


def texeval(name: str) -> Tree:
    lines = sources.fetch(f"texeval/{name}.taxo").read_text(encoding="utf-8").splitlines()
    return tree_of((term, parent) for _, term, parent in (line.split("\t") for line in lines))


def judged(name: str) -> list[Tree]:
    """Read a file of paths, as one tree for each first term."""
    edges: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for line in (JUDGED / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        path = line.split(" > ")
        edges[path[0]] += pairwise(reversed(path))
    return list(map(tree_of, edges.values()))


def joined(trees: Iterable[Tree]) -> Tree:
    """Put trees in one list. Of a term that stands in two, the first tree's is kept."""
    found: Tree = {}
    for tree in trees:
        taken = set(map(str.lower, found))
        found |= thinned(tree, [term for term in tree if term.lower() not in taken])
    return found


def thinned(tree: Tree, terms: Iterable[str]) -> Tree:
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


def wordnet_subtree(word: str, most: int, draw: random.Random) -> Tree:
    """Draw about `most` terms from below the word's first sense, the familiar ones most often."""
    wordnet = _wordnet()
    top = wordnet.senses[word][0].synset
    below = [synset for synset in wordnet.synsets if top in synset.ancestors()]
    named: dict[Synset, str] = {top: word}
    taken = {word}
    for synset in draw.sample(below, len(below)):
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
    likeliest = sorted(tree, key=lambda name: draw.expovariate(1 + 5 * min(uses[name], 2)))
    return _with_ancestors(tree, likeliest, most, 0.8, draw, [word])


def _with_ancestors(
    tree: Tree,
    terms: Iterable[str],
    most: int,
    share: float,
    draw: random.Random,
    start: Sequence[str] = (),
) -> Tree:
    """Take terms until there are `most`, each with about this share of its ancestors."""
    kept, passed = dict.fromkeys(start), {term for term in tree if draw.random() > share}
    for term in terms:
        if len(kept) < most:
            kept |= dict.fromkeys([term, *(a for a in ancestors(tree, term) if a not in passed)])
    return thinned(tree, kept)


def whole_tasks(tree: Tree, draw: random.Random) -> Iterator[Task]:
    """Yield the tree with its root named, with few inner terms, and with most of it given."""
    yield Task(tree, top_of(tree))
    # A tree that lacks most of its middle has large groups, as many real ones do.
    inner = set(chain(*tree.values()))
    yield Task(
        thinned(tree, [t for t in tree if not (t in inner and tree[t] and draw.random() < 0.6)])
    )
    new = {term for term in tree if tree[term] and draw.random() < 0.2}
    given = frozenset(term for term in tree if new.isdisjoint([term, *ancestors(tree, term)]))
    yield Task(tree, draw.choice([None, top_of(tree)]), given)


def _shuffled(tree: Tree, draw: random.Random) -> list[str]:
    """Return the terms in a random order. Half of the time, siblings stay together."""
    terms = draw.sample([*tree], len(tree))
    places = {tuple(tree[term]): draw.random() for term in terms}
    return draw.choice([terms, sorted(terms, key=lambda term: places[tuple(tree[term])])])


def short_task(trees: Sequence[Tree], draw: random.Random) -> Task:
    """Draw a short list from a few trees, in which many terms lack a parent."""
    size, share = draw.choice([3, 6, 12, 25]), draw.choice([0, 0.4, 0.7, 1, 1])
    chosen = draw.sample(trees, min(len(trees), draw.choice([1, 1, 2, 3])))
    tree = joined(_with_ancestors(t, _shuffled(t, draw), size, share, draw) for t in chosen)
    tops = [term for term in tree if not tree[term]]
    root = tops[0] if len(tops) == 1 and draw.random() < 0.5 else None
    leaves = set(tree) - set(chain(*tree.values()))
    new = {term for term in sorted(leaves) if draw.random() < 0.5}
    return Task(tree, root, frozenset(set(tree) - new if new and draw.random() < 0.2 else ()))


def scored_trees() -> dict[str, list[Tree]]:
    """Return the trees that only score."""
    return {name: [texeval(name)] for name in TEXEVAL_TESTS} | {"shop": judged("shop-test")}


def validation_tasks(settings: TaxonomySettings) -> Iterator[tuple[str, int, Task]]:
    """Yield each list to fit on, with its source and its fold. No tree is in two folds."""
    draw, size = random.Random(settings.seed), settings.wordnet_terms
    by_source = {
        "equipment": [texeval("equipment")],
        "science_ev": [texeval("science_ev")],
        "shop": judged("shop-validation"),
        "subjects": judged("subjects-validation"),
        "wordnet": [wordnet_subtree(word, size, draw) for word in settings.wordnet_roots],
    }
    for first, (source, trees) in enumerate(by_source.items()):
        for start in range(min(settings.folds, len(trees))):
            own = trees[start :: settings.folds]
            tasks = [task for tree in own for task in whole_tasks(tree, draw)]
            tasks += [Task(joined(own))] * (len(own) > 1)
            tasks += [short_task(own, draw) for _ in range(settings.short_lists * len(own))]
            yield from ((source, (first + start) % settings.folds, task) for task in tasks)
