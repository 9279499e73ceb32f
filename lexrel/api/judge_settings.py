"""What a model folder records for the commands that are built on the model's answers."""

import json
from pathlib import Path
from typing import Self

from pydantic import Field

from lexrel.files import write_json
from lexrel.models.core.storage import DESCRIPTION, open_description
from lexrel.settings import Settings

_KEY = "judge"


class CosineLimits(Settings):
    """How near two terms must be for `synonyms` to merge them, or to list them in its review.

    A pair's margin is how far its cosine exceeds those of the terms' other neighbours.
    """

    merge_cosine: float
    merge_margin: float
    review_cosine: float
    review_margin: float


class JudgeSettings(Settings):
    """The entry "judge" of a folder's model.json."""

    # Whether the rules about English apply. If it is None, the training pairs' words decide.
    english: bool | None = None
    # The probability from which `synonyms` merges two terms, unless it is told another.
    merge_probability: float = Field(default=0.9, gt=0, le=1)
    # Without these limits, `synonyms` may merge a term with any of its neighbours.
    nearness: CosineLimits | None = None

    @classmethod
    def of(cls, folder: Path) -> Self:
        """Read the settings from a model folder. One that records none gets the defaults."""
        with open_description(folder) as description:
            return cls.parse(description.get(_KEY, {}), _KEY)

    def add_to(self, folder: Path) -> None:
        """Write the settings into a saved model's description."""
        description = json.loads((folder / DESCRIPTION).read_bytes())
        recorded = self.model_dump(mode="json", exclude_defaults=True)
        write_json(folder / DESCRIPTION, description | {_KEY: recorded})
