"""The interface that every model has, and helpers for the arrays that a model stores."""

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

# What a model has learnt, as named arrays. The names are stored in its folder.
State: TypeAlias = dict[str, np.ndarray]
SettingsType = TypeVar("SettingsType", bound=Settings)
# The slopes that are tried for the sigmoid that turns standardised scores into probabilities.
_SLOPES = np.geomspace(0.05, 8.0, 200)


class Model(ABC, Generic[SettingsType]):
    """A classifier of word pairs, which keeps all that it has learnt in `state`.

    A subclass must write `fit` and `probabilities`. All else has a default.
    """

    settings_type: ClassVar[type[Settings]] = Settings
    # False when the result cannot depend on the seed, so that one fit serves every seed.
    seeded: ClassVar[bool] = True
    # False when the model holds out pairs by itself, and so needs no validation pairs.
    needs_validation: ClassVar[bool] = True
    # True when the model can learn a graded task. Its `fit` must then call `fit_targets`.
    takes_ratings: ClassVar[bool] = False
    # False when the model can tell only two labels apart.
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
        """Whether the model takes this kind of task: two labels, many labels or ratings."""
        return cls.takes_ratings if task.graded else task.binary or cls.takes_many_labels

    @classmethod
    def upgrade_settings(cls, stored: Mapping[str, Any]) -> dict[str, Any]:
        """Convert the settings stored by any release of lexrel to their current form."""
        return dict(stored)

    def untrained(self) -> Self:
        """Return a new model with this one's architecture, settings and task."""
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
        """Whether the model reads the outputs of frozen NLI cross-encoders."""
        return False

    @property
    def tuned_models(self) -> tuple[str, ...]:
        """The names of the pretrained transformers that the model loads and fine-tunes."""
        return ()

    @property
    def stacks_seeds(self) -> bool:
        """Whether one call to `fit_seeds` is quicker than a separate `fit` for each seed."""
        return False

    def varies_with_seed(self, train: Pairs) -> bool:
        """Whether two seeds can give different models on these training pairs."""
        return self.seeded

    def idle_settings(self) -> dict[str, str]:
        """Map each setting that has no effect, given the other settings, to the reason why."""
        return {}

    def readout_settings(self) -> set[str]:
        """Return the settings that affect only early stopping or decisions, never a gradient."""
        return set()

    def training_key(self) -> str:
        """Return a key that is equal for models whose training steps are identical.

        `fit_together` can then train all such models for the cost of one.
        """
        ignored = self.readout_settings() | self.idle_settings().keys()
        return self.architecture + self.settings.model_dump_json(exclude=ignored)

    def check(self, train: Pairs, validation: Pairs) -> None:
        """Raise early any error that `fit` would raise and that can be found cheaply."""

    def fit_targets(self, train: Pairs) -> np.ndarray:
        """Return the probabilities that the model should give the training pairs.

        For labels, these are one-hot rows. For ratings, only the order is scored, so a rating's
        quantile serves as the probability of the scale's high end. The mapping between quantiles
        and ratings is kept in `state`, so that `decide` can convert back.
        """
        targets = self.task.targets(train)
        if not self.task.graded:
            return np.eye(len(self.task.labels), dtype=np.float32)[targets]
        high = quantiles(targets)
        # The ends are stretched to 0 and 1, so that no two probabilities get the same rating.
        self.state["scale"] = np.stack([np.r_[0, np.unique(high)[1:-1], 1], np.unique(targets)])
        return np.column_stack([1 - high, high]).astype(np.float32)

    @abstractmethod
    def fit(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        """Learn `state` from the training pairs. Validation pairs choose epochs and thresholds."""

    def fit_together(
        self, seeds: Mapping[Self, int], train: Pairs, validation: Pairs, features: Features
    ) -> None:
        """Fit models that share this one's `training_key`. `seeds` maps each model to its seed.

        A subclass may override this to share work, but the results must be those of `fit`.
        """
        for model, seed in seeds.items():
            model.fit(train, validation, features, seed)

    def fit_seeds(
        self, train: Pairs, validation: Pairs, features: Features, seeds: Sequence[int]
    ) -> list[Self]:
        """Return a fitted model for each seed, with this model's architecture and settings."""
        models = {self.untrained(): seed for seed in seeds}
        self.fit_together(models, train, validation, features)
        return list(models)

    @abstractmethod
    def probabilities(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Return a matrix with a row for each pair and a column for each of the task's labels."""

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """Return the index of each pair's predicted label or, in a graded task, its rating."""
        if self.task.graded:
            return np.interp(probabilities[:, 1], *self.state["scale"])
        return probabilities.argmax(axis=1)

    def summary(self, pairs: Pairs, probabilities: np.ndarray) -> dict[str, float]:
        """Compute the metrics of the probabilities that the model gave these labelled pairs."""
        targets, predictions = self.task.targets(pairs), self.decide(probabilities)
        return summary(targets, predictions, probabilities, self.task.objective)


class ThresholdModel(Model[SettingsType]):
    """A binary classifier that compares one score with a threshold chosen on validation pairs."""

    takes_many_labels = False

    @property
    def fixed_threshold(self) -> float | None:
        """The threshold that the settings give, or None if validation is to choose it."""
        return None

    @abstractmethod
    def learn(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        """Learn all that `scores` needs. The threshold is fitted afterwards."""

    @abstractmethod
    def scores(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Return a score for each pair. A higher score favours the positive label."""

    def tune_threshold(self, scores: np.ndarray, targets: np.ndarray) -> tuple[float, float]:
        """Return the best threshold, or the fixed one, and the objective's value there."""
        return best_threshold(scores, targets, self.task.objective, self.fixed_threshold)

    def fit(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        """Learn the scores, and then calibrate them."""
        self.learn(train, validation, features, seed)
        self.calibrate(validation, features)

    def calibrate(self, validation: Pairs, features: Features) -> None:
        """Choose the threshold, and the sigmoid's slope that gives the lowest log loss."""
        scores, targets = self.scores(validation, features), self.task.targets(validation)
        threshold, _ = self.tune_threshold(scores, targets)
        deviation = float(np.std(scores)) or 1.0
        margins = (scores - threshold) / deviation * (2 * targets - 1)
        slope = min(_SLOPES, key=lambda slope: np.logaddexp(0, -slope * margins).sum())
        self.state |= {"threshold": np.array([threshold]), "slope": np.array([slope / deviation])}

    def probabilities(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Pass the scores through a sigmoid that gives 0.5 at the threshold."""
        logits = (self.scores(pairs, features) - self.state["threshold"]) * self.state["slope"]
        return np.exp(-np.logaddexp(0, np.stack([logits, -logits], axis=1)))


def with_prefix(prefix: str, arrays: State) -> State:
    """Put a prefix before each name, so that these arrays can be one section of a larger state."""
    return {prefix + name: array for name, array in arrays.items()}


def under_prefix(prefix: str, state: State) -> State:
    """Return the section of a state that `with_prefix` made, under its original names."""
    return {name.removeprefix(prefix): state[name] for name in state if name.startswith(prefix)}


def pack_words(words: list[str]) -> np.ndarray:
    """Encode words as an array of bytes, because a model's state can hold only arrays."""
    return np.frombuffer(json.dumps(words).encode(), dtype=np.uint8)


def unpack_words(packed: np.ndarray) -> list[str]:
    """Decode the words that `pack_words` encoded."""
    return json.loads(packed.tobytes())
