"""What can be set on a siamese, parasiamese or repelling network."""

from typing import Literal, Self, TypeAlias

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from lexrel.models.core.layers import Activation
from lexrel.models.core.neural import NeuralSettings

# How a repelling network says "antonym": its repelled output is under the acceptance margin; its
# parasiamese distance is; that distance less the siamese one is; or, as in the paper's Table 2, the
# parasiamese distance is under the margin and the siamese one over it.
Rule: TypeAlias = Literal["repelled", "parasiamese", "difference", "regions"]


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
    # The triplet loss's margin is the gap between the two above, or the negative one itself.
    triplet_margin: Literal["gap", "negative"] = "gap"
    acceptance_margin: float | None = None
    # Appendix A's way to give the acceptance margin: as a multiple of the negative one.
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
        """The acceptance margin, in whichever form it is given. None leaves it to validation."""
        if self.acceptance_factor is None:
            return self.acceptance_margin
        return self.acceptance_factor * self.negative_margin

    @property
    def separation(self) -> float:
        """How much further the triplet loss wants one distance to be than the other."""
        return self.negative_margin - self.positive_margin * (self.triplet_margin == "gap")
