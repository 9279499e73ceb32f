"""A cross-encoder's settings, kept apart so that reading them does not import torch."""

from pydantic import Field, PositiveInt

from lexrel.settings import Settings


class CrossEncoderSettings(Settings):
    """A frozen NLI cross-encoder, and how features of a word pair are taken from it."""

    # A name on huggingface.co, perhaps with @revision, or a folder.
    model: str
    # The layer whose mean token state is used as features.
    layer: PositiveInt
    # The text in which each word is shown to the model, with {} in place of the word.
    template: str = Field("{}", pattern=r"\{\}")
