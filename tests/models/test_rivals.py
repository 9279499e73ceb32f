import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from lexrel.models.core.neural import Batch
from lexrel.models.core.registry import create
from lexrel.models.core.spelling import negation_flags
from lexrel.models.core.task import Task
from lexrel.models.distiller import (
    DistillerNetwork,
    DistillerSettings,
    flatten_trees,
    sum_of_leaves,
)
from lexrel.models.moe import MixtureNetwork, MixtureSettings
from lexrel.pairs.table import make_pairs
from tests import toy


@torch.no_grad()
def test_batched_experts_equal_a_loop_over_them():
    torch.manual_seed(0)
    network = MixtureNetwork(6, MixtureSettings(experts=3))
    x, y = torch.randn(2, 6)
    opinions = []
    for expert in range(3):
        u, v = (network.projection(word)[4 * expert : 4 * expert + 4] for word in (x, y))
        cosine = torch.cosine_similarity(u, v, dim=0)[None]
        relation = torch.cat([cosine, u + v, (u - v).abs(), torch.ones(1)])
        hidden = (
            network.hidden.weight[expert] @ relation + network.hidden.bias[expert, :, 0]
        ).relu()
        opinions.append(
            network.output.weight[expert, 0] @ hidden + network.output.bias[expert, 0, 0]
        )
    expected = network.gate(x + y).softmax(dim=0) @ torch.stack(opinions)
    output = network(Batch(x[None, None], y[None, None], torch.ones(1)))
    assert output.item() == pytest.approx(expected.item(), abs=1e-6)


def test_negating_prefixes():
    pairs = [("Happy", "unhappy"), ("non-stop", "stop"), ("cover", "recover"), ("same", "same")]
    assert negation_flags(make_pairs((*pair, "") for pair in pairs)).tolist() == [1, 1, 0, 0]


def test_distillers_negatives_are_the_other_labels_pairs():
    network = DistillerNetwork(1, DistillerSettings(layers=(1,)))
    for name, parameter in network.named_parameters():
        parameter.data.fill_({"synonym.0.weight": 1, "antonym.0.weight": -2}.get(name, 0))
    x, y = torch.tensor(1.0), torch.tensor(0.5)
    synonymy, antonymy = x.sigmoid() * y.sigmoid(), (-2 * x).sigmoid() * y.sigmoid()
    batch = Batch(x.view(1, 1, 1), y.view(1, 1, 1), torch.zeros(1))
    as_antonyms = (
        (1 - antonymy.tanh()) + (1 + synonymy.tanh()) - (antonymy - synonymy).sigmoid().log()
    )
    as_synonyms = (
        (1 + antonymy.tanh()) + (1 - synonymy.tanh()) - (synonymy - antonymy).sigmoid().log()
    )
    losses = [network.loss(batch, torch.tensor([target])).item() for target in (1.0, 0.0)]
    assert losses == pytest.approx([as_antonyms.item(), as_synonyms.item()])


def test_distillers_trees_read_the_words_own_cosine():
    model, (train, validation, _) = (
        create("distiller", toy.ANTONYMY, {"max_epochs": 1}),
        toy.split(),
    )
    model.fit(train, validation, toy.features(), 0)
    x, y = (torch.tensor(toy.vectors().rows(train[side])) for side in ("left", "right"))
    cosines = model._tree_inputs(train, toy.features())[:, 2]
    assert_allclose(cosines, torch.cosine_similarity(x, y), atol=1e-5)


def test_stored_trees_score_like_scikit_learn():
    inputs = np.random.default_rng(0).normal(size=(200, 4)).astype(np.float32)
    boosted = GradientBoostingClassifier(n_estimators=10, learning_rate=1, init="zero")
    boosted.fit(inputs, inputs[:, 0] * inputs[:, 1] > 0)
    assert_allclose(
        sum_of_leaves(flatten_trees(boosted), inputs), boosted.decision_function(inputs)
    )


def test_pretraining_moves_the_shared_base_as_a_siamese_network():
    model = create("parasiamese-pretrained", toy.ANTONYMY, {"hidden": [4]})
    model.state = {"centre": np.zeros((1, 3))}
    first, second = model.phases()
    assert first.base is second.base
    assert (first.settings.branching, first.settings.pulls) == ("siamese", "synonyms")


@pytest.mark.parametrize(
    ("task", "expected"), [(toy.ANTONYMY, [1, 1, 0]), (Task(labels=toy.ANTONYMY.labels), [1, 0, 0])]
)
def test_lookup_reverses_a_pair_only_where_order_does_not_matter(task, expected):
    model = create("lookup", task)
    model.fit(make_pairs([("up", "down", "antonym")]), make_pairs([]), None, 0)
    asked = make_pairs([("up", "down", ""), ("down", "up", ""), ("up", "high", "")])
    assert model.decide(model.probabilities(asked, None)).tolist() == expected


@pytest.mark.parametrize(("always_negative", "answer"), [(False, 1), (True, 0)])
def test_majority(always_negative, answer):
    model = create("majority", toy.ANTONYMY, {"always_negative": always_negative})
    pairs = toy.antonym_pairs()
    model.fit(pairs, pairs, None, 0)
    assert set(model.decide(model.probabilities(pairs, None))) == {answer}


@pytest.mark.parametrize(
    ("name", "only", "stock"),
    [
        ("lr-diff", {"penalties": ["l1"]}, LogisticRegression(l1_ratio=1, solver="liblinear")),
        ("svm-diff", {"kernels": ["rbf"], "gammas": [0.5]}, SVC(gamma=0.5)),
    ],
)
def test_one_candidate_at_a_fixed_threshold_is_the_stock_classifier(name, only, stock):
    fixed = {"costs": [1], "balanced": True, "threshold": 0.5}
    model, features = create(name, toy.ANTONYMY, only | fixed), toy.features()
    train, validation, test = toy.split()
    model.fit(train, validation, features, 0)
    stock.set_params(class_weight="balanced", tol=1e-3, random_state=0)
    stock.fit(model._compose(train, features), model.task.targets(train))
    expected = stock.decision_function(model._compose(test, features))
    assert_allclose(model.scores(test, features), expected, atol=1e-2)
    assert model.state["threshold"] == 0
