"""Models that differ only in how they stop or decide are trained as one."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from lexrel.models.core import loop
from lexrel.models.core.loop import EarlyStopping
from lexrel.models.core.registry import create
from lexrel.tuning.tuner import group_by_training
from tests import toy

TRAIN, VALIDATION, _ = toy.split()
SMALL = {"hidden": [8], "max_epochs": 12, "learning_rate": 0.02}


def model(name="repelling-triplet-twin", **settings):
    return create(name, toy.ANTONYMY, SMALL | settings)


def test_each_gets_what_it_would_get_alone_from_one_training(monkeypatch):
    options = {
        "patience": [1, 4],
        "acceptance_factor": [0.75, 1.75],
        "score": ["repelled", "parasiamese"],
        "stop_on": ["objective", "loss"],
    }
    variants = [dict(zip(options, values, strict=True)) for values in product(*options.values())]
    alone, together = ([model(**variant) for variant in variants] for _ in range(2))
    for each in alone:
        each.fit(TRAIN, VALIDATION, toy.features(), 3)
    trainings, train_networks = [], loop.train_networks
    monkeypatch.setattr(loop, "train_networks", lambda *a: trainings.append(train_networks(*a)))
    together[0].fit_together(dict.fromkeys(together, 3), TRAIN, VALIDATION, toy.features())
    assert len(trainings) == 1 < len({len(each.state["history"]) for each in together})
    for shared, own in zip(together, alone, strict=True):
        assert shared.state.keys() == own.state.keys()
        for key in own.state:
            assert_array_equal(shared.state[key], own.state[key], key)


@pytest.mark.parametrize(
    ("name", "others", "change", "shared"),
    [
        ("repelling-pair", {}, {"patience": 3, "acceptance_factor": 1}, True),
        ("repelling-pair", {}, {"positive_margin": 1}, False),
        ("repelling-triplet", {}, {"positive_margin": 1}, False),
        ("repelling-triplet", {"triplet_margin": "negative"}, {"positive_margin": 1}, True),
        ("repelling-pair", {}, {"activation": "tanh"}, False),
        ("parasiamese-pretrained", {}, {"patience": 3}, False),
    ],
)
def test_only_a_setting_that_moves_no_weight_is_shared(name, others, change, shared):
    groups = group_by_training({"a": model(name, **others), "b": model(name, **others | change)})
    assert [list(group) for group in groups] == ([["a", "b"]] if shared else [["a"], ["b"]])


def test_stopping_on_the_loss_keeps_the_epoch_with_the_lowest():
    fitted = model("repelling-pair", stop_on="loss")
    fitted.fit(TRAIN, VALIDATION, toy.features(), 0)
    losses = fitted.repelled(VALIDATION, toy.features())
    kept = np.where(fitted.task.targets(VALIDATION) == 1, *losses.T).mean()
    assert kept == pytest.approx(-fitted.state["history"].max(), rel=1e-4)


def test_a_given_margin_does_not_cut_the_pretraining_short(monkeypatch):
    # The siamese phase scores on the other side of zero, where that margin would accept every pair.
    watched, watch = [], EarlyStopping.record_epoch
    monkeypatch.setattr(
        EarlyStopping, "record_epoch", lambda self: (watch(self), watched.append(self.history[-1]))
    )
    pretrained = model("parasiamese-pretrained", acceptance_factor=1, max_epochs=3)
    pretrained.fit(TRAIN, VALIDATION, toy.features(), 0)
    assert max(watched[:3]) > 0.9
