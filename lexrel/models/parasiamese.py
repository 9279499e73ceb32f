"""Siamese, parasiamese and repelling networks, composed from branching, loss and symmetry."""

from itertools import product
from typing import Literal, Self

import numpy as np
import torch
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator
from torch import Tensor, relu
from torch.nn.functional import mse_loss

from lexrel.evaluation.metrics import best_threshold
from lexrel.models.core.features import Features
from lexrel.models.core.layers import Activation, FeedForward
from lexrel.models.core.neural import Batch, NeuralModel, NeuralSettings, PairNetwork
from lexrel.models.core.registry import Architecture
from lexrel.pairs.table import Pairs

# Table 2 of the paper, indexed by 2 * (siamese is near) + (parasiamese is near).
REGIONS = ("neither", "antonym", "synonym", "both")


class ParasiameseSettings(NeuralSettings):
    branching: Literal["siamese", "standard", "half-twin"] = "half-twin"
    loss: Literal["contrastive", "pair", "triplet"] = "pair"
    symmetric: bool = False
    pretrain: bool = False
    # A word's vectors in several spaces are set end to end.
    spaces: tuple[str, ...] = Field(("words",), min_length=1)
    hidden: tuple[PositiveInt, ...] = (200,)
    activation: Activation = "relu"
    positive_margin: NonNegativeFloat = 2.0
    negative_margin: PositiveFloat = 4.0
    acceptance_margin: float | None = None
    # Appendix A's way to give the acceptance margin: as a multiple of the negative one.
    acceptance_factor: PositiveFloat | None = None
    distance: Literal["squared", "euclidean"] = "squared"
    score: Literal["difference", "parasiamese", "repelled"] = "difference"
    directions: Literal["before-hinge", "after-hinge"] = "before-hinge"
    pulls: Literal["antonyms", "synonyms"] = "antonyms"

    @model_validator(mode="after")
    def _margins_apart(self) -> Self:
        if self.negative_margin <= self.positive_margin:
            raise ValueError("negative_margin must be above positive_margin")
        if None not in (self.acceptance_margin, self.acceptance_factor):
            raise ValueError("give acceptance_margin or acceptance_factor, not both")
        return self


class ParasiameseNetwork(PairNetwork):
    def __init__(self, dimensions: int, settings: ParasiameseSettings) -> None:
        super().__init__()
        self.settings = settings
        width = dimensions * len(settings.spaces)
        sizes = (width, *settings.hidden, width)
        self.base = FeedForward(sizes, settings.activation)
        if settings.branching == "half-twin":
            self.twin = FeedForward(sizes, settings.activation)

    def _distance(self, a: Tensor, b: Tensor) -> Tensor:
        squared = mse_loss(a, b, reduction="none").sum(dim=-1)
        # The floor keeps the root's gradient finite where two words have one vector.
        return squared if self.settings.distance == "squared" else squared.clamp_min(1e-12).sqrt()

    def distances(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The parasiamese distance, one row a direction, and the siamese distance."""
        x, y = batch.left.flatten(1), batch.right.flatten(1)
        if (spaces := len(self.settings.spaces)) > 1:
            # The margins are absolute, so the joined vector keeps the length of one.
            x, y = x / spaces**0.5, y / spaces**0.5
        both = self.base(torch.cat([x, y]))
        of_x, of_y = both.chunk(2)
        siamese = self._distance(of_x, of_y)
        if self.settings.branching == "siamese":
            return siamese[None], siamese
        standard = self.settings.branching == "standard"
        opposite, (x, y) = (self.base, (of_x, of_y)) if standard else (self.twin, (x, y))
        if not self.settings.symmetric:
            return self._distance(of_x, opposite(y))[None], siamese
        parasiamese = self._distance(both, opposite(torch.cat([y, x]))).view(2, -1)
        if self.settings.directions == "before-hinge":
            parasiamese = parasiamese.mean(dim=0, keepdim=True)
        return parasiamese, siamese

    def _repel(self, near: Tensor, far: Tensor) -> Tensor:
        positive, negative = self.settings.positive_margin, self.settings.negative_margin
        if self.settings.loss == "triplet":
            return relu(near - far + negative - positive)
        return relu(near - positive) + relu(negative - far)

    def loss(self, batch: Batch, targets: Tensor) -> Tensor:
        parasiamese, siamese = self.distances(batch)
        if self.settings.loss == "contrastive":
            pulled = targets == (self.settings.pulls == "antonyms")
            pull = relu(parasiamese - self.settings.positive_margin)
            push = relu(self.settings.negative_margin - parasiamese)
            return torch.where(pulled, pull, push).mean()
        antonym = targets == 1
        near, far = parasiamese.where(antonym, siamese), siamese.where(antonym, parasiamese)
        return self._repel(near, far).mean()

    def forward(self, batch: Batch) -> Tensor:
        """Minus the output that is held against the acceptance margin."""
        parasiamese, siamese = self.distances(batch)
        if self.settings.loss == "contrastive":
            return parasiamese.mean(dim=0) * (-1 if self.settings.pulls == "antonyms" else 1)
        if self.settings.score == "repelled":
            return -self._repel(parasiamese, siamese).mean(dim=0)
        if self.settings.score == "parasiamese":
            return -parasiamese.mean(dim=0)
        return siamese - parasiamese.mean(dim=0)


class Parasiamese(NeuralModel[ParasiameseSettings, ParasiameseNetwork]):
    settings_type = ParasiameseSettings

    @property
    def spaces(self) -> tuple[str, ...]:
        return self.settings.spaces

    def idle_settings(self) -> dict[str, str]:
        idle = super().idle_settings()
        if self.settings.loss == "contrastive":
            idle["score"] = "a network without repelling decides by its one distance"
        else:
            idle["pulls"] = "a repelling network pulls both labels together, each by one distance"
        if not self.settings.symmetric:
            idle["directions"] = "only a symmetric network reads a pair in two directions"
        if not self.settings.hidden:
            idle["activation"] = "there is no hidden layer"
        return idle

    def build(self, dimensions: int) -> ParasiameseNetwork:
        return ParasiameseNetwork(dimensions, self.settings)

    @property
    def fixed_threshold(self) -> float | None:
        margin, factor = self.settings.acceptance_margin, self.settings.acceptance_factor
        if factor is not None:
            margin = factor * self.settings.negative_margin
        if margin is None:
            return None
        pushes_antonyms = self.settings.loss == "contrastive" and self.settings.pulls == "synonyms"
        return margin if pushes_antonyms else -margin

    def phases(self) -> list[PairNetwork]:
        if not self.settings.pretrain:
            return [self.network]
        as_siamese = {"branching": "siamese", "loss": "contrastive", "pulls": "synonyms"}
        siamese = ParasiameseNetwork(1, self.settings.model_copy(update=as_siamese))
        siamese.base = self.network.base
        return [siamese, self.network]

    def after_training(
        self, train: Pairs, validation: Pairs, features: Features, seed: int
    ) -> None:
        # The regions need a margin on the distances themselves, whichever score decides.
        parasiamese = self.distances(validation, features)[:, 0]
        fixed = self.fixed_threshold if self.settings.score == "parasiamese" else None
        threshold, _ = best_threshold(-parasiamese, self.task.targets(validation), "f1", fixed)
        self.state["region_margin"] = np.array([-threshold])

    def distances(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Two columns: the parasiamese and the siamese distance."""

        def both(batch: Batch) -> Tensor:
            parasiamese, siamese = self.network.distances(batch)
            return torch.stack([parasiamese.mean(dim=0), siamese], dim=1)

        return self.inputs(pairs, features).apply(both)

    def regions(self, pairs: Pairs, features: Features) -> list[str]:
        near = self.distances(pairs, features) < self.state["region_margin"]
        return [REGIONS[number] for number in near @ np.array([1, 2])]


def _variant(branching: str, loss: str, symmetric: bool, pretrain: bool = False) -> Architecture:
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
