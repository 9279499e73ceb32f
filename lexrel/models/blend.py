"""An ensemble that adds its members' log-probabilities, with weights fitted on validation pairs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import Field, PositiveInt

from lexrel.encoders.device import Device
from lexrel.models.core.base import Model, State, under_prefix, with_prefix
from lexrel.models.core.calibrated import CalibratedModel
from lexrel.models.core.features import Features
from lexrel.models.core.registry import Architecture, architectures, create
from lexrel.models.core.task import Task
from lexrel.pairs.table import Pairs
from lexrel.settings import Settings

# The default fusion member reads the base-sized cross-encoder. The fine-tuned member starts from
# the large one, because a blend gains most from members that make different mistakes.
LARGE_NLI_MODEL = "cross-encoder/nli-deberta-v3-large@bab4bc7178836f731dcfd18c06ca9def0a137712"
# Probabilities are raised to at least this, so that no member can rule a label out by itself.
MIN_PROBABILITY = 1e-6


def log_probabilities(probabilities: Sequence[np.ndarray]) -> np.ndarray:
    """Stack the members' probabilities as logits, with the shape (members, pairs, labels)."""
    return np.log(np.maximum(probabilities, MIN_PROBABILITY))


class BlendSettings(Settings):
    """A blend's members, and the settings that it passes on to them."""

    # Each member's settings, by its name. The name is also the member's architecture, unless the
    # settings have an `architecture` key.
    members: dict[str, dict[str, Any]] = Field(
        {"fusion": {}, "finetuned": {"model": LARGE_NLI_MODEL}}, min_length=1
    )
    # If one of these is set, it is passed to every member that has a setting of that name.
    spaces: tuple[str, ...] | None = None
    model: str | None = None
    max_epochs: PositiveInt | None = None
    device: Device = "auto"


class Blend(CalibratedModel[BlendSettings]):
    """An ensemble of models of any other families, which are trained one after another."""

    settings_type = BlendSettings

    def __init__(self, architecture: str, settings: BlendSettings, task: Task) -> None:
        super().__init__(architecture, settings, task)
        self.members = {name: self._create_member(name) for name in settings.members}
        # Store every setting of each member, so that a saved blend does not change when a member's
        # defaults do.
        resolved = {
            name: {"architecture": member.architecture} | member.settings.model_dump(mode="json")
            for name, member in self.members.items()
        }
        self.settings = settings.model_copy(update={"members": resolved})

    def _create_member(self, name: str) -> Model:
        """Create an untrained member. Settings that were given to the blend override its own."""
        own = dict(self.settings.members[name])
        architecture = str(own.pop("architecture", name))
        # An unknown architecture is left for `create` to report.
        found = architectures().get(architecture)
        known = set(found.model.settings_type.model_fields) - {"members"} if found else set()
        shared = self.settings.model_dump(include=known, exclude_none=True, exclude_unset=True)
        return create(architecture, self.task, own | shared, where=f"members.{name}")

    @property
    def spaces(self) -> tuple[str, ...]:
        """Every space that a member reads, each listed once."""
        return tuple({space: None for m in self.members.values() for space in m.spaces})

    @property
    def uses_cross_encoder(self) -> bool:
        """Whether any member reads a cross-encoder."""
        return any(member.uses_cross_encoder for member in self.members.values())

    @property
    def tuned_models(self) -> tuple[str, ...]:
        """The transformers that the members fine-tune."""
        return tuple(name for member in self.members.values() for name in member.tuned_models)

    def check(self, train: Pairs, validation: Pairs) -> None:
        """Check every member, so that none trains if a later one would fail."""
        for member in self.members.values():
            member.check(train, validation)

    def learn(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        """Fit each member on the same pairs and with the same seed."""
        for member in self.members.values():
            member.fit(train, validation, features, seed)
        self.store_members([member.state for member in self.members.values()])

    def store_members(self, states: Sequence[State]) -> None:
        """Store the trained members' states in this model's, prefixed with each member's index."""
        self.state = {}
        for number, state in enumerate(states):
            self.state |= with_prefix(f"{number}/", state)

    def opinions(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Give each member its stored state, and return the members' log-probabilities."""
        probabilities = []
        for number, member in enumerate(self.members.values()):
            member.state = under_prefix(f"{number}/", self.state)
            probabilities.append(member.probabilities(pairs, features))
        return log_probabilities(probabilities)


ARCHITECTURES = {"best": Architecture(Blend)}
