import numpy as np
import polars as pl
import pytest
import torch
from numpy.testing import assert_allclose
from scipy.special import expit

from lexrel.models.cenn import BindingNetwork, CennSettings, SumNetwork
from lexrel.models.core.neural import Batch
from lexrel.models.core.registry import create
from lexrel.models.core.task import Task
from tests import toy

ENTAILMENT = Task(labels=("other", "hypernym"), objective="weighted_f1")
PARTS = toy.split(toy.directed_pairs().with_columns(pl.col("label").replace("hyponym", "other")))


def randomised(network):
    torch.manual_seed(0)
    for parameter in network.parameters():
        parameter.data.normal_()
    batch = Batch(torch.randn(1, 3, 2), torch.randn(1, 3, 2), torch.zeros(1))
    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    return network(batch).item(), weights, batch.left[0].numpy(), batch.right[0].numpy()


@pytest.mark.parametrize("gated", [True, False])
def test_forward_pass_follows_the_equations(gated):
    output, w, x, y = randomised(BindingNetwork(contexts=3, dimensions=2, gated=gated))
    merged = np.zeros(6)
    for c in range(3):
        alpha = w["alpha"][c, 0]
        bound = np.concatenate([alpha * x[c], alpha * y[c], (1 - alpha) * (y[c] - x[c])])
        weight = expit(w["gate"][c] @ bound + w["gate_bias"][c]) if gated else w["weights"][c]
        merged += weight * bound
    assert output == pytest.approx(w["output"][0] @ merged + w["output_bias"][0], abs=1e-5)


def test_snn_sums_the_contexts():
    output, w, x, y = randomised(SumNetwork(2))
    merged = np.concatenate([x[0] + x[1] + x[2], y[0] + y[1] + y[2]])
    assert output == pytest.approx(w["output"][0] @ merged + w["output_bias"][0], abs=1e-5)


def test_initial_weights_are_the_papers():
    network = BindingNetwork(contexts=4, dimensions=300, gated=True)
    assert_allclose(network.gate.abs().max().item(), (6 / 901) ** 0.5, rtol=0.02)
    assert not network.gate_bias.any() and not network.output_bias.any()


def test_the_learning_rate_halves_down_to_its_floor():
    rates = [CennSettings().rate_at(0, batch) for batch in (0, 99, 100, 200, 300, 400, 9000)]
    assert rates == [1, 1, 0.5, 0.25, 0.125, 0.1, 0.1]


@pytest.mark.parametrize("contexts", [["words", "noise"], ["noise", "words"]])
def test_gates_prefer_an_informative_context_to_noise(contexts):
    model = create("cenn", ENTAILMENT, {"contexts": contexts, "batch_size": 10})
    model.fit(PARTS.train, PARTS.validation, toy.features(), 0)
    means = model.context_weights(PARTS.test, toy.features()).mean(axis=0)
    assert means[contexts.index("words")] > means[contexts.index("noise")] + 0.03
    assert toy.accuracy(model, PARTS.test) > 0.95


def test_dominant_only_drops_the_noise():
    settings = {"contexts": ["noise", "words"], "batch_size": 10, "dominant_only": True}
    model = create("cenn", ENTAILMENT, settings)
    model.fit(PARTS.train, PARTS.validation, toy.features(), 0)
    assert model.spaces == ("words",)
    assert toy.accuracy(model, PARTS.test) > 0.95


@pytest.mark.parametrize("name", ["snn", "scenn", "lr-concat", "lr-diff", "svm-concat", "svm-diff"])
def test_baselines_learn_a_direction(name):
    model = create(name, ENTAILMENT)
    model.fit(PARTS.train, PARTS.validation, toy.features(), 0)
    assert toy.accuracy(model, PARTS.test) > 0.95


@pytest.mark.parametrize(("name", "blind"), [("lr-left", "right"), ("lr-right", "left")])
def test_one_word_probes_ignore_the_other_word(name, blind):
    model = create(name, ENTAILMENT)
    model.fit(PARTS.train, PARTS.validation, toy.features(), 0)
    changed = PARTS.test.with_columns(pl.col(blind).reverse())
    scores = [model.scores(pairs, toy.features()) for pairs in (PARTS.test, changed)]
    assert_allclose(*scores)
    assert scores[0].std() > 0


def test_the_floor_does_not_lift_a_learning_rate_that_starts_below_it():
    settings = CennSettings(learning_rate=0.005, min_learning_rate=0.1)
    assert [settings.rate_at(0, batch) for batch in (0, 9000)] == [0.005, 0.005]
