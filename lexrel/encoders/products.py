"""Matrix products in float32 on the CPU, by the library that is quicker on this processor."""

import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn


def _onednn_is_quicker() -> bool:
    """Whether oneDNN multiplies float32 matrices faster on this processor than PyTorch's MKL.

    MKL leaves AVX-512 unused on AMD processors, and oneDNN uses it. On other processors MKL is
    faster, since each call to oneDNN has more overhead.
    """
    if torch.backends.cpu.get_cpu_capability() != "AVX512":
        return False
    cpu = Path("/proc/cpuinfo").read_text() if sys.platform == "linux" else platform.processor()
    return "AuthenticAMD" in cpu and torch.backends.mkldnn.is_available()


USE_ONEDNN = _onednn_is_quicker()
# oneDNN chooses a weight's layout for batches of about this many rows.
_USUAL_ROWS = 1024
# Inside `packed_weights`, this maps each weight used so far to its copy in oneDNN's layout.
_PACKED: ContextVar[dict[Tensor, Tensor] | None] = ContextVar("packed", default=None)


def _suits_onednn(inputs: Tensor) -> bool:
    """Whether to use oneDNN, which gets only non-empty float32 products on the CPU."""
    supported = inputs.is_cpu and inputs.numel() > 0 and not torch.is_autocast_enabled("cpu")
    return USE_ONEDNN and supported


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """Return `inputs @ weight.T + bias` in float32. Autograd must be off."""
    if _suits_onednn(inputs):
        return torch.ops.mkldnn._linear_pointwise.default(inputs, weight, bias, "none", [], "")
    return nn.functional.linear(inputs, weight, bias).float()


class _FrozenProduct(torch.autograd.Function):
    """`linear` with a gradient for its inputs, which fine-tuning passes through frozen weights."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        context.save_for_backward(weight)
        return linear(inputs, weight, bias)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return linear(gradients[0], context.saved_tensors[0].T), None, None


@contextmanager
def packed_weights() -> Iterator[None]:
    """Speed up many batches through frozen layers, at the cost of a copy of their weights.

    oneDNN otherwise converts a weight to its own layout for every product. The results are the
    same. No weight may change inside this block, and the copies are freed at its end.
    """
    token = _PACKED.set({})
    try:
        yield
    finally:
        _PACKED.reset(token)


class _QuickLinear(nn.Linear):
    """A linear layer that multiplies by oneDNN unless its own weights need a gradient."""

    def forward(self, inputs: Tensor) -> Tensor:
        learns = torch.is_grad_enabled() and any(each.requires_grad for each in self.parameters())
        if learns or not _suits_onednn(inputs):
            return super().forward(inputs)
        if (packed := _PACKED.get()) is None or torch.is_grad_enabled():
            return _FrozenProduct.apply(inputs, self.weight, self.bias)
        if self.weight not in packed:
            packed[self.weight] = torch.ops.mkldnn._reorder_linear_weight(self.weight, _USUAL_ROWS)
        return linear(inputs, packed[self.weight], self.bias)


def with_quick_products(network: nn.Module) -> nn.Module:
    """Make the network's linear layers use `linear` whenever their own weights are not trained."""
    for module in network.modules():
        if USE_ONEDNN and type(module) is nn.Linear:
            module.__class__ = _QuickLinear
    return network
