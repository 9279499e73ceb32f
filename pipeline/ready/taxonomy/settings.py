"""The settings of the stage `ready-taxonomy`."""

from pathlib import Path

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from lexrel.settings import Settings
from lexrel.uses.taxonomy.model.weights import JudgeKind
from pipeline.params import read_yaml
from pipeline.ready.settings import RECORDS

PARAMS = Path("pipeline/ready/taxonomy/params.yaml")
TAXONOMY_CHOICE = RECORDS / "taxonomy-choice.json"
# The two ways to load the ready model: with its lexicon, and without.
USES_LEXICON: dict[JudgeKind, bool] = {"lexicon": True, "network": False}


class TaxonomySettings(Settings):
    """The keys of this folder's params.yaml, which explains them."""

    seed: NonNegativeInt
    wordnet_terms: PositiveInt
    shopify_terms: PositiveInt
    wordnet_roots: tuple[str, ...]
    shares: dict[str, PositiveFloat]
    short_lists: NonNegativeInt
    folds: int = Field(ge=2)
    hidden: NonNegativeInt
    epochs: PositiveInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    weight_decay: NonNegativeFloat
    min_probabilities: tuple[float, ...] = Field(min_length=1)
    tolerance: NonNegativeFloat


def taxonomy_settings() -> TaxonomySettings:
    """Read and check this folder's params.yaml."""
    return TaxonomySettings.parse(read_yaml(PARAMS.read_text(encoding="utf-8")), str(PARAMS))
