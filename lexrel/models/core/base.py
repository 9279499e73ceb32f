"""The interface that every model has."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, Self, TypeAlias, TypeVar

import numpy as np

from lexrel.errors import LexrelError
from lexrel.evaluation.metrics import best_threshold, summary
from lexrel.evaluation.ranking import quantiles
from lexrel.models.core.features import Features
from lexrel.models.core.task import Task
from lexrel.pairs.table import Pairs
from lexrel.settings import Settings

State: TypeAlias = dict[str, np.ndarray]
_SLOPES = np.geomspace(0.05, 8.0, 200)
SettingsType = TypeVar("SettingsType", bound=Settings)


class Model(ABC, Generic[SettingsType]):
    """A classifier of word pairs, which keeps all that it has learnt in `state`."""

    settings_type: ClassVar[type[Settings]] = Settings
    # False when the result cannot depend on the seed, so that one fit serves every seed.
    seeded: ClassVar[bool] = True
    # False when the model holds out pairs by itself, and so needs no validation pairs.
    needs_validation: ClassVar[bool] = True
    # True when the model can learn a graded task. Its `fit` must then call `fit_targets`.
    takes_ratings: ClassVar[bool] = False
    takes_many_labels: ClassVar[bool] = True

    def __init__(self, architecture: str, settings: SettingsType, task: Task) -> None:
        if task.graded and not self.can_learn(task):
            raise LexrelError(
                f"{architecture} learns labels, but these are ratings; "
                "fusion, fusion-lite and cosine learn those"
            )
        if not self.can_learn(task):
            raise LexrelError(
                f"{architecture} tells two labels apart, but there are {len(task.labels)} "
                f"({', '.join(task.labels)}); fusion and fusion-lite take any number, "
                "as do lr-*, svm-* and finetuned"
            )
        self.architecture = architecture
        self.settings = settings
        self.task = task
        self.state: State = {}
        # The CPU time that earlier processes spent on a fit which this process resumed.
        self.resumed_cpu_seconds = 0.0

    @classmethod
    def can_learn(cls, task: Task) -> bool:
        return cls.takes_ratings if task.graded else task.binary or cls.takes_many_labels

    @classmethod
    def upgraded(cls, stored: Mapping[str, Any]) -> dict[str, Any]:
        """Convert the settings stored by any release of lexrel to their current form."""
        return dict(stored)

    def untrained(self) -> Self:
        """A new model with this one's architecture, settings and task."""
        return type(self)(self.architecture, self.settings, self.task)

    @property
    def device(self) -> str:
        """Where the model trains and predicts, apart from any frozen transformer that it reads."""
        return "cpu"

    @property
    def spaces(self) -> tuple[str, ...]:
        """The names of the vector spaces that the model reads."""
        return ("words",)

    @property
    def uses_cross_encoder(self) -> bool:
        return False

    @property
    def tuned_models(self) -> tuple[str, ...]:
        """The names of the pretrained transformers that the model loads and fine-tunes."""
        return ()

    def idle_settings(self) -> dict[str, str]:
        """Map each setting that has no effect, given the other settings, to the reason why."""
        return {}

    def readout_settings(self) -> set[str]:
        """The settings that affect only early stopping or decisions, and no training step."""
        return set()

    def training_key(self) -> str:
        """A key that is equal for models whose training steps are identical.

        `fit_alike` trains such models only once.
        """
        aside = self.readout_settings() | self.idle_settings().keys()
        return self.architecture + self.settings.model_dump_json(exclude=aside)

    def check(self, train: Pairs, validation: Pairs) -> None:
        """Raise early any error that `fit` would raise and that can be found cheaply."""

    def varies_with_seed(self, train: Pairs) -> bool:
        return self.seeded

    def fit_targets(self, train: Pairs) -> np.ndarray:
        """Return the probabilities that the model should give the training pairs.

        A rating's quantile serves as the probability of the scale's high end, since only the order
        is scored. The ratings of the quantiles are kept, so that `decide` can convert back.
        """
        targets = self.task.targets(train)
        if not self.task.graded:
            return np.eye(len(self.task.labels), dtype=np.float32)[targets]
        high = quantiles(targets)
        # The ends are stretched to 0 and 1, so that no two probabilities get the same rating.
        self.state["scale"] = np.stack([np.r_[0, np.unique(high)[1:-1], 1], np.unique(targets)])
        return np.column_stack([1 - high, high]).astype(np.float32)

    @abstractmethod
    def fit(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None: ...

    def fit_alike(
        self, models: Sequence[Self], train: Pairs, validation: Pairs, features: Features, seed: int
    ) -> None:
        """Fit models that share this one's `training_key`, with the same results as `fit`."""
        for model in models:
            model.fit(train, validation, features, seed)

    @property
    def stacks_seeds(self) -> bool:
        """Whether `fit_seeds` is quicker than a fit for each seed."""
        return False

    def fit_seeds(
        self, train: Pairs, validation: Pairs, features: Features, seeds: Sequence[int]
    ) -> list[Self]:
        """Return a fitted model for each seed, with this model's architecture and settings."""
        models = [self.untrained() for _ in seeds]
        for model, seed in zip(models, seeds, strict=True):
            model.fit(train, validation, features, seed)
        return models

    @abstractmethod
    def probabilities(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Return a matrix with a row for each pair and a column for each of the task's labels."""

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """Return the number of each pair's label or, in a graded task, its rating."""
        if self.task.graded:
            return np.interp(probabilities[:, 1], *self.state["scale"])
        return probabilities.argmax(axis=1)

    def summary(self, pairs: Pairs, probabilities: np.ndarray) -> dict[str, float]:
        """Compute the metrics of the probabilities that the model gave these labelled pairs."""
        targets, said = self.task.targets(pairs), self.decide(probabilities)
        return summary(targets, said, probabilities, self.task.objective)


class ThresholdModel(Model[SettingsType]):
    """A binary classifier that compares one score with a threshold chosen on validation pairs."""

    takes_many_labels = False

    @property
    def fixed_threshold(self) -> float | None:
        return None

    @abstractmethod
    def learn(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None: ...

    @abstractmethod
    def scores(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Return a score for each pair. A higher score favours the positive label."""

    def tune_threshold(self, scores: np.ndarray, targets: np.ndarray) -> tuple[float, float]:
        """Return the best threshold, or the fixed one, and the objective's value there."""
        return best_threshold(scores, targets, self.task.objective, self.fixed_threshold)

    def fit(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        self.learn(train, validation, features, seed)
        self.calibrate(validation, features)

    def calibrate(self, validation: Pairs, features: Features) -> None:
        scores, targets = self.scores(validation, features), self.task.targets(validation)
        threshold, _ = self.tune_threshold(scores, targets)
        # Fit the slope of a sigmoid that maps scores to probabilities, with 0.5 at the threshold.
        spread = float(np.std(scores)) or 1.0
        margins = (scores - threshold) / spread * (2 * targets - 1)
        slope = min(_SLOPES, key=lambda slope: np.logaddexp(0, -slope * margins).sum())
        self.state |= {"threshold": np.array([threshold]), "slope": np.array([slope / spread])}

    def probabilities(self, pairs: Pairs, features: Features) -> np.ndarray:
        logits = (self.scores(pairs, features) - self.state["threshold"]) * self.state["slope"]
        return np.exp(-np.logaddexp(0, np.stack([logits, -logits], axis=1)))


def pack_words(words: list[str]) -> np.ndarray:
    """Encode words as an array of bytes, because a model's state can hold only arrays."""
    return np.frombuffer(json.dumps(words).encode(), dtype=np.uint8)


def unpack_words(packed: np.ndarray) -> list[str]:
    return json.loads(packed.tobytes())
