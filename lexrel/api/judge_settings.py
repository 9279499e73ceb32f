"""What a model folder records for the commands that are built on the model's answers."""

import json
from pathlib import Path
from typing import Self

from pydantic import Field

from lexrel.files import write_json
from lexrel.models.core.storage import DESCRIPTION, open_description
from lexrel.settings import Settings

_KEY = "judge"


class Nearness(Settings):
    """The cosine, and the margin over other neighbours, from which a pair is merged or reviewed."""

    merge_cosine: float
    merge_margin: float
    review_cosine: float
    review_margin: float


class JudgeSettings(Settings):
    # Whether the rules about English apply. If it is not recorded, the training pairs tell.
    english: bool | None = None
    # The probability from which `synonyms` merges two terms, unless it is told another.
    merge_probability: float = Field(default=0.9, gt=0, le=1)
    # Without these limits, `synonyms` may merge a term with any of its neighbours.
    nearness: Nearness | None = None

    @classmethod
    def of(cls, folder: Path) -> Self:
        with open_description(folder) as description:
            return cls.parse(description.get(_KEY, {}), _KEY)

    def add_to(self, folder: Path) -> None:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        recorded = self.model_dump(mode="json", exclude_defaults=True)
        write_json(folder / DESCRIPTION, description | {_KEY: recorded})
