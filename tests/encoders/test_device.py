"""Which device a network gets. The GPU is a mock, so these run on any machine."""

import pytest
import torch

from lexrel.encoders import device
from lexrel.encoders.device import torch_device
from lexrel.errors import LexrelError
from lexrel.models.core.registry import create
from tests import toy


@pytest.fixture
def gpu(monkeypatch):
    """Pretends that there is a GPU. Append to the list for its products to fail with that error."""
    faults, ones = [], torch.ones

    def on_the_gpu(*shape, device):
        if faults:
            raise RuntimeError(faults[0])
        return ones(*shape)

    monkeypatch.delenv("LEXREL_DEVICE")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", on_the_gpu)
    yield faults
    device._gpu_fault.cache_clear()
    device._note_once.cache_clear()


@pytest.mark.parametrize(
    ("variable", "own", "small", "transformer"),
    [
        ("", "auto", "cpu", "cuda"),
        ("cuda", "auto", "cuda", "cuda"),
        ("cpu", "auto", "cpu", "cpu"),
        ("cpu", "cuda", "cuda", "cuda"),
        ("cuda", "cpu", "cpu", "cpu"),
    ],
)
def test_a_networks_own_device_comes_first_then_the_variable_then_its_size(
    gpu, monkeypatch, variable, own, small, transformer
):
    monkeypatch.setenv("LEXREL_DEVICE", variable)
    for name in ("repelling-pair", "cenn", "moe-asd", "distiller"):
        assert create(name, toy.ANTONYMY, {"device": own}).device == small
    assert create("finetuned", toy.ANTONYMY, {"device": own}).device == transformer


def test_auto_leaves_a_failing_gpu_alone_and_says_so_once(gpu, capsys):
    gpu.append("CUDA error: no kernel image is available\nmore detail")
    assert [torch_device("auto"), torch_device("auto")] == ["cpu", "cpu"]
    [note] = capsys.readouterr().err.splitlines()
    assert note.startswith("note: using the CPU") and note.endswith("no kernel image is available")
    with pytest.raises(LexrelError, match=r"device is cuda, but .* no kernel image"):
        torch_device("cuda")


def test_training_leaves_the_callers_gpu_generator_alone(monkeypatch):
    monkeypatch.setattr(torch.cuda, "manual_seed_all", lambda seed: pytest.fail("reseeded"))
    model = create("siamese", toy.ANTONYMY, {"hidden": [4], "max_epochs": 1})
    model.fit(*toy.split()[:2], toy.features(), 0)
    assert len(model.state["history"]) == 1
