"""The matrix product that training and the transformers spend their time in."""

import torch
from torch import Tensor


def onednn_pays(processor: str, instructions: str) -> bool:
    """PyTorch gives float32 products to MKL, which on AMD's AVX-512 has half oneDNN's rate.

    Elsewhere the two are level, and oneDNN loses time in compiling for each new number of rows.
    """
    return "AMD" in processor and instructions == "AVX512"


# An older PyTorch does not name the processor.
_PROCESSOR: dict[str, str] = getattr(torch.cpu, "get_capabilities", dict)()
_ONEDNN_PAYS = onednn_pays(_PROCESSOR.get("cpu_name", ""), torch.backends.cpu.get_cpu_capability())


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`torch.nn.functional.linear`, through oneDNN where that is quicker.

    The oneDNN operator is the one that `torch.compile` calls. It records no gradient.
    """
    onednn = _ONEDNN_PAYS and torch.backends.mkldnn.is_available() and torch.backends.mkldnn.enabled
    fits = inputs.is_cpu and inputs.dtype == torch.float32 and inputs.numel() > 0
    if onednn and fits and not torch.is_grad_enabled():
        return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
    return torch.nn.functional.linear(inputs, weight, bias)
