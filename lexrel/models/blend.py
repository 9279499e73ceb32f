"""Several models, each with as much say as validation gives it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import Field, PositiveInt

from lexrel.encoders.device import Device
from lexrel.models.core.base import Model, State
from lexrel.models.core.calibrated import CalibratedModel
from lexrel.models.core.features import Features
from lexrel.models.core.registry import Architecture, architectures, create
from lexrel.models.core.task import Task
from lexrel.pairs.table import Pairs
from lexrel.settings import Settings

# Fusion reads the base model. Another encoder makes other mistakes, which is what a blend needs.
LARGE = "cross-encoder/nli-deberta-v3-large@bab4bc7178836f731dcfd18c06ca9def0a137712"
# No member is taken to be surer than this that a label is wrong.
MIN_PROBABILITY = 1e-6


def as_opinions(probabilities: Sequence[np.ndarray]) -> np.ndarray:
    return np.log(np.maximum(probabilities, MIN_PROBABILITY))


class BlendSettings(Settings):
    # Each one's settings by its name, which is its architecture unless they give one.
    members: dict[str, dict[str, Any]] = Field(
        {"fusion": {}, "finetuned": {"model": LARGE}}, min_length=1
    )
    # Where these are set, they go to each member that has such a setting.
    spaces: tuple[str, ...] | None = None
    model: str | None = None
    max_epochs: PositiveInt | None = None
    device: Device = "auto"


class Blend(CalibratedModel[BlendSettings]):
    settings_type = BlendSettings

    def __init__(self, architecture: str, settings: BlendSettings, task: Task) -> None:
        super().__init__(architecture, settings, task)
        self.members = {name: self._member(name) for name in settings.members}
        # In full, so that a saved blend does not change when a member's defaults do.
        resolved = {
            name: {"architecture": member.architecture} | member.settings.model_dump(mode="json")
            for name, member in self.members.items()
        }
        self.settings = settings.model_copy(update={"members": resolved})

    def _member(self, name: str) -> Model:
        own = dict(self.settings.members[name])
        architecture = str(own.pop("architecture", name))
        found = architectures().get(architecture)
        known = set(found.model.settings_type.model_fields) - {"members"} if found else set()
        shared = self.settings.model_dump(include=known, exclude_none=True, exclude_unset=True)
        return create(architecture, self.task, own | shared, where=f"members.{name}")

    @property
    def spaces(self) -> tuple[str, ...]:
        return tuple({space: None for m in self.members.values() for space in m.spaces})

    @property
    def uses_cross_encoder(self) -> bool:
        return any(member.uses_cross_encoder for member in self.members.values())

    @property
    def tuned_models(self) -> tuple[str, ...]:
        return tuple(name for member in self.members.values() for name in member.tuned_models)

    def check(self, train: Pairs, validation: Pairs) -> None:
        for member in self.members.values():
            member.check(train, validation)

    def learn(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        for member in self.members.values():
            member.fit(train, validation, features, seed)
        self.adopt([member.state for member in self.members.values()])

    def adopt(self, states: Sequence[State]) -> None:
        """Take over what each member has learnt."""
        self.state = {f"{n}/{k}": v for n, state in enumerate(states) for k, v in state.items()}

    def opinions(self, pairs: Pairs, features: Features) -> np.ndarray:
        found = []
        for number, member in enumerate(self.members.values()):
            member.state = {
                name.partition("/")[2]: array
                for name, array in self.state.items()
                if name.startswith(f"{number}/")
            }
            found.append(member.probabilities(pairs, features))
        return as_opinions(found)


ARCHITECTURES = {"best": Architecture(Blend)}
