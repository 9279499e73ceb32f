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
    """A network's shape, its loss and margins, and the rule by which it decides."""

    # The second branch is f(y) (siamese), f(f(y)) (standard) or another network g(y) (half-twin).
    branching: Literal["siamese", "standard", "half-twin"] = "half-twin"
    # The contrastive loss uses one distance. The other two are the repelling losses, and use both.
    loss: Literal["contrastive", "pair", "triplet"] = "pair"
    # Whether the parasiamese distance is measured in both word orders.
    symmetric: bool = False
    # Whether the base network is first trained as a siamese network that pulls synonyms together.
    pretrain: bool = False
    # With several spaces, a word's vectors are concatenated.
    spaces: tuple[str, ...] = Field(("words",), min_length=1)
    hidden: tuple[PositiveInt, ...] = (200,)
    activation: Activation = "relu"
    # Training pulls a distance below the positive margin, or pushes it above the negative one.
    positive_margin: NonNegativeFloat = 2.0
    negative_margin: PositiveFloat = 4.0
    # The triplet loss's margin is negative_margin - positive_margin (gap), or negative_margin.
    triplet_margin: Literal["gap", "negative"] = "gap"
    # The threshold for predicting "antonym". By default it is chosen on the validation pairs.
    acceptance_margin: float | None = None
    # The acceptance margin as a multiple of negative_margin, as in the paper's Appendix A.
    acceptance_factor: PositiveFloat | None = None
    distance: Literal["squared", "euclidean"] = "squared"
    score: Rule = "difference"
    # Whether a symmetric network averages its two directions' distances, or their losses.
    directions: Literal["before-hinge", "after-hinge"] = "before-hinge"
    # The label whose pairs the contrastive loss pulls together.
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
        if self.triplet_margin == "negative":
            return self.negative_margin
        return self.negative_margin - self.positive_margin

    @property
    def repels(self) -> bool:
        """Whether the loss is a repelling one, which sets the two distances against each other."""
        return self.loss != "contrastive"
