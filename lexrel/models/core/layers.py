"""Feed-forward networks, and backpropagation through them without autograd."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import torch
from torch import Tensor, nn

from lexrel.encoders import products
from lexrel.encoders.products import linear

Activation: TypeAlias = Literal["relu", "tanh", "sigmoid"]
_MODULES = {"relu": nn.ReLU, "tanh": nn.Tanh, "sigmoid": nn.Sigmoid}
_IN_PLACE: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": Tensor.relu_,
    # This is tanh. PyTorch's own takes twice as long on AMD processors.
    "tanh": lambda state: state.mul_(2).sigmoid_().mul_(2).sub_(1),
    "sigmoid": Tensor.sigmoid_,
}
# Each function takes the gradient at an activation's output and the output itself, and returns the
# gradient at the activation's input.
_BACKWARD: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "relu": lambda gradient, output: torch.ops.aten.threshold_backward.default(gradient, output, 0),
    "tanh": torch.ops.aten.tanh_backward.default,
    "sigmoid": torch.ops.aten.sigmoid_backward.default,
}
# oneDNN compiles a kernel for each new shape, so it gets rows in blocks of this many.
_ROW_BLOCK = 16


def rows_to_visit(active: np.ndarray) -> np.ndarray:
    """Return the indices of the rows with a gradient, padded to whole blocks if oneDNN is used."""
    if not products.USE_ONEDNN:
        return np.flatnonzero(active)
    blocks = -(-np.count_nonzero(active) // _ROW_BLOCK)
    return np.argsort(~active, axis=None, kind="stable")[: blocks * _ROW_BLOCK]


class FeedForward(nn.Sequential):
    def __init__(
        self, sizes: Sequence[int], activation: Activation, activate_output: bool = False
    ) -> None:
        layers: list[nn.Module] = []
        for inputs, outputs in pairwise(sizes):
            layers += [nn.Linear(inputs, outputs), _MODULES[activation]()]
        super().__init__(*(layers if activate_output else layers[:-1]))
        self.activation = activation

    @cached_property
    def affine_maps(self) -> list[tuple[Tensor, Tensor]]:
        """Each linear layer's weight and bias."""
        return [(layer.weight, layer.bias) for layer in self if isinstance(layer, nn.Linear)]


class LayerRows(NamedTuple):
    """A linear layer's inputs for some rows of a batch, and the gradient at its outputs."""

    inputs: Tensor
    gradient: Tensor


class Pass:
    """A forward pass that keeps its activations, so that `back` can backpropagate by hand.

    The network's last layer must be linear, and it must run on the CPU with autograd off.
    """

    def __init__(self, network: FeedForward, inputs: Tensor) -> None:
        self._network, self._states = network, [inputs]
        *hidden, last = network.affine_maps
        for affine_map in hidden:
            state = linear(self._states[-1], *affine_map)
            self._states.append(_IN_PLACE[network.activation](state))
        self.outputs = linear(self._states[-1], *last)

    def back(self, rows: Tensor, gradient: Tensor) -> list[LayerRows]:
        """Backpropagate the gradient at these rows' outputs, and list the layers first to last."""
        shares = [LayerRows(self._states[-1].index_select(0, rows), gradient)]
        for layer in range(len(self._states) - 1, 0, -1):
            state, gradient = shares[0]
            gradient = linear(gradient, self._network.affine_maps[layer][0].T)
            gradient = _BACKWARD[self._network.activation](gradient, state)
            shares.insert(0, LayerRows(self._states[layer - 1].index_select(0, rows), gradient))
        return shares

    def input_gradient(self, shares: Sequence[LayerRows]) -> Tensor:
        """Return the gradient at the network's inputs, given the result of `back`."""
        return linear(shares[0].gradient, self._network.affine_maps[0][0].T)


def weight_gradients(*passes: Sequence[LayerRows]) -> list[Tensor]:
    """Return each parameter's gradient, in order, summed over passes through one network."""
    gradients = []
    for shares in zip(*passes, strict=True):
        joined = map(torch.cat, zip(*shares, strict=True)) if len(shares) > 1 else shares[0]
        inputs, gradient = joined
        gradients += [linear(gradient.T, inputs.T), gradient.sum(dim=0)]
    return gradients
