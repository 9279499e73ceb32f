"""The context-enriched neural network (CENN, Zhang et al. 2017), and two simpler baselines."""

import math
from itertools import compress
from typing import Literal

import numpy as np
import torch
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from lexrel.models.core.features import Features
from lexrel.models.core.neural import Batch, NeuralModel, NeuralSettings, PairNetwork
from lexrel.models.core.registry import Architecture
from lexrel.pairs.table import Pairs


class CennSettings(NeuralSettings):
    """The settings of CENN, sCENN and sNN, which train by SGD with a halving learning rate."""

    # How contexts are merged: by gates (CENN), by one learnt weight each (sCENN) or by a sum (sNN).
    merge: Literal["gates", "weights", "sum"] = "gates"
    # The vector spaces in which each word is read. The paper calls them contexts.
    contexts: tuple[str, ...] = Field(("words",), min_length=1)
    # Whether to train again, on only the contexts whose mean weight is at least the average.
    dominant_only: bool = False
    # The threshold on the output probability. None takes the best on validation.
    threshold: float | None = Field(0.45, gt=0, lt=1)
    optimizer: Literal["adam", "sgd"] = "sgd"
    learning_rate: PositiveFloat = 1.0
    batch_size: PositiveInt = 100
    patience: PositiveInt = 25
    halve_every: PositiveInt | None = 100
    halve_unit: Literal["epochs", "batches"] = "batches"
    min_learning_rate: NonNegativeFloat = 0.1


def _glorot(rows: int, inputs: int) -> nn.Parameter:
    """Return rows of weights with the Glorot initialisation of a unit that has one output."""
    bound = math.sqrt(6 / (inputs + 1))
    return nn.Parameter(torch.empty(rows, inputs).uniform_(-bound, bound))


class SumNetwork(PairNetwork):
    """sNN: logistic regression on the two words' vectors, each summed over the contexts."""

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.output = _glorot(1, 2 * dimensions)
        self.output_bias = nn.Parameter(torch.zeros(1))

    def forward(self, batch: Batch) -> Tensor:
        """Return each pair's logit."""
        merged = torch.cat([batch.left.sum(dim=1), batch.right.sum(dim=1)], dim=-1)
        return merged @ self.output[0] + self.output_bias


class BindingNetwork(PairNetwork):
    """CENN and sCENN: equations 2 to 5 of the paper, without the final sigmoid.

    In each context the two words' vectors are combined into one, their binding. The bindings are
    summed with weights, which come from gates if `gated` is set and are constants otherwise.
    """

    def __init__(self, contexts: int, dimensions: int, gated: bool) -> None:
        super().__init__()
        self.gated = gated
        # Each context's balance between the two words' own vectors and their difference.
        self.alpha = nn.Parameter(torch.full((contexts, 1), 0.5))
        if gated:
            self.gate = _glorot(contexts, 3 * dimensions)
            self.gate_bias = nn.Parameter(torch.zeros(contexts))
        else:
            # These start at 0.5, which is about what CENN's gates give before training.
            self.weights = nn.Parameter(torch.full((contexts,), 0.5))
        self.output = _glorot(1, 3 * dimensions)
        self.output_bias = nn.Parameter(torch.zeros(1))

    def _dot_with_bindings(self, batch: Batch, weights: Tensor) -> Tensor:
        """Return the dot product of each row of `weights` with each pair's binding in each context.

        The binding of x and y is [alpha x; alpha y; (1 - alpha)(y - x)]. It is linear, so it is
        applied to the few weights and not to the many pairs. The result is (contexts, pairs, rows).
        """
        on_x, on_y, on_difference = weights.chunk(3, dim=-1)
        alpha = self.alpha[..., None]
        shift = (1 - alpha) * on_difference
        x, y = batch.left.transpose(0, 1), batch.right.transpose(0, 1)
        return x @ (alpha * on_x - shift).mT + y @ (alpha * on_y + shift).mT

    def weights_and_logits(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return each context's weight and its unweighted logit, both as (pairs, contexts)."""
        if not self.gated:
            logits = self._dot_with_bindings(batch, self.output[None])[..., 0].T
            return self.weights.expand_as(logits), logits
        both = torch.stack([self.gate, self.output.expand_as(self.gate)], dim=1)
        gates, logits = self._dot_with_bindings(batch, both).permute(2, 1, 0)
        return torch.sigmoid(gates + self.gate_bias), logits

    def forward(self, batch: Batch) -> Tensor:
        """Return each pair's logit, which is the weighted sum of the contexts' logits."""
        weights, logits = self.weights_and_logits(batch)
        return (weights * logits).sum(dim=1) + self.output_bias


class Cenn(NeuralModel[CennSettings, PairNetwork]):
    """A classifier of lexical entailment that reads each word in several context spaces."""

    settings_type = CennSettings

    @property
    def spaces(self) -> tuple[str, ...]:
        """The contexts that the settings name."""
        return self.settings.contexts

    @property
    def fixed_threshold(self) -> float | None:
        """The logit of the `threshold` setting, since the scores are logits."""
        threshold = self.settings.threshold
        return None if threshold is None else math.log(threshold / (1 - threshold))

    def idle_settings(self) -> dict[str, str]:
        """Add `dominant_only` where the contexts have no weights to compare."""
        idle = super().idle_settings()
        if self.settings.merge == "sum" or len(self.spaces) == 1:
            idle["dominant_only"] = "no context outweighs another in a plain sum, or on its own"
        return idle

    def build(self, dimensions: int) -> PairNetwork:
        """Return the network that merges contexts as the settings say."""
        if self.settings.merge == "sum":
            return SumNetwork(dimensions)
        return BindingNetwork(len(self.spaces), dimensions, self.settings.merge == "gates")

    def after_training(
        self, train: Pairs, validation: Pairs, features: Features, seed: int
    ) -> None:
        """With `dominant_only`, drop the contexts of below-average weight and train again."""
        if self.settings.dominant_only:
            weights = self.context_weights(validation, features).mean(axis=0)
            kept = tuple(compress(self.spaces, weights >= weights.mean()))
            self.settings = self.settings.model_copy(update={"contexts": kept})
            self.learn_weights({self: seed}, train, validation, features)

    def context_weights(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Return the weight that the network gives each context, as (pairs, contexts)."""
        network = self.network
        if not isinstance(network, BindingNetwork):
            return np.ones((len(pairs), len(self.spaces)))
        return self.inputs(pairs, features).apply(lambda b: network.weights_and_logits(b)[0])


ARCHITECTURES = {
    "snn": Architecture(Cenn, {"merge": "sum"}),
    "scenn": Architecture(Cenn, {"merge": "weights"}),
    "cenn": Architecture(Cenn, {"merge": "gates"}),
}
