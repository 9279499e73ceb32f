"""Settings of the context spaces, kept apart so that reading them imports nothing heavy."""

from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from lexrel.settings import Settings


class SkipgramSettings(Settings):
    """How fastText trains a bag-of-words space. Each setting is one of its own options."""

    dimensions: PositiveInt = 300
    window: PositiveInt = 5
    negatives: PositiveInt = 15
    epochs: PositiveInt = 2
    learning_rate: PositiveFloat = 0.1
    min_count: PositiveInt = 5
    subsampling: float = Field(1e-5, gt=0, le=1)
    subword_lengths: tuple[PositiveInt, PositiveInt] = (4, 5)
    subword_buckets: PositiveInt = 200_000
    threads: PositiveInt = 1

    @model_validator(mode="after")
    def _large_enough(self) -> Self:
        # fastText 0.9.3 initialises a tenth of its matrix per thread. The rest is zero only if
        # it is so large that the allocator takes fresh pages for it.
        if self.dimensions * self.subword_buckets < 2**24:
            raise ValueError(f"dimensions times subword_buckets must be at least {2**24:,}")
        return self


class CountSettings(Settings):
    """How a space is built from counts of contexts."""

    # The kind of context to count; see `lexrel.contexts.extractors`.
    extractor: Literal["dependency", "domain", "function"]
    dimensions: PositiveInt = 300
    # The number of distinct contexts that are kept before the SVD.
    columns: PositiveInt = 50_000
    # A word needs this many occurrences of those contexts to get a vector.
    min_count: PositiveInt = 3
    # Each dimension is scaled by its singular value raised to this power.
    power: NonNegativeFloat = 1.5
