"""Exports a network to ONNX, with its large matrix products in integers."""

import warnings
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

# Weights keep to seven bits, because with eight a sum of two products can overflow on AVX2.
_LARGEST_WEIGHT, _LARGEST_STATE, _ZERO = 63, 127, 128


class _IntegerLinear(nn.Module):
    """A linear map with seven-bit weights, which quantises its input one token at a time.

    onnxruntime's own quantiser scales a whole batch at once, which would make an answer depend on
    the other pairs in its batch.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach().T
        self.steps = nn.Buffer(weight.abs().amax(dim=0) / _LARGEST_WEIGHT)
        self.levels = nn.Buffer((weight / self.steps).round().to(torch.int8).contiguous())
        self.one, self.zero = nn.Buffer(torch.tensor(1.0)), nn.Buffer(torch.tensor(_ZERO).byte())
        self.bias = linear.bias

    def forward(self, states: Tensor) -> Tensor:
        operator = torch.onnx.ops.symbolic
        steps = states.abs().amax(dim=1, keepdim=True) / _LARGEST_STATE + 1e-12
        inputs = (states / steps, self.one, self.zero)
        levels = operator("QuantizeLinear", inputs, dtype=torch.uint8, shape=states.shape)
        shape = (states.shape[0], len(self.steps))
        inputs = (levels, self.levels, self.zero)
        product = operator("MatMulInteger", inputs, dtype=torch.int32, shape=shape)
        return product.float() * self.steps * steps + self.bias


def quantise_linear_maps(layer: nn.Module) -> nn.Module:
    """Replace the layer's linear maps, in place, by ones that only an exported graph can run."""
    for name, part in list(layer.named_children()):
        if isinstance(part, nn.Linear):
            setattr(layer, name, _IntegerLinear(part))
    return layer


def export_graph(
    network: nn.Module, example: Mapping[str, Tensor], shapes: tuple[Any, ...], output: str
) -> bytes:
    """Return the graph. `example` needs two rows or more, or the batch size would be fixed."""
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.eval(),
            tuple(example.values()),
            input_names=list(example),
            output_names=[output],
            dynamic_shapes=shapes,
            opset_version=20,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    # The exporter's notes hold stack traces, with the paths of the machine that ran it.
    values = (*graph.input, *graph.output, *graph.value_info, *graph.initializer)
    for part in (graph, *graph.node, *values):
        part.ClearField("metadata_props")
    return model.SerializeToString()
