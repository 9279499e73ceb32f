"""Feed-forward networks for hinge losses, under which most rows soon have no gradient."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Literal, TypeAlias

import torch
from torch import Tensor, nn

Activation: TypeAlias = Literal["relu", "tanh", "sigmoid"]
_ACTIVATIONS = {"relu": nn.ReLU, "tanh": nn.Tanh, "sigmoid": nn.Sigmoid}


class _OverActiveRows(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        ctx.save_for_backward(inputs, weight)
        return nn.functional.linear(inputs, weight, bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, Tensor, Tensor]:
        inputs, weight = ctx.saved_tensors
        rows = gradients[0].abs().amax(dim=1).nonzero().squeeze(1)
        gradient = gradients[0].index_select(0, rows)
        of_inputs = None
        if ctx.needs_input_grad[0]:
            of_inputs = torch.zeros_like(inputs).index_copy_(0, rows, gradient @ weight)
        return of_inputs, gradient.T @ inputs.index_select(0, rows), gradient.sum(dim=0)


class ActiveRowsLinear(nn.Linear):
    """A linear layer whose backward pass skips the rows with a zero gradient. It is exact."""

    def forward(self, input: Tensor) -> Tensor:
        # Finding the rows would stall a GPU for longer than it saves.
        if input.is_cuda or not torch.is_grad_enabled():
            return super().forward(input)
        return _OverActiveRows.apply(input, self.weight, self.bias)


def feed_forward(sizes: Sequence[int], activation: Activation) -> nn.Sequential:
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(sizes):
        layers += [ActiveRowsLinear(inputs, outputs), _ACTIVATIONS[activation]()]
    return nn.Sequential(*layers[:-1])
