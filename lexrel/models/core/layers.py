"""Feed-forward networks, and backpropagation through them without autograd."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from math import ceil
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import torch
from torch import Tensor, nn

from lexrel.encoders import products

Activation: TypeAlias = Literal["relu", "tanh", "sigmoid"]
_MODULES = {"relu": nn.ReLU, "tanh": nn.Tanh, "sigmoid": nn.Sigmoid}
_IN_PLACE: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": Tensor.relu_,
    # tanh(x) = 2 sigmoid(2x) - 1. PyTorch's own tanh takes twice as long on AMD processors.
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
# oneDNN compiles a kernel for each new shape. Giving it rows in blocks of this many keeps the
# number of shapes small.
_ROW_BLOCK = 16


class FeedForward(nn.Sequential):
    """A multi-layer perceptron. `sizes` gives the widths of its input, hidden layers and output."""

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
        """Each linear layer's weight and bias, cached because a module's attributes are slow."""
        return [(layer.weight, layer.bias) for layer in self if isinstance(layer, nn.Linear)]


class LayerRows(NamedTuple):
    """A linear layer's inputs for some rows of a batch, and the gradient at its outputs."""

    inputs: Tensor
    gradient: Tensor


class ForwardPass:
    """A forward pass that keeps its activations, so that it can be backpropagated by hand.

    The network's last layer must be linear, and it must run on the CPU with autograd off.
    """

    def __init__(self, network: FeedForward, inputs: Tensor) -> None:
        self._network, self._layer_inputs = network, [inputs]
        *hidden, last = network.affine_maps
        for affine_map in hidden:
            state = products.linear(self._layer_inputs[-1], *affine_map)
            self._layer_inputs.append(_IN_PLACE[network.activation](state))
        self.outputs = products.linear(self._layer_inputs[-1], *last)

    def backward(self, output_gradient: np.ndarray, rows: np.ndarray) -> list[LayerRows]:
        """Backpropagate these rows of the outputs' gradient, and list the layers first to last."""
        index, gradient = torch.from_numpy(rows), torch.from_numpy(output_gradient[rows])
        layers = []
        for layer in reversed(range(len(self._layer_inputs))):
            inputs = self._layer_inputs[layer].index_select(0, index)
            layers.append(LayerRows(inputs, gradient))
            if layer > 0:
                gradient = products.linear(gradient, self._network.affine_maps[layer][0].T)
                gradient = _BACKWARD[self._network.activation](gradient, inputs)
        return layers[::-1]

    def input_gradient(self, layers: Sequence[LayerRows]) -> Tensor:
        """Return the gradient at the network's inputs, given the result of `backward`."""
        return products.linear(layers[0].gradient, self._network.affine_maps[0][0].T)


def active_rows(has_gradient: np.ndarray) -> np.ndarray:
    """Return the flat indices of the rows that have a gradient.

    If oneDNN is used, rows without one are added to fill whole blocks. They add zero to any sum.
    """
    if not products.USE_ONEDNN:
        return np.flatnonzero(has_gradient)
    blocks = ceil(np.count_nonzero(has_gradient) / _ROW_BLOCK)
    return np.argsort(~has_gradient, axis=None, kind="stable")[: blocks * _ROW_BLOCK]


def weight_gradients(*passes: Sequence[LayerRows]) -> list[Tensor]:
    """Return each parameter's gradient, in order, summed over backward passes of one network."""
    gradients = []
    for layer in zip(*passes, strict=True):
        inputs, gradient = map(torch.cat, zip(*layer, strict=True)) if len(layer) > 1 else layer[0]
        gradients += [products.linear(gradient.T, inputs.T), gradient.sum(dim=0)]
    return gradients
