"""A transformer gives the same results by oneDNN as by MKL, and learns the same."""

import shutil

import pytest
import torch
from numpy.testing import assert_allclose

from lexrel.encoders import products
from lexrel.encoders.settings import CrossEncoderSettings
from lexrel.models.finetuned_parts.backbone import Backbone
from lexrel.models.finetuned_parts.network import Network
from lexrel.models.finetuned_parts.settings import FinetunedSettings
from lexrel.vectors.pretrained.cross_encoder import CrossEncoder
from lexrel.vectors.sources import open_source

needs_onednn = pytest.mark.skipif(
    not torch.backends.mkldnn.is_available(), reason="this PyTorch has no oneDNN"
)


@pytest.mark.parametrize(
    ("instructions", "vendor", "used"),
    [
        ("AVX512", "AuthenticAMD", True),
        ("AVX512", "GenuineIntel", False),
        ("AVX2", "AuthenticAMD", False),
    ],
)
def test_onednn_is_used_only_where_mkl_would_leave_avx512_unused(
    instructions, vendor, used, monkeypatch
):
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: True)
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: instructions)
    monkeypatch.setattr(products.sys, "platform", "win32")
    monkeypatch.setattr(products.platform, "processor", lambda: vendor)
    assert products._onednn_is_quicker() == used


@pytest.fixture
def by_both(monkeypatch, tmp_path):
    """Runs a function of a transformer's folder by each library, and checks which one it used."""

    def by_both(function, folder):
        for onednn in (False, True):
            monkeypatch.setattr(products, "USE_ONEDNN", onednn)
            # A new folder, since a loaded transformer is kept.
            copy = shutil.copytree(folder, tmp_path / str(onednn))
            with torch.profiler.profile() as profile:
                result = function(copy)
            assert any("_linear_pointwise" in event.name for event in profile.events()) == onednn
            yield result

    return by_both


@needs_onednn
def test_an_encoder_gives_the_same_vectors(by_both, tiny_encoder):
    def vectors(folder):
        return open_source(f"hf:{folder}").embed(["hot", "ice", "a"]).matrix

    assert_allclose(*by_both(vectors, tiny_encoder), atol=5e-5)


@needs_onednn
def test_a_cross_encoder_gives_the_same_readings(by_both, tiny_cross_encoder):
    def readings(folder):
        reader = CrossEncoder(CrossEncoderSettings(model=str(folder), layer=2))
        return reader.embed(["hot\tcold", "cold\thot", "a\tb"]).matrix

    assert_allclose(*by_both(readings, tiny_cross_encoder), atol=5e-5)


@needs_onednn
def test_fine_tuning_gets_the_same_gradients(by_both, tiny_cross_encoder):
    def gradients(folder):
        network = Network(Backbone(str(folder), "cpu"), FinetunedSettings(), labels=3)
        [(_, inputs)] = network.batches([("hot", "cold"), ("cold", "hot")])
        network(inputs).square().sum().backward()
        return [weight.grad for weight in network.parameters() if weight.requires_grad]

    stock, quick = by_both(gradients, tiny_cross_encoder)
    assert sum(bool(gradient.any()) for gradient in stock) > 10
    torch.testing.assert_close(quick, stock, atol=1e-3, rtol=1e-3)


@needs_onednn
def test_a_layer_that_is_trained_keeps_its_gradient_and_bfloat16(monkeypatch):
    monkeypatch.setattr(products, "USE_ONEDNN", True)
    layer, inputs = products.with_quick_products(torch.nn.Linear(4, 3)), torch.ones(2, 4)
    layer(inputs).sum().backward()
    assert layer.weight.grad.eq(2).all()
    with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
        assert layer(inputs).dtype == torch.bfloat16


@needs_onednn
def test_packed_weights_give_the_same_bits_and_are_not_kept(monkeypatch):
    monkeypatch.setattr(products, "USE_ONEDNN", True)
    layer, inputs = products.with_quick_products(torch.nn.Linear(96, 48)), torch.randn(5, 7, 96)
    with torch.no_grad():
        plain = layer(inputs)
        with torch.profiler.profile() as profile, products.packed_weights():
            answers = [layer(inputs), layer(inputs)]
        assert sum("_reorder_linear_weight" in event.name for event in profile.events()) == 1
        assert all(torch.equal(answer, plain) for answer in answers)
        layer.weight.zero_()
        with products.packed_weights():
            assert torch.equal(layer(inputs)[0, 0], layer.bias)
