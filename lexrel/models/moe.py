"""MoE-ASD (Xie and Zeng 2021): a gated mixture of experts, each in a small subspace."""

import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn

from lexrel.models.core.neural import Batch, NeuralModel, NeuralSettings, PairNetwork
from lexrel.models.core.registry import Architecture


class MixtureSettings(NeuralSettings):
    """The number and size of the experts, and the training defaults that suit them."""

    experts: PositiveInt = 256
    # The number of dimensions in which each expert compares the two words.
    subspace: PositiveInt = 4
    expert_hidden: PositiveInt = 20
    learning_rate: PositiveFloat = 0.01
    max_epochs: PositiveInt = 40
    patience: PositiveInt = 8
    halve_every: PositiveInt | None = 15
    add_reversed: bool = True


class _ExpertLayer(nn.Module):
    """A separate linear layer for each expert. Inputs are (experts, features, pairs)."""

    def __init__(self, experts: int, inputs: int, outputs: int) -> None:
        super().__init__()
        bound = inputs**-0.5
        self.weight = nn.Parameter(torch.empty(experts, outputs, inputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.empty(experts, outputs, 1).uniform_(-bound, bound))

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, self.weight, inputs)


class MixtureNetwork(PairNetwork):
    """Many small classifiers of a pair, run as one batch, and a gate that weights them."""

    def __init__(self, dimensions: int, settings: MixtureSettings) -> None:
        super().__init__()
        self.shape = (settings.experts, settings.subspace, -1)
        self.projection = nn.Linear(dimensions, settings.experts * settings.subspace)
        self.hidden = _ExpertLayer(
            settings.experts, 2 * settings.subspace + 2, settings.expert_hidden
        )
        self.output = _ExpertLayer(settings.experts, settings.expert_hidden, 1)
        self.gate = nn.Linear(dimensions, settings.experts)

    def _project(self, words: Tensor) -> Tensor:
        """Project word vectors into every expert's subspace, as (experts, subspace, pairs).

        Pairs run along the last axis, where element-wise operations are fastest.
        """
        weight, bias = self.projection.weight, self.projection.bias[:, None]
        return torch.addmm(bias, weight, words.T).view(self.shape)

    def forward(self, batch: Batch) -> Tensor:
        """Return each pair's logit, which is the gate's weighted mean of the experts' logits."""
        x, y = batch.left[:, 0], batch.right[:, 0]
        u, v = self._project(x), self._project(y)
        uv, uu, vv = ((a * b).sum(dim=1, keepdim=True) for a, b in ((u, v), (u, u), (v, v)))
        cosine = uv * (uu * vv + 1e-12).rsqrt()
        # These features stay the same when the two words are swapped.
        relation = torch.cat([cosine, u + v, (u - v).abs(), batch.negated.expand_as(cosine)], dim=1)
        logits = self.output(self.hidden(relation).relu_())[:, 0].T
        return (self.gate(x + y).softmax(dim=1) * logits).sum(dim=1)


class Mixture(NeuralModel[MixtureSettings, MixtureNetwork]):
    """An antonym classifier that scores pairs with a `MixtureNetwork`."""

    settings_type = MixtureSettings

    def build(self, dimensions: int) -> MixtureNetwork:
        """Return the experts and their gate."""
        return MixtureNetwork(dimensions, self.settings)


ARCHITECTURES = {"moe-asd": Architecture(Mixture)}
