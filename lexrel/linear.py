"""The matrix product that training and the transformers spend their time in."""

import torch
from torch import Tensor


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`torch.nn.functional.linear`, through oneDNN wherever that can do it.

    PyTorch gives float32 products to MKL, which runs at half oneDNN's rate on AMD processors.
    The oneDNN operator is the one that `torch.compile` calls. It records no gradient.
    """
    onednn = torch.backends.mkldnn.is_available() and torch.backends.mkldnn.enabled
    fits = inputs.is_cpu and inputs.dtype == torch.float32 and inputs.numel() > 0
    if onednn and fits and not torch.is_grad_enabled():
        return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
    return torch.nn.functional.linear(inputs, weight, bias)
