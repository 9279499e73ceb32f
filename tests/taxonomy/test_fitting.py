import json
import random

import numpy as np
import pytest

from lexrel.uses.taxonomy.model import adaptation
from lexrel.uses.taxonomy.model.predictor import ParentPredictor
from lexrel.uses.taxonomy.model.term_list import TermList
from lexrel.uses.taxonomy.model.weights import (
    Scorer,
    shipped_weights,
    softmax_with_none,
    stack_features,
)
from pipeline.ready.taxonomy import tasks, trees
from pipeline.ready.taxonomy.fitting import ValidationList
from pipeline.ready.taxonomy.scorer import ScorerExamples, average_scorers, fit_scorer
from pipeline.ready.taxonomy.scoring import last_word_baseline, tree_scores
from pipeline.ready.taxonomy.settings import TAXONOMY_CHOICE, taxonomy_settings

TREE = trees.tree_from_edges(
    [("oak", "tree"), ("red oak", "oak"), ("tree", "plant"), ("fern", "plant")]
)


def test_edge_and_ancestor_f1_by_hand():
    found = {"plant": None, "tree": "plant", "oak": "plant", "red oak": "oak", "fern": None}
    # Two of three edges are among the four right ones, and all four ancestors among the seven.
    assert tree_scores(found, TREE) == pytest.approx({"edge_f1": 4 / 7, "ancestor_f1": 8 / 11})


def test_the_last_word_rule_takes_the_longest_ending():
    found = last_word_baseline(["oak", "Red Oak", "northern red oaks", "fern"])
    assert found == {"oak": None, "Red Oak": "oak", "northern red oaks": "Red Oak", "fern": None}


def test_a_term_that_loses_its_parent_goes_under_the_nearest_ancestor():
    kept = trees.prune(TREE, ["red oak", "tree", "fern"])
    assert kept == {"red oak": ["tree"], "tree": [], "fern": []}


def test_drawn_lists_have_given_parts_that_leave_terms_to_place():
    draw, shops = random.Random(0), trees.labelled_trees("shop-validation")
    drawn = [
        *tasks.whole_tasks(shops[0], draw),
        *(tasks.short_task(shops, draw) for _ in range(40)),
    ]
    assert sum(bool(task.given) for task in drawn) > 7
    assert all(task.given < task.tree.keys() for task in drawn)
    # Only the six lists that stand for an audit have a given term under one that is to be placed.
    closed = drawn[:3] + drawn[9:]
    assert all(task.given.issuperset(task.tree[term]) for task in closed for term in task.given)


def test_the_shops_of_validation_and_test_share_no_term():
    names = (
        {t.lower() for tree in trees.labelled_trees(f"shop-{part}") for t in tree}
        for part in ("validation", "test")
    )
    assert not set.intersection(*names)


def test_a_pair_of_a_test_list_is_not_fitted_on(ready):
    terms = sorted(TREE)
    listed = TermList(ready.judge, terms)
    each = ValidationList(ready, listed, tasks.TreeTask(TREE), [{"oak", "tree", "fern"}])
    examples = each.examples(stack_features(each.shortlist.feature_batches(), ["cosine"]), 1)
    rows, columns = np.nonzero(examples.mask)
    parents = each.shortlist.candidates[rows, columns]
    asked = {(terms[row], terms[parent]) for row, parent in zip(rows, parents, strict=True)}
    assert ("fern", "plant") in asked
    assert not [pair for pair in asked if {*pair} <= {"oak", "tree", "fern"}]
    assert [terms[row] for row in np.flatnonzero(examples.weights == 0)] == ["oak"]


def test_an_audit_does_not_ask_again_about_the_leaves_that_were_fitted_on(ready, monkeypatch):
    terms, asked, answers = sorted(TREE), [], ready.answers

    def counting(pairs, *arguments, **options):
        asked.extend(pairs := list(pairs))
        return answers(iter(pairs), *arguments, **options)

    monkeypatch.setattr(ready, "answers", counting)
    known = {n: terms.index((TREE[term] or [term])[0]) for n, term in enumerate(terms)}
    predictor = ParentPredictor(ready, TermList(ready.judge, terms), known, None)
    predictor.fit()
    assert ("red oak", "oak") in asked
    assert len(predictor.predict_known()) == 4
    assert len(asked) == len(set(asked))


def drawn_choices(count, slope, offset):
    """Return one feature of three candidates, their true probabilities, and who was chosen."""
    draw = np.random.default_rng(0)
    inputs = draw.normal(1, 1, size=(count, 3, 1)).astype(np.float32)
    true = softmax_with_none(slope * inputs[:, :, 0].astype(float) + offset)
    return inputs, true[:, :3], draw.multinomial(1, true)[:, :3] == 1


def test_a_fitted_scorer_is_calibrated_and_may_choose_none():
    inputs, true, right = drawn_choices(4000, 2, -3)
    examples = ScorerExamples(
        inputs, asked := np.ones(right.shape, bool), right, np.ones(4000, "f")
    )
    fits = [fit_scorer(["x"], examples, np.arange(4000), taxonomy_settings(), n) for n in (0, 1)]
    assert (
        np.abs(softmax_with_none(average_scorers(fits).logits(inputs, asked))[:, :3] - true).mean()
        < 0.02
    )


@pytest.mark.parametrize(("count", "least", "most"), [(5, 0.5, 2), (2000, -1.2, -0.8)])
def test_a_few_contrary_leaves_only_temper_the_shipped_weights_and_many_overrule_them(
    count, least, most
):
    shipped = Scorer(
        ["x"], np.zeros((1, 0)), np.zeros(0), np.zeros(0), np.array([2.0]), np.array(0)
    )
    inputs, _, right = drawn_choices(count, -1, 0)
    examples = adaptation.HeldOutLeaves(inputs, np.ones(right.shape, bool), right)
    assert least < adaptation.adapt_scorer(shipped, examples)[0].linear[0] < most


def test_the_shipped_default_is_the_chosen_one():
    chosen = json.loads(TAXONOMY_CHOICE.read_text())
    for kind in ("lexicon", "network", "trained"):
        assert shipped_weights(kind).min_probability == chosen[kind]["min_probability"]
