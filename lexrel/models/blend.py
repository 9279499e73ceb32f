"""An ensemble that adds its members' log-probabilities, with weights fitted on validation pairs."""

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

# Fusion reads the base-sized cross-encoder. The fine-tuned member takes the large one, because a
# blend gains most from members that make different mistakes.
LARGE = "cross-encoder/nli-deberta-v3-large@bab4bc7178836f731dcfd18c06ca9def0a137712"
# Probabilities are raised to at least this, so that no member can rule a label out by itself.
MIN_PROBABILITY = 1e-6


def log_probabilities(probabilities: Sequence[np.ndarray]) -> np.ndarray:
    return np.log(np.maximum(probabilities, MIN_PROBABILITY))


class BlendSettings(Settings):
    # Each member's settings, by its name. The name is also the member's architecture, unless the
    # settings have an `architecture` key.
    members: dict[str, dict[str, Any]] = Field(
        {"fusion": {}, "finetuned": {"model": LARGE}}, min_length=1
    )
    # If one of these is set, it is passed to every member that has a setting of that name.
    spaces: tuple[str, ...] | None = None
    model: str | None = None
    max_epochs: PositiveInt | None = None
    device: Device = "auto"


class Blend(CalibratedModel[BlendSettings]):
    settings_type = BlendSettings

    def __init__(self, architecture: str, settings: BlendSettings, task: Task) -> None:
        super().__init__(architecture, settings, task)
        self.members = {name: self._member(name) for name in settings.members}
        # Store every setting of each member, so that a saved blend does not change when a member's
        # defaults do.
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
        self.store_members([member.state for member in self.members.values()])

    def store_members(self, states: Sequence[State]) -> None:
        """Store the trained members' states in this model's, prefixed with each member's index."""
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
        return log_probabilities(found)


ARCHITECTURES = {"best": Architecture(Blend)}
