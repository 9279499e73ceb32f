"""The settings of the finetuned family."""

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from lexrel.encoders.device import Device
from lexrel.settings import Settings


class FinetunedSettings(Settings):
    """The transformer to fine-tune, which of its layers to adapt, and how long to train."""

    # A name on huggingface.co, perhaps with @revision, or a folder.
    model: str = "cross-encoder/nli-deberta-v3-base@6c749ce3425cd33b46d187e45b92bbf96ee12ec7"
    # The text in which each word is shown to the model, with {} in place of the word.
    template: str = Field("{}", pattern=r"\{\}")
    # How many of the lowest layers are frozen. The default is a third of the layers, or all but
    # twelve if that is more.
    frozen_layers: PositiveInt | None = None
    # How many of the highest layers are removed, because they are specialised to the model's
    # original task, such as NLI. The default is a sixth of the layers.
    dropped_layers: NonNegativeInt | None = None
    # The rank of the LoRA adapters.
    rank: PositiveInt = Field(16, le=1024)
    learning_rate: PositiveFloat = 0.001
    batch_size: PositiveInt = 32
    max_epochs: PositiveInt = 4
    patience: PositiveInt = 2
    device: Device = "auto"
