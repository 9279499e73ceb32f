"""Siamese, parasiamese and repelling networks, which tell antonyms from synonyms.

With a base network f, the siamese distance of two words is that between f(x) and f(y), and should
be small for synonyms. Their parasiamese distance is that between f(x) and f(f(y)), and should be
small for antonyms. The variants differ in their branching, their loss and their symmetry.
"""

from itertools import product
from typing import cast

import numpy as np
import torch
from torch import Tensor, relu
from torch.nn.functional import mse_loss

from lexrel.evaluation.metrics import best_threshold
from lexrel.models.core.features import Features
from lexrel.models.core.layers import FeedForward
from lexrel.models.core.loop import LossAndGradients
from lexrel.models.core.neural import Batch, NeuralModel, PairNetwork
from lexrel.models.core.registry import Architecture
from lexrel.models.parasiamese_parts.gradients import MIN_SQUARED_DISTANCE, loss_and_gradients
from lexrel.models.parasiamese_parts.settings import ParasiameseSettings
from lexrel.pairs.table import Pairs

# The regions in Table 2 of the antonym paper. A pair's index in it is the sum of 1 if its
# parasiamese output is under the margin, and 2 if its siamese output is.
REGIONS = ("neither", "antonym", "synonym", "both")


class ParasiameseNetwork(PairNetwork):
    """The base network f and, in a half-twin variant, the twin g that stands for f(f(y))."""

    def __init__(self, dimensions: int, settings: ParasiameseSettings) -> None:
        super().__init__()
        self.settings = settings
        width = dimensions * len(settings.spaces)
        sizes = (width, *settings.hidden, width)
        self.base = FeedForward(sizes, settings.activation)
        half_twin = settings.branching == "half-twin"
        self.twin = FeedForward(sizes, settings.activation) if half_twin else None

    def _distance(self, a: Tensor, b: Tensor) -> Tensor:
        squared = mse_loss(a, b, reduction="none").sum(dim=-1)
        if self.settings.distance == "squared":
            return squared
        return squared.clamp_min(MIN_SQUARED_DISTANCE).sqrt()

    def _word_vectors(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return the left and the right words' vectors, each concatenated over the spaces."""
        x, y = batch.left.flatten(1), batch.right.flatten(1)
        if (spaces := len(self.settings.spaces)) > 1:
            # The margins are absolute, so a concatenation is scaled to the length of one vector.
            return x / spaces**0.5, y / spaces**0.5
        return x, y

    def distances(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return the parasiamese distance, as (directions, pairs), and the siamese distance."""
        x, y = self._word_vectors(batch)
        both = self.base(torch.cat([x, y]))
        fx, fy = both.chunk(2)
        siamese = self._distance(fx, fy)
        if self.settings.branching == "siamese":
            return siamese[None], siamese
        # The second branch is the twin applied to a word, or else the base network applied again.
        opposite = self.twin or self.base
        if self.twin is None:
            x, y = fx, fy
        if not self.settings.symmetric:
            return self._distance(fx, opposite(y))[None], siamese
        parasiamese = self._distance(both, opposite(torch.cat([y, x]))).view(2, -1)
        if self.settings.directions == "before-hinge":
            parasiamese = parasiamese.mean(dim=0, keepdim=True)
        return parasiamese, siamese

    def _repelling_loss(self, near: Tensor, far: Tensor) -> Tensor:
        """Return the loss of pairs whose `near` distance should be small and `far` one large."""
        if self.settings.loss == "triplet":
            return relu(near - far + self.settings.separation)
        positive, negative = self.settings.positive_margin, self.settings.negative_margin
        return relu(near - positive) + relu(negative - far)

    def loss(self, batch: Batch, targets: Tensor) -> Tensor:
        """Return the mean hinge loss. A target is 1 for antonyms and 0 for synonyms."""
        parasiamese, siamese = self.distances(batch)
        if not self.settings.repels:
            pulled = targets == (self.settings.pulls == "antonyms")
            pull = relu(parasiamese - self.settings.positive_margin)
            push = relu(self.settings.negative_margin - parasiamese)
            return torch.where(pulled, pull, push).mean()
        antonym = targets == 1
        near, far = parasiamese.where(antonym, siamese), siamese.where(antonym, parasiamese)
        return self._repelling_loss(near, far).mean()

    def loss_and_gradients(self, batch: Batch, targets: Tensor) -> LossAndGradients:
        """On a CPU, use the gradients worked out by hand, which are quicker than autograd."""
        if targets.is_cuda:
            return super().loss_and_gradients(batch, targets)
        with torch.inference_mode():
            return loss_and_gradients(
                self.base,
                self.twin,
                *self._word_vectors(batch),
                targets.numpy() == 1,
                self.settings,
            )

    def repelled(self, batch: Batch) -> Tensor:
        """Return two columns: the loss that each pair would have as antonyms and as synonyms."""
        parasiamese, siamese = self.distances(batch)
        orders = (parasiamese, siamese), (siamese, parasiamese)
        return torch.stack([self._repelling_loss(*order).mean(dim=0) for order in orders], dim=1)

    def forward(self, batch: Batch) -> Tensor:
        """Return a score that is higher for antonyms. `settings.score` selects the rule."""
        parasiamese, siamese = self.distances(batch)
        if not self.settings.repels:
            return parasiamese.mean(dim=0) * (-1 if self.settings.pulls == "antonyms" else 1)
        if self.settings.score == "repelled":
            return -self._repelling_loss(parasiamese, siamese).mean(dim=0)
        if self.settings.score == "parasiamese":
            return -parasiamese.mean(dim=0)
        if self.settings.score == "regions":
            # Reflect the siamese distance about the margin. The maximum is then under the margin
            # only if the parasiamese distance is under it and the siamese one over it.
            mirrored = 2 * cast(float, self.settings.given_margin) - siamese
            return -torch.maximum(parasiamese.mean(dim=0), mirrored)
        return siamese - parasiamese.mean(dim=0)


class Parasiamese(NeuralModel[ParasiameseSettings, ParasiameseNetwork]):
    """The model of the antonym paper, in all its variants."""

    settings_type = ParasiameseSettings

    @property
    def spaces(self) -> tuple[str, ...]:
        """The spaces that the settings name."""
        return self.settings.spaces

    def idle_settings(self) -> dict[str, str]:
        """Add the settings that this loss, symmetry or depth does not use."""
        idle = super().idle_settings()
        if not self.settings.repels:
            idle["score"] = "a network without repelling decides by its one distance"
        else:
            idle["pulls"] = "a repelling network pulls both labels together, each by one distance"
        if self.settings.loss != "triplet":
            idle["triplet_margin"] = "only the triplet loss has that margin"
        elif self.settings.triplet_margin == "negative":
            idle["positive_margin"] = "the triplet loss takes the negative margin alone"
        if not self.settings.symmetric:
            idle["directions"] = "only a symmetric network reads a pair in two directions"
        if not self.settings.hidden:
            idle["activation"] = "there is no hidden layer"
        return idle

    def readout_settings(self) -> set[str]:
        """Add the decision rule and its margin, unless the model is pre-trained."""
        if self.settings.pretrain:
            # Early stopping of the pre-training decides which weights the main training starts
            # from, so these settings affect the training too.
            return set()
        return super().readout_settings() | {"score", "acceptance_margin", "acceptance_factor"}

    def build(self, dimensions: int) -> ParasiameseNetwork:
        """Return the base network, with a twin if the branching has one."""
        return ParasiameseNetwork(dimensions, self.settings)

    @property
    def fixed_threshold(self) -> float | None:
        """The acceptance margin, if one is given, with the sign that the scores have."""
        if (margin := self.settings.given_margin) is None:
            return None
        pushes_antonyms = not self.settings.repels and self.settings.pulls == "synonyms"
        return margin if pushes_antonyms else -margin

    def phases(self) -> list[PairNetwork]:
        """With `pretrain`, first train the base network to pull synonyms together."""
        if not self.settings.pretrain:
            return [self.network]
        as_siamese = {"branching": "siamese", "loss": "contrastive", "pulls": "synonyms"}
        # Its size does not matter, because its base network is replaced by the model's own.
        siamese = ParasiameseNetwork(1, self.settings.model_copy(update=as_siamese))
        siamese.base = self.network.base
        return [siamese, self.network]

    def after_training(
        self, train: Pairs, validation: Pairs, features: Features, seed: int
    ) -> None:
        """Fit the margin with which `regions` compares each of the two `outputs`.

        It is needed even if the model decides by another value, such as their difference.
        """
        antonym_output = self.outputs(validation, features)[:, 0]
        fixed = None if self.settings.score == "difference" else self.fixed_threshold
        threshold, _ = best_threshold(-antonym_output, self.task.targets(validation), "f1", fixed)
        self.state["region_margin"] = np.array([-threshold])

    def distances(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Return two columns: each pair's parasiamese distance and its siamese distance."""

        def both(batch: Batch) -> Tensor:
            parasiamese, siamese = self.network.distances(batch)
            return torch.stack([parasiamese.mean(dim=0), siamese], dim=1)

        return self.inputs(pairs, features).apply(both)

    def repelled(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Return two columns: the paper's Φ(p) and Φ(s), a pair's loss as antonyms and synonyms."""
        return self.inputs(pairs, features).apply(self.network.repelled)

    def outputs(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Return the two columns of the paper's Table 4, which are low for antonyms and synonyms.

        They are the `repelled` losses if the model decides by those, and else the `distances`.
        """
        if self.settings.repels and self.settings.score == "repelled":
            return self.repelled(pairs, features)
        return self.distances(pairs, features)

    def regions(self, pairs: Pairs, features: Features) -> list[str]:
        """Name the one of `REGIONS` in which each pair lies."""
        near = self.outputs(pairs, features) < self.state["region_margin"]
        return [REGIONS[number] for number in near @ np.array([1, 2])]


def _variant(branching: str, loss: str, symmetric: bool, pretrain: bool = False) -> Architecture:
    """Define an architecture. A pre-trained one also learns reversed pairs."""
    fixed = {"branching": branching, "loss": loss, "symmetric": symmetric, "pretrain": pretrain}
    return Architecture(Parasiamese, fixed | ({"add_reversed": True} if pretrain else {}))


ARCHITECTURES = {
    "siamese": _variant("siamese", "contrastive", False),
    "half-twin": _variant("half-twin", "contrastive", False),
    "parasiamese": _variant("standard", "contrastive", False),
    "parasiamese-pretrained": _variant("standard", "contrastive", False, pretrain=True),
} | {
    f"repelling-{loss}{sym}{twin}": _variant("half-twin" if twin else "standard", loss, bool(sym))
    for loss, sym, twin in product(("pair", "triplet"), ("", "-sym"), ("", "-twin"))
}
