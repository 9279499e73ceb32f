"""The parasiamese family's hand-worked gradients are autograd's, by MKL and by oneDNN alike."""

from itertools import product

import pytest
import torch

from benchmarks.plain import PlainNetwork
from lexrel.encoders import products
from lexrel.models.core.neural import Batch, PairNetwork
from lexrel.models.parasiamese import ARCHITECTURES, ParasiameseNetwork
from lexrel.models.parasiamese_parts.settings import ParasiameseSettings

OPTIONS = {
    "hidden": [(), (9,), (7, 5)],
    "activation": ["relu", "tanh", "sigmoid"],
    "distance": ["squared", "euclidean"],
    "directions": ["before-hinge", "after-hinge"],
    "pulls": ["antonyms", "synonyms"],
}


@pytest.fixture(params=[False, True], ids=["mkl", "onednn"], autouse=True)
def library(request, monkeypatch):
    if request.param and not torch.backends.mkldnn.is_available():
        pytest.skip("this PyTorch has no oneDNN")
    monkeypatch.setattr(products, "USE_ONEDNN", request.param)


def batch_of(pairs, spaces=1):
    x, y = 2 * torch.randn(2, pairs, spaces, 6)
    y[0] = x[0]
    targets = torch.arange(float(pairs)) % 2
    return Batch(x, y, targets), targets


def both_ways(network, batch, targets):
    found = (
        each.loss_and_gradients(network, batch, targets) for each in (type(network), PairNetwork)
    )
    return [(float(loss), list(gradients)) for loss, gradients in found]


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_every_variant_has_autograds_loss_and_gradients(name):
    torch.manual_seed(0)
    for values in product(*OPTIONS.values()):
        chosen = dict(zip(OPTIONS, values, strict=True)) | dict(ARCHITECTURES[name].fixed)
        network = ParasiameseNetwork(6, ParasiameseSettings(**chosen))
        batch, targets = batch_of(16)
        # Margins among the distances leave some hinges at rest and others not.
        middle = 1.01 * network.distances(batch)[1].median().item()
        margins = {"positive_margin": middle, "negative_margin": 1.5 * middle}
        network.settings = ParasiameseSettings(**chosen, **margins)
        torch.testing.assert_close(*both_ways(network, batch, targets), rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("name", ["half-twin", "parasiamese", "repelling-triplet-sym"])
@pytest.mark.parametrize("pairs", [1, 2])
def test_a_tiny_batch_on_two_spaces(name, pairs):
    torch.manual_seed(0)
    chosen = {"spaces": ("a", "b"), "triplet_margin": "negative", **ARCHITECTURES[name].fixed}
    network = ParasiameseNetwork(6, ParasiameseSettings(**chosen))
    torch.testing.assert_close(*both_ways(network, *batch_of(pairs, 2)), rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("name", ["siamese", "half-twin", "parasiamese"])
def test_a_batch_with_no_loss_has_zero_gradients(name):
    margins = {"positive_margin": 1e6, "negative_margin": 2e6}
    network = ParasiameseNetwork(6, ParasiameseSettings(**margins, **ARCHITECTURES[name].fixed))
    loss, gradients = network.loss_and_gradients(batch_of(8)[0], torch.ones(8))
    assert loss == 0
    torch.testing.assert_close(gradients, [torch.zeros_like(w) for w in network.parameters()])


def test_bfloat16_gives_nearly_the_same_gradients_in_float32():
    torch.manual_seed(0)
    network = ParasiameseNetwork(6, ParasiameseSettings(hidden=(9,), activation="tanh"))
    batch = batch_of(16)
    _, exact = network.loss_and_gradients(*batch)
    with torch.autocast("cpu", torch.bfloat16):
        _, rounded = network.loss_and_gradients(*batch)
    assert not torch.equal(rounded[0], exact[0])
    torch.testing.assert_close(rounded, exact, rtol=0.05, atol=0.02)


@pytest.mark.parametrize("directions", ["before-hinge", "after-hinge"])
def test_the_best_variant_has_the_gradients_of_the_benchmarks_plain_network(directions):
    torch.manual_seed(0)
    settings = ParasiameseSettings(
        symmetric=True, hidden=(9,), positive_margin=0.9, negative_margin=1, directions=directions
    )
    ours, plain = ParasiameseNetwork(6, settings), PlainNetwork(6, settings)
    plain.load_state_dict(ours.state_dict())
    batch, targets = batch_of(64)
    plain.loss(batch.left[:, 0], batch.right[:, 0], targets).backward()
    _, gradients = ours.loss_and_gradients(batch, targets)
    torch.testing.assert_close(gradients, [weight.grad for weight in plain.parameters()])
