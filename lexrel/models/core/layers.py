"""Feed-forward networks for hinge losses, under which most rows soon have no gradient."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, Literal, TypeAlias

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

Activation: TypeAlias = Literal["relu", "tanh", "sigmoid"]
_MODULES = {"relu": nn.ReLU, "tanh": nn.Tanh, "sigmoid": nn.Sigmoid}
# From the gradient at an activation's output, and that output, to the gradient at its input.
_BACKWARD: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "relu": lambda gradient, output: gradient * output.sign(),
    "tanh": lambda gradient, output: gradient * (1 - output.square()),
    "sigmoid": lambda gradient, output: gradient * output * (1 - output),
}


class _OverActiveRows(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, activation: str, inputs: Tensor, *weights_and_biases: Tensor) -> Tensor:
        ctx.activation, ctx.weights = activation, weights_and_biases[::2]
        states = [inputs]
        for weight, bias in zip(ctx.weights, weights_and_biases[1::2], strict=True):
            if len(states) > 1:
                getattr(states[-1], f"{activation}_")()
            states.append(linear(states[-1], weight, bias))
        ctx.save_for_backward(*states[:-1])
        return states[-1]

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        states = ctx.saved_tensors
        rows = gradients[0].abs().amax(dim=1).nonzero().squeeze(1)
        gradient = gradients[0].index_select(0, rows)
        of_layers: list[Tensor] = []
        for layer in reversed(range(len(states))):
            state = states[layer].index_select(0, rows)
            of_layers[:0] = gradient.T @ state, gradient.sum(dim=0)
            if layer:
                gradient = _BACKWARD[ctx.activation](gradient @ ctx.weights[layer], state)
        of_inputs = None
        if ctx.needs_input_grad[1]:
            gradient = gradient @ ctx.weights[0]
            of_inputs = torch.zeros_like(states[0]).index_copy_(0, rows, gradient)
        return None, of_inputs, *of_layers


class FeedForward(nn.Sequential):
    """Its backward pass skips the rows with a zero gradient, which changes no gradient."""

    def __init__(self, sizes: Sequence[int], activation: Activation) -> None:
        layers: list[nn.Module] = []
        for inputs, outputs in pairwise(sizes):
            layers += [nn.Linear(inputs, outputs), _MODULES[activation]()]
        super().__init__(*layers[:-1])
        self.activation = activation

    def forward(self, input: Tensor) -> Tensor:
        weights: list[Tensor] = [
            w for layer in self if isinstance(layer, nn.Linear) for w in (layer.weight, layer.bias)
        ]
        # Finding the rows would stall a GPU, and stacked networks do not share theirs.
        stacked = not isinstance(weights[0], nn.Parameter)
        if input.is_cuda or stacked:
            return super().forward(input)
        if torch.is_autocast_enabled("cpu"):
            input, *weights = (t.to(torch.get_autocast_dtype("cpu")) for t in (input, *weights))
        return _OverActiveRows.apply(self.activation, input, *weights)
