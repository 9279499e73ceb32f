"""Settings of the context spaces, kept apart so that reading them imports nothing heavy."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from lexrel.settings import Settings


class SkipgramSettings(Settings):
    dimensions: PositiveInt = 300
    window: PositiveInt = 5
    negatives: PositiveInt = 15
    epochs: PositiveInt = 3
    learning_rate: PositiveFloat = 0.075
    min_count: PositiveInt = 5
    subsampling: float = Field(5e-5, gt=0, le=1)
    subword_lengths: tuple[PositiveInt, PositiveInt] = (4, 5)
    subword_buckets: PositiveInt = 200_000
    threads: PositiveInt = 1


class CountSettings(Settings):
    extractor: Literal["dependency", "domain", "function"]
    dimensions: PositiveInt = 300
    columns: PositiveInt = 50_000
    min_count: PositiveInt = 3
    power: NonNegativeFloat = 0.6
