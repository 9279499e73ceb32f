"""The settings of the siamese, parasiamese and repelling networks."""

from typing import Literal, Self, TypeAlias

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from lexrel.models.core.layers import Activation
from lexrel.models.core.neural import NeuralSettings

# The rule by which a repelling network predicts "antonym". The value that must be under the
# acceptance margin is the pair's loss as antonyms (repelled), the parasiamese distance
# (parasiamese), or that distance minus the siamese one (difference). With regions, as in the
# paper's Table 2, the parasiamese distance must be under the margin and the siamese one over it.
Rule: TypeAlias = Literal["repelled", "parasiamese", "difference", "regions"]


class ParasiameseSettings(NeuralSettings):
    branching: Literal["siamese", "standard", "half-twin"] = "half-twin"
    loss: Literal["contrastive", "pair", "triplet"] = "pair"
    symmetric: bool = False
    pretrain: bool = False
    # With several spaces, a word's vectors are concatenated.
    spaces: tuple[str, ...] = Field(("words",), min_length=1)
    hidden: tuple[PositiveInt, ...] = (200,)
    activation: Activation = "relu"
    positive_margin: NonNegativeFloat = 2.0
    negative_margin: PositiveFloat = 4.0
    # The triplet loss's margin is negative_margin - positive_margin (gap), or negative_margin.
    triplet_margin: Literal["gap", "negative"] = "gap"
    acceptance_margin: float | None = None
    # The acceptance margin as a multiple of negative_margin, as in the paper's Appendix A.
    acceptance_factor: PositiveFloat | None = None
    distance: Literal["squared", "euclidean"] = "squared"
    score: Rule = "difference"
    directions: Literal["before-hinge", "after-hinge"] = "before-hinge"
    pulls: Literal["antonyms", "synonyms"] = "antonyms"

    @model_validator(mode="after")
    def _margins_fit(self) -> Self:
        if self.negative_margin <= self.positive_margin:
            raise ValueError("negative_margin must be above positive_margin")
        if None not in (self.acceptance_margin, self.acceptance_factor):
            raise ValueError("give acceptance_margin or acceptance_factor, not both")
        if self.score == "regions" and self.given_margin is None:
            raise ValueError("score: regions needs acceptance_margin or acceptance_factor")
        return self

    @property
    def given_margin(self) -> float | None:
        """The acceptance margin from either setting, or None if validation is to choose it."""
        if self.acceptance_factor is None:
            return self.acceptance_margin
        return self.acceptance_factor * self.negative_margin

    @property
    def separation(self) -> float:
        """The triplet loss's margin, by which the far distance should exceed the near one."""
        return self.negative_margin - self.positive_margin * (self.triplet_margin == "gap")
