"""Draws the tasks that the weights are fitted on from the validation trees."""

import random
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from pipeline.ready.taxonomy import trees
from pipeline.ready.taxonomy.settings import TaxonomySettings
from pipeline.ready.taxonomy.trees import Tree


class TreeTask(NamedTuple):
    """A list of terms to arrange, as the tree that is the right answer."""

    tree: Tree
    root: str | None = None
    # The terms whose place is given, as with --existing.
    given: frozenset[str] = frozenset()


def whole_tasks(tree: Tree, rng: random.Random) -> Iterator[TreeTask]:
    """Yield tasks on a whole tree: with its root named, with few inner terms, or mostly given."""
    yield TreeTask(tree, trees.main_root(tree))
    # A tree that lacks most of its middle has large groups, as many real ones do.
    inner = set(chain(*tree.values()))
    kept = [term for term in tree if not (term in inner and tree[term] and rng.random() < 0.6)]
    flat = trees.prune(tree, kept)
    yield TreeTask(flat)
    # In this task, whole branches are to be placed in the rest of the tree.
    new = {term for term in tree if tree[term] and rng.random() < 0.2}
    given = frozenset(t for t in tree if new.isdisjoint([t, *trees.ancestors(tree, t)]))
    yield TreeTask(tree, rng.choice([None, trees.main_root(tree)]), given)
    # In these tasks a term is hidden while its children keep their place, as when an old edge is
    # checked.
    for each in tree, flat:
        placed = [term for term in trees.shuffle_by_family(each, rng) if each[term]]
        for start in range(4 if each is tree else 2):
            yield TreeTask(each, None, frozenset(each).difference(placed[start::6]))


def _shuffled(tree: Tree, rng: random.Random) -> list[str]:
    return rng.choice([rng.sample([*tree], len(tree)), trees.shuffle_by_family(tree, rng)])


def short_task(forest: Sequence[Tree], rng: random.Random) -> TreeTask:
    """Draw a short list from one to three trees, in which many terms lack a parent."""
    size, share = rng.choice([3, 6, 12, 25]), rng.choice([0, 0.4, 0.7, 1, 1])
    chosen = rng.sample(forest, min(len(forest), rng.choice([1, 1, 2, 3])))
    samples = (trees.sample_subtree(t, _shuffled(t, rng), size, share, rng) for t in chosen)
    tree = trees.join_trees(samples)
    tops = [term for term in tree if not tree[term]]
    root = tops[0] if len(tops) == 1 and rng.random() < 0.5 else None
    leaves = set(tree) - set(chain(*tree.values()))
    new = {term for term in sorted(leaves) if rng.random() < 0.3}
    return TreeTask(tree, root, frozenset(set(tree) - new if new and rng.random() < 0.4 else ()))


def validation_tasks(settings: TaxonomySettings) -> Iterator[tuple[str, int, TreeTask]]:
    """Yield each list to fit on, with its source and its fold. No tree is in two folds."""
    rng, size = random.Random(settings.seed), settings.wordnet_terms
    by_source = {
        "shopify": trees.shopify_trees(settings.shopify_terms, rng),
        "equipment": [trees.texeval_tree("equipment")],
        "science_ev": [trees.texeval_tree("science_ev")],
        "shop": trees.labelled_trees("shop-validation"),
        "subjects": trees.labelled_trees("subjects-validation"),
        "wordnet": [trees.wordnet_subtree(word, size, rng) for word in settings.wordnet_roots],
    }
    for first, (source, forest) in enumerate(by_source.items()):
        for start in range(min(settings.folds, len(forest))):
            own = forest[start :: settings.folds]
            tasks = [task for tree in own for task in whole_tasks(tree, rng)]
            if len(own) > 1:
                tasks.append(TreeTask(trees.join_trees(own)))
            tasks += [short_task(own, rng) for _ in range(settings.short_lists * len(own))]
            yield from ((source, (first + start) % settings.folds, task) for task in tasks)
