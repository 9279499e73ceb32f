"""The section `choice` of pipeline/ready/params.yaml, where each key is explained."""

from pydantic import Field, PositiveFloat, PositiveInt

from lexrel.settings import Settings
from pipeline.ready.settings import RECORDS, load_settings

CHOICE = RECORDS / "choice.json"


class SynonymSettings(Settings):
    """How the synonym layer is fitted."""

    hidden: PositiveInt
    penalty: PositiveFloat
    with_shared_word: PositiveFloat
    without_shared_word: PositiveFloat


class ChoiceSettings(Settings):
    """What is fitted and chosen on the validation sets."""

    encoder: str
    pairs: PositiveInt
    least_gain: float | None
    folds: int = Field(ge=2)
    penalties: tuple[PositiveFloat, ...] = Field(min_length=1)
    synonyms: SynonymSettings
    merge_probabilities: tuple[float, ...]
    precision: dict[str, PositiveFloat]


def choice_settings() -> ChoiceSettings:
    """Read and check the section `choice`."""
    return ChoiceSettings.parse(load_settings().choice, "choice")
