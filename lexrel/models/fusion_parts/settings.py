"""The settings of the fusion family."""

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from lexrel.settings import Settings


class FusionSettings(Settings):
    """The kernel's terms, the features that they compare, and the size of the regression.

    The kernel is a weighted sum of terms. A term's sharpness is the factor in its exponent.
    """

    # This term is high if the two left words are similar and so are the two right words.
    product_weight: NonNegativeFloat = 1.0
    product_sharpness: PositiveFloat = 1.0
    # This term is high if the two pairs' difference vectors are parallel.
    difference_weight: NonNegativeFloat = 1.0
    # This term is linear in each word by itself. Only directed tasks have it.
    single_weight: NonNegativeFloat = 0.1
    # This is an RBF kernel on a few numbers: cosines, spelling features and NLI logits.
    scalar_weight: NonNegativeFloat = 1.0
    scalar_sharpness: PositiveFloat = 0.25
    # This is an RBF kernel on each cross-encoder's hidden state.
    state_weight: NonNegativeFloat = 4.0
    state_sharpness: PositiveFloat = 0.5

    spaces: tuple[str, ...] = Field(("words", "encoder"), min_length=1)
    cross_encoder: bool = True
    # Whether to use features of the words' spelling.
    shape: bool = True
    # Whether to use paths through the training pairs, if the task has two symmetric labels.
    graph: bool = True
    # If set, each vector is reduced to this many principal components, for a smaller model.
    components: PositiveInt | None = None
    # Every pair is compared with at most this many training pairs.
    landmarks: PositiveInt = 4096
    # The ridge penalty, relative to the mean of the kernel's diagonal.
    penalty: PositiveFloat = 0.02
    # The calibration heads are fitted on at most this many training pairs.
    calibration_pairs: PositiveInt = 4096
