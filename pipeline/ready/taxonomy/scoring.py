"""Scores `taxonomy` on the trees that it was not fitted on, beside a baseline."""

import random
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from lexrel.evaluation.metrics import calibration_error
from lexrel.files import write_json
from lexrel.ready.model import Distilled
from lexrel.uses.answers import Answerer
from lexrel.uses.taxonomy.model.weights import judge_kind, shipped_weights
from lexrel.uses.taxonomy.placing import DOUBTFUL, find_taxonomy
from pipeline.ready.pack import MODEL_FOLDER, shipped_training_pairs
from pipeline.ready.settings import RECORDS
from pipeline.ready.taxonomy import trees
from pipeline.ready.taxonomy.settings import USES_LEXICON
from pipeline.ready.taxonomy.trees import Tree

_MISPLACED_LEAVES = 20


def _f1(found: set[tuple[str, str]], gold: set[tuple[str, str]]) -> float:
    return 2 * len(found & gold) / (len(found) + len(gold))


def tree_scores(parents: Mapping[str, str | None], gold: Tree) -> dict[str, float]:
    """Return the F1 of the terms' pairs with their parents, and with all their ancestors."""
    found: Tree = {term: [parent] if parent else [] for term, parent in parents.items()}
    return {
        "edge_f1": _f1(trees.edges(found), trees.edges(gold)),
        "ancestor_f1": _f1(trees.ancestor_pairs(found), trees.ancestor_pairs(gold)),
    }


def last_word_baseline(terms: Collection[str]) -> dict[str, str | None]:
    """Put each term under the longest one in which it ends, ignoring letter case and a last s."""
    keys = {term: term.lower().removesuffix("s") for term in terms}
    by_key = {key: term for term, key in keys.items()}
    return {
        term: next((by_key[key[n:]] for n in range(1, len(key)) if key[n:] in by_key), None)
        for term, key in keys.items()
    }


def _building_scores(answerer: Answerer, forest: Sequence[Tree]) -> dict[str, float]:
    """Build each tree from its terms and its root, and score all their edges together."""
    built = (find_taxonomy(answerer, tree, trees.main_root(tree), None, {}) for tree in forest)
    rows, gold = [row for taxonomy in built for row in taxonomy.rows], trees.join_trees(forest)
    # A term below this probability stands under the root only because it has no likely parent.
    min_probability = shipped_weights(judge_kind(answerer.judge)).min_probability
    placed = [row for row in rows if row.probability >= min_probability]
    is_right = np.array([row.parent in gold[row.term] for row in placed])
    probabilities = np.array([row.probability for row in placed])
    return tree_scores({row.term: row.parent for row in rows}, gold) | {
        "edge_f1_of_placed": _f1({(r.term, r.parent or "") for r in placed}, trees.edges(gold)),
        "placed": len(placed) / len(rows),
        "precision": float(is_right.mean()),
        "mean_probability": float(probabilities.mean()),
        # The chosen parent is the only class here, and has the number 0.
        "calibration_error": calibration_error(np.where(is_right, 0, 1), probabilities[:, None]),
    }


def _misplaced_found(answerer: Answerer, tree: Tree) -> float:
    """Move some leaves under random parents, and return the share that the review lists early."""
    rng, inner = random.Random(0), sorted({p for parents in tree.values() for p in parents})
    leaves = rng.sample([term for term in tree if term not in inner], _MISPLACED_LEAVES)
    moved = {term: [rng.choice([p for p in inner if p not in tree[term]])] for term in leaves}
    review = find_taxonomy(answerer, [], None, None, tree | moved, audit=True).review
    doubted = list(dict.fromkeys(row.left for row in review))
    return len(moved.keys() & doubted[: 2 * len(moved)]) / len(moved)


def _expansion_scores(answerer: Answerer, tree: Tree, gold: dict[str, str]) -> dict[str, float]:
    """Place the terms of `gold` in the tree. One that is taken for a duplicate counts as wrong."""
    rows = [r for r in find_taxonomy(answerer, gold, None, 0, tree).rows if r.term not in tree]
    is_right = np.array([row.parent == gold[row.term] for row in rows])
    probabilities = np.array([row.probability for row in rows])
    likely = probabilities >= DOUBTFUL
    return {
        "accuracy": is_right.sum() / len(gold),
        "share_likely": likely.sum() / len(gold),
        "precision": float(is_right[likely].mean()),
        "mean_probability": float(probabilities[likely].mean()),
        "misplaced_found": _misplaced_found(answerer, tree),
    }


def ready_taxonomy_score() -> None:
    """Score `lexrel taxonomy`, with the lexicon and without."""
    models = {kind: Answerer(Distilled.load(MODEL_FOLDER, on)) for kind, on in USES_LEXICON.items()}
    trained_on = shipped_training_pairs()
    built, extended = dict[str, Any](), dict[str, Any]()
    for name, forest in trees.scored_trees().items():
        gold = trees.join_trees(forest)
        baseline = {t: parent for tree in forest for t, parent in last_word_baseline(tree).items()}
        seen = [frozenset(map(str.lower, edge)) in trained_on for edge in trees.edges(gold)]
        built[name] = {
            **{kind: _building_scores(model, forest) for kind, model in models.items()},
            "terms": len(gold),
            "edges_trained_on": sum(seen) / len(seen),
            "rule": tree_scores(baseline, gold),
        }
    for name in trees.TEXEVAL_TESTS:
        tree, parents = trees.expansion_split(name)
        scores = {kind: _expansion_scores(model, tree, parents) for kind, model in models.items()}
        extended[name] = scores | {"terms": len(parents)}
    write_json(RECORDS / "taxonomy-scores.json", {"built": built, "extended": extended})
