"""Logistic regression and support-vector machines on a pair's concatenation or difference.

With more than two labels, each label gets a classifier that tells it from all the others.
"""

from collections.abc import Iterator
from itertools import chain, product
from typing import Any, Literal

import numpy as np
from pydantic import Field, PositiveFloat
from scipy.special import logit
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, LinearSVC

from lexrel.errors import LexrelError
from lexrel.models.core.base import State, ThresholdModel
from lexrel.models.core.calibrated import expected_gains, pooled, pooling_weights
from lexrel.models.core.features import Features
from lexrel.models.core.registry import Architecture
from lexrel.pairs.table import Pairs, vocabulary
from lexrel.settings import Settings
from lexrel.vectors.table import Matrix, unit_length

# The RBF SVM holds the kernel matrix of all training pairs, which grows quadratically.
MAX_SVM_PAIRS = 15_000
# These models see only one word of a pair, so their score measures lexical memorisation (Levy et
# al. 2015).
_ONE_WORD_PROBES = (("lr", "left"), ("lr", "right"))


class ClassicSettings(Settings):
    classifier: Literal["lr", "svm"] = "lr"
    composition: Literal["concat", "diff", "left", "right"] = "concat"
    costs: tuple[PositiveFloat, ...] = Field((0.1, 1.0, 10.0), min_length=1)
    gammas: tuple[PositiveFloat, ...] = Field((0.25, 1.0), min_length=1)
    penalties: tuple[Literal["l2", "l1"], ...] = Field(("l2", "l1"), min_length=1)
    kernels: tuple[Literal["linear", "rbf"], ...] = Field(("linear", "rbf"), min_length=1)
    # Whether to give the pairs that a classifier should accept the same total weight as the rest.
    balanced: bool = False
    # The threshold on the sigmoid of the decision value. None takes the best on validation.
    threshold: float | None = Field(None, gt=0, lt=1)


def _joined(fitted: list[Any], weights: np.ndarray) -> State:
    """The state of some classifiers, whose `weights` have a column each. One alone has a vector."""
    bias = np.concatenate([each.intercept_ for each in fitted])
    return {"weights": weights if len(fitted) > 1 else weights[:, 0], "bias": bias}


def _linear(unfitted: LogisticRegression | LinearSVC, inputs: Matrix, sides: np.ndarray) -> State:
    fitted = [clone(unfitted).fit(inputs, side) for side in sides]
    return _joined(fitted, np.column_stack([each.coef_[0] for each in fitted]))


def _radial(unfitted: SVC, inputs: Matrix, kernel: np.ndarray, sides: np.ndarray) -> State:
    fitted = [clone(unfitted).fit(kernel, side) for side in sides]
    weights = np.zeros((len(inputs), len(fitted)))
    for column, machine in enumerate(fitted):
        weights[machine.support_, column] = machine.dual_coef_[0]
    support = list(dict.fromkeys(chain(*(machine.support_ for machine in fitted))))
    return {"support": inputs[support], **_joined(fitted, weights[support])}


class Classic(ThresholdModel[ClassicSettings]):
    settings_type = ClassicSettings
    seeded = False
    takes_many_labels = True

    @property
    def fixed_threshold(self) -> float | None:
        return None if self.settings.threshold is None else float(logit(self.settings.threshold))

    def idle_settings(self) -> dict[str, str]:
        idle = {} if self.task.binary else {"threshold": "there are more than two labels"}
        if self.settings.classifier == "lr":
            return idle | dict.fromkeys(("kernels", "gammas"), "logistic regression has no kernel")
        idle["penalties"] = "only logistic regression has a choice of penalty"
        if "rbf" not in self.settings.kernels:
            idle["gammas"] = "only the rbf kernel has a gamma"
        return idle

    @property
    def _shared(self) -> dict[str, Any]:
        return {"tol": 1e-3, "class_weight": "balanced" if self.settings.balanced else None}

    def _compose(self, pairs: Pairs, features: Features) -> Matrix:
        x, y = (
            unit_length(features.vectors("words", pairs[side].to_list()) - self.state["centre"])
            for side in ("left", "right")
        )
        composed = {"concat": np.hstack([x, y]), "diff": y - x, "left": x, "right": y}
        return composed[self.settings.composition]

    def _regressions(self, inputs: Matrix, sides: np.ndarray) -> Iterator[State]:
        for penalty, cost in product(self.settings.penalties, self.settings.costs):
            l1_ratio = float(penalty == "l1")
            regression = LogisticRegression(
                C=cost, l1_ratio=l1_ratio, solver="liblinear", random_state=0, **self._shared
            )
            yield _linear(regression, inputs, sides)

    def _machines(self, inputs: Matrix, sides: np.ndarray) -> Iterator[State]:
        if len(inputs) > MAX_SVM_PAIRS:
            raise LexrelError(
                f"{self.architecture} takes at most {MAX_SVM_PAIRS:,} training pairs, and got "
                f"{len(inputs):,}; use fusion-lite or an lr model"
            )
        for cost in self.settings.costs * ("linear" in self.settings.kernels):
            yield _linear(LinearSVC(C=cost, dual=False, **self._shared), inputs, sides)
        for gamma in self.settings.gammas * ("rbf" in self.settings.kernels):
            kernel = rbf_kernel(inputs, gamma=gamma).astype(np.float64)
            for cost in self.settings.costs:
                machine = SVC(C=cost, kernel="precomputed", **self._shared)
                yield _radial(machine, inputs, kernel, sides) | {"gamma": np.array([gamma])}

    def learn(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        centre = {"centre": features.vectors("words", vocabulary(train)).mean(axis=0)}

        def validated(candidate: State) -> float:
            self.state = centre | candidate
            self.calibrate(validation, features)
            probabilities = self.probabilities(validation, features)
            return self.summary(validation, probabilities)[self.task.metric]

        self.state = centre
        # Each row says which pairs one classifier is to accept. Two labels need only one row.
        sides = self.fit_targets(train).T[self.task.binary :].astype(int)
        candidates = self._regressions if self.settings.classifier == "lr" else self._machines
        self.state = centre | max(candidates(self._compose(train, features), sides), key=validated)

    def scores(self, pairs: Pairs, features: Features) -> np.ndarray:
        inputs, state = self._compose(pairs, features), self.state
        if "support" in state:
            inputs = rbf_kernel(inputs, state["support"], gamma=state["gamma"].item())
        return inputs @ state["weights"] + state["bias"]

    def calibrate(self, validation: Pairs, features: Features) -> None:
        if self.task.binary:
            super().calibrate(validation, features)
            return
        opinions = self.scores(validation, features)[None]
        self.state["pooling"] = weights = pooling_weights(opinions, self.task.targets(validation))
        self.state["gains"] = expected_gains(pooled(weights, opinions), self.task)

    def probabilities(self, pairs: Pairs, features: Features) -> np.ndarray:
        if self.task.binary:
            return super().probabilities(pairs, features)
        return pooled(self.state["pooling"], self.scores(pairs, features)[None])

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        gains = probabilities if self.task.binary else probabilities @ self.state["gains"]
        return gains.argmax(axis=1)


ARCHITECTURES = {
    f"{kind}-{composition}": Architecture(Classic, {"classifier": kind, "composition": composition})
    for kind, composition in (*product(("lr", "svm"), ("concat", "diff")), *_ONE_WORD_PROBES)
}
