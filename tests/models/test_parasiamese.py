"""Each loss, worked out by hand on networks of one weight: f(x) = 2x and the twin g(x) = -x."""

import numpy as np
import pytest
import torch

from lexrel.models.core.neural import Batch
from lexrel.models.core.registry import create
from lexrel.pairs.table import make_pairs
from tests import toy

# An antonym pair (1, 0.5) and a synonym pair (0.5, -0.5). Their squared distances:
#            siamese   f(x), f(f(y))   f(y), f(f(x))   f(x), g(y)   f(y), g(x)
#  antonym      1            0               9            6.25          4
#  synonym      4            9               9            0.25          0.25
BATCH = Batch(torch.tensor([[[1.0]], [[0.5]]]), torch.tensor([[[0.5]], [[-0.5]]]), torch.zeros(2))
TARGETS = torch.tensor([1.0, 0.0])


def by_hand(name, **settings):
    margins = {"hidden": [], "positive_margin": 0.5, "negative_margin": 5.0}
    model = create(name, toy.ANTONYMY, margins | {"directions": "after-hinge"} | settings)
    model.state = {"centre": np.zeros((1, 1), dtype=np.float32)}
    weights = {"base.0.weight": 2.0, "twin.0.weight": -1.0}
    for key, parameter in model.network.named_parameters():
        parameter.data.fill_(weights.get(key, 0.0))
    return model


@pytest.mark.parametrize(
    ("name", "settings", "antonym", "synonym"),
    [
        ("siamese", {"pulls": "antonyms"}, 1 - 0.5, 5 - 4),
        ("siamese", {"pulls": "synonyms"}, 5 - 1, 4 - 0.5),
        ("siamese", {"pulls": "antonyms", "distance": "euclidean"}, 1 - 0.5, 5 - 2),
        ("parasiamese", {}, 0, 0),
        ("parasiamese", {"negative_margin": 10}, 0, 10 - 9),
        ("half-twin", {}, 6.25 - 0.5, 5 - 0.25),
        ("repelling-pair", {}, 0 + 4, 3.5 + 0),
        ("repelling-pair-twin", {}, 5.75 + 4, 3.5 + 4.75),
        ("repelling-pair-sym", {}, (0 + 8.5) / 2 + 4, 3.5 + 0),
        ("repelling-pair-sym", {"directions": "before-hinge"}, 4.5 - 0.5 + 4, 3.5 + 0),
        ("repelling-pair-sym-twin", {}, (5.75 + 3.5) / 2 + 4, 3.5 + 4.75),
        ("repelling-triplet", {}, 0 - 1 + 4.5, 0),
        ("repelling-triplet", {"triplet_margin": "negative"}, 0 - 1 + 5, 0),
        ("repelling-triplet-twin", {}, 6.25 - 1 + 4.5, 4 - 0.25 + 4.5),
        ("repelling-triplet-sym", {}, (3.5 + 12.5) / 2, 0),
        ("repelling-triplet-sym-twin", {}, (9.75 + 7.5) / 2, 8.25),
    ],
)
def test_loss(name, settings, antonym, synonym):
    loss = by_hand(name, **settings).network.loss(BATCH, TARGETS)
    assert loss.item() == pytest.approx((antonym + synonym) / 2)


@pytest.mark.parametrize(
    ("score", "outputs"),
    [("parasiamese", [6.25, 0.25]), ("difference", [5.25, -3.75]), ("repelled", [9.75, 1])],
)
def test_what_is_held_against_the_acceptance_margin(score, outputs):
    assert (-by_hand("repelling-pair-twin", score=score).network(BATCH)).tolist() == outputs


def test_the_repelled_outputs_are_a_pairs_loss_under_each_label():
    assert by_hand("repelling-pair-twin").network.repelled(BATCH).tolist() == [
        [9.75, 0.5],
        [1, 8.25],
    ]


@pytest.mark.parametrize(
    ("margin", "accepted"), [(0.1, [False, False]), (3, [False, True]), (7, [False, False])]
)
def test_table_2_wants_one_distance_under_the_margin_and_the_other_over_it(margin, accepted):
    model = by_hand("repelling-pair-twin", score="regions", acceptance_margin=margin)
    assert (model.network(BATCH) > model.fixed_threshold).tolist() == accepted


def test_the_four_regions(monkeypatch):
    model = by_hand("repelling-pair")
    model.state["region_margin"] = np.array([4.0])
    distances = np.array([[1, 9], [9, 1], [1, 1], [9, 9]])
    monkeypatch.setattr(model, "distances", lambda *_: distances)
    assert model.regions(make_pairs([]), None) == ["antonym", "synonym", "both", "neither"]


@pytest.mark.parametrize("score", ["parasiamese", "repelled"])
@pytest.mark.parametrize("margin", [{"acceptance_margin": 3.0}, {"acceptance_factor": 0.75}])
def test_a_given_acceptance_margin_decides(margin, score):
    settings = {"hidden": [8], "max_epochs": 3, "score": score, "learning_rate": 0.02}
    model = create("repelling-pair", toy.ANTONYMY, settings | margin)
    train, validation, test = toy.split()
    model.fit(train, validation, toy.features(), 0)
    near = model.outputs(test, toy.features())[:, 0] < 3
    assert 0 < near.mean() < 1 and model.state["region_margin"] == 3
    assert (model.decide(model.probabilities(test, toy.features())) == near).all()


def test_a_network_on_two_spaces_learns_from_the_second():
    train, validation, test = toy.split()

    def accuracy(*spaces):
        settings = {"spaces": spaces, "hidden": [32], "learning_rate": 0.01}
        model = create("repelling-pair-sym-twin", toy.ANTONYMY, settings)
        model.fit(train, validation, toy.features(), 0)
        return toy.accuracy(model, test)

    assert accuracy("noise") < 0.85 and accuracy("noise", "words") > 0.95
