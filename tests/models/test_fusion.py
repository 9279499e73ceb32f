import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose

from lexrel.evaluation.metrics import calibration_error
from lexrel.models.core.registry import create
from lexrel.models.core.task import Task
from lexrel.models.fusion_parts.signed_graph import path_features
from lexrel.pairs.splits import lexical_split
from lexrel.pairs.table import reverse
from tests import toy

INVERSES = {"hypernym": "hyponym", "hyponym": "hypernym", "other": "other"}


def fitted(name, task, train, **settings):
    model = create(name, task, settings)
    model.fit(train, train.clear(), toy.features(), 0)
    return model


@pytest.mark.parametrize("settings", [{}, {"landmarks": 60, "components": 4}])
def test_many_directed_labels_mirror_when_a_pair_is_reversed(settings):
    train, _, test = toy.split(toy.directed_pairs())
    model = fitted("fusion", Task(labels=tuple(INVERSES), inverses=INVERSES), train, **settings)
    forward, backward = (model.probabilities(p, toy.features()) for p in (test, reverse(test)))
    assert_allclose(forward, backward[:, [1, 0, 2]], atol=1e-3)
    assert toy.accuracy(model, test) > 0.95


def test_directed_labels_without_known_inverses_on_new_words():
    train, _, test = lexical_split(toy.directed_pairs(), 0, 0, 0.4)
    assert toy.accuracy(fitted("fusion-lite", Task(labels=tuple(INVERSES)), train), test) > 0.95


def test_the_graph_answers_where_vectors_cannot():
    train, _, test = toy.split()
    settings = {"spaces": ["noise"], "shape": False}
    without, with_graph = (
        toy.accuracy(fitted("fusion-lite", toy.ANTONYMY, train, graph=graph, **settings), test)
        for graph in (False, True)
    )
    assert with_graph > 0.95 > without + 0.05


def test_after_a_dense_graph_a_pair_with_one_new_word_is_still_judged():
    pairs = toy.antonym_pairs()
    new = pl.any_horizontal(pl.col("left", "right").str.contains(r"^t1\dn0"))
    model = fitted("fusion-lite", toy.ANTONYMY, pairs.filter(~new))
    assert toy.accuracy(model, pairs.filter(new)) == 1


def test_probabilities_reflect_noisy_labels():
    pairs = toy.antonym_pairs()
    wrong = np.random.default_rng(0).random(len(pairs)) < 0.25
    labels = np.array(toy.ANTONYMY.labels)[toy.ANTONYMY.targets(pairs) ^ wrong]
    train, _, test = toy.split(pairs.with_columns(pl.Series("label", labels)))
    probabilities = fitted("fusion", toy.ANTONYMY, train).probabilities(test, toy.features())
    assert 0.6 < probabilities.max(axis=1).mean() < 0.85
    assert calibration_error(toy.ANTONYMY.targets(test), probabilities, bins=3) < 0.1


def test_an_antonyms_antonym_is_a_synonym():
    chain = np.array([[0, 1, -1], [1, 2, -1], [2, 3, -1]])
    signs = path_features(chain, 5, np.array([[0, 2], [0, 3], [0, 4]]))[:, -3:]
    assert signs.tolist() == [[1, 0, 1], [0, -1, 0], [0, 0, 0]]
