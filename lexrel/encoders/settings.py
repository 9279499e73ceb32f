"""A cross-encoder's settings, kept apart so that reading them does not import torch."""

from pydantic import Field, PositiveInt

from lexrel.settings import Settings


class CrossEncoderSettings(Settings):
    model: str
    layer: PositiveInt
    template: str = Field("{}", pattern=r"\{\}")
