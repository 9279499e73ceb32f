"""The matrix product that training and the transformers spend their time in."""

import torch
from torch import Tensor

# An older PyTorch does not name the processor.
_PROCESSOR: dict[str, str] = getattr(torch.cpu, "get_capabilities", dict)()
# PyTorch gives float32 products to MKL, which has half oneDNN's rate on AMD processors. On Intel's
# the two are level, and oneDNN loses time in compiling a kernel for each new number of rows.
_ONEDNN_PAYS = "Intel" not in _PROCESSOR.get("cpu_name", "")


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`torch.nn.functional.linear`, through oneDNN where that is quicker.

    The oneDNN operator is the one that `torch.compile` calls. It records no gradient.
    """
    onednn = _ONEDNN_PAYS and torch.backends.mkldnn.is_available() and torch.backends.mkldnn.enabled
    fits = inputs.is_cpu and inputs.dtype == torch.float32 and inputs.numel() > 0
    if onednn and fits and not torch.is_grad_enabled():
        return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
    return torch.nn.functional.linear(inputs, weight, bias)
