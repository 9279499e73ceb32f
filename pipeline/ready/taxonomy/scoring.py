"""Scores `taxonomy` on the trees that it was not fitted on, beside the last-word rule."""

from collections.abc import Sequence

import numpy as np

from lexrel.api.loading import load
from lexrel.api.relator import Relator
from lexrel.evaluation.metrics import calibration_error
from lexrel.files import write_json
from pipeline.ready.pack import FOLDER
from pipeline.ready.taxonomy.measures import by_last_words, edges, tree_scores
from pipeline.ready.taxonomy.settings import JUDGES, SCORES
from pipeline.ready.taxonomy.trees import Tree, joined, scored_trees, top_of


def _scores(relator: Relator, trees: Sequence[Tree]) -> dict[str, float]:
    """Build each tree from its terms and its root, and score all their edges together."""
    rows = [row for tree in trees for row in relator.taxonomy(tree, top_of(tree))]
    right = joined(trees)
    placed = [row for row in rows if row.parent]
    is_right = np.array([row.parent in right[row.term] for row in placed])
    chances = np.array([row.probability for row in placed])
    return tree_scores({row.term: row.parent for row in rows}, right) | {
        "placed": len(placed) / len(rows),
        "precision": float(is_right.mean()),
        "mean_probability": float(chances.mean()),
        # The chosen parent is the only class here, and has the number 0.
        "calibration_error": calibration_error(np.where(is_right, 0, 1), chances[:, None]),
    }


def ready_taxonomy_score() -> None:
    """Score `lexrel taxonomy`, with the lexicon and without."""
    relators = {name: load(FOLDER, lexicon=lexicon) for name, lexicon in JUDGES.items()}
    trained = set(map(frozenset, relators["network"].pairs.select("left", "right").rows()))
    scores = {}
    for name, trees in scored_trees().items():
        right = joined(trees)
        by_rule = {term: parent for tree in trees for term, parent in by_last_words(tree).items()}
        seen = [frozenset(map(str.lower, edge)) in trained for edge in edges(right)]
        built: dict[str, object] = {judge: _scores(each, trees) for judge, each in relators.items()}
        scores[name] = built | {
            "terms": len(right),
            "edges_trained_on": sum(seen) / len(seen),
            "rule": tree_scores(by_rule, right),
        }
    write_json(SCORES, scores)
