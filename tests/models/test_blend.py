import numpy as np
import pytest
from numpy.testing import assert_allclose

from lexrel.errors import LexrelError
from lexrel.evaluation.metrics import summary
from lexrel.models.core.calibrated import expected_gains, pool_logits, pooling_weights
from lexrel.models.core.registry import create
from lexrel.models.core.task import Task
from tests import toy


def world(shares, pairs=4000):
    """Labels, and the logits of a model whose probabilities are exactly right."""
    random = np.random.default_rng(0)
    targets = random.choice(len(shares), pairs, p=shares)
    evidence = 1.5 * np.eye(len(shares))[targets] + random.normal(size=(pairs, len(shares)))
    return targets, 1.5 * evidence + np.log(shares)


def test_an_overconfident_opinion_is_tempered_and_a_worthless_one_is_dropped():
    targets, logits = world([0.5, 0.3, 0.2])
    noise = np.random.default_rng(1).normal(size=logits.shape)
    assert_allclose(pooling_weights(4 * logits[None], targets), [0.25], atol=0.02)
    assert_allclose(pooling_weights(np.stack([logits, noise]), targets), [1, 0], atol=0.06)


def test_a_few_pairs_leave_the_weights_near_equal():
    targets, logits = world([0.5, 0.5], pairs=3)
    assert_allclose(pooling_weights(np.stack([logits, 0 * logits]), targets), 0.5, atol=0.15)


@pytest.mark.parametrize(
    ("objective", "shares"),
    [("f1", [0.93, 0.07]), ("f1", [0.9, 0.06, 0.04]), ("weighted_f1_no_random", [0.9, 0.06, 0.04])],
)
def test_deciding_for_the_metric_beats_the_likeliest_label(objective, shares):
    task = Task(labels=("random", "a", "b")[: len(shares)], objective=objective)
    targets, logits = world(shares, 20000)
    found = pool_logits(np.ones(1), logits[None])
    ours, plain = (
        summary(targets, scores.argmax(axis=1), found, objective)[task.metric]
        for scores in (found @ expected_gains(found, task), found)
    )
    assert ours > plain + 0.01


def test_validation_gives_the_say_to_the_member_that_knows():
    members = {"fusion-lite": {}, "blind": {"architecture": "cosine"}}
    model = create("best", toy.ANTONYMY, {"members": members})
    train, validation, test = toy.split()
    model.fit(train, validation, toy.features(), 0)
    assert toy.accuracy(model, test) > 0.95
    assert model.state["pooling"][0] > model.state["pooling"][1]


def test_shared_settings_reach_the_members_that_have_them():
    model = create("best", toy.ANTONYMY, {"model": "mine", "spaces": ["words"], "device": "cpu"})
    assert (model.tuned_models, model.spaces) == (("mine",), ("words",))
    assert model.members["finetuned"].settings.device == "cpu" and model.uses_cross_encoder


@pytest.mark.parametrize(
    ("members", "message"),
    [({"fusoin": {}}, "did you mean 'fusion'"), ({"fusion": {"rank": 1}}, "members.fusion")],
)
def test_a_members_fault_is_named(members, message):
    with pytest.raises(LexrelError, match=message):
        create("best", toy.ANTONYMY, {"members": members})


def test_a_blend_keeps_every_setting_of_its_members():
    model = create("best", toy.ANTONYMY, {"max_epochs": 7})
    kept = model.settings.members["finetuned"]
    assert (kept["architecture"], kept["rank"], kept["max_epochs"]) == ("finetuned", 16, 7)
    assert create("best", toy.ANTONYMY, model.settings.model_dump()).settings == model.settings


def test_a_member_keeps_its_own_device_unless_the_blend_is_given_one():
    model = create("best", toy.ANTONYMY, {"members": {"siamese": {"device": "cpu"}}})
    assert model.members["siamese"].settings.device == "cpu"
