"""Logistic regression and support-vector machines on a pair's concatenation or difference."""

from collections.abc import Iterator
from itertools import product
from typing import Any, Literal

import numpy as np
from pydantic import Field, PositiveFloat
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, LinearSVC

from lexrel.errors import LexrelError
from lexrel.models.core.base import State, ThresholdModel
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
    # Whether to weight the training pairs so that both labels have the same total weight.
    balanced: bool = False
    # The threshold on the sigmoid of the decision value. None takes the best on validation.
    threshold: float | None = Field(None, gt=0, lt=1)


def _linear(fitted: LogisticRegression | LinearSVC) -> State:
    return {"weights": fitted.coef_[0], "bias": fitted.intercept_}


def _decision(state: State, inputs: Matrix) -> np.ndarray:
    if "support" in state:
        inputs = rbf_kernel(inputs, state["support"], gamma=state["gamma"].item())
    return inputs @ state["weights"] + state["bias"]


class Classic(ThresholdModel[ClassicSettings]):
    settings_type = ClassicSettings
    seeded = False

    @property
    def fixed_threshold(self) -> float | None:
        return None if self.settings.threshold is None else float(logit(self.settings.threshold))

    def idle_settings(self) -> dict[str, str]:
        if self.settings.classifier == "lr":
            return dict.fromkeys(("kernels", "gammas"), "logistic regression has no kernel")
        idle = {"penalties": "only logistic regression has a choice of penalty"}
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

    def _regressions(self, inputs: Matrix, targets: np.ndarray) -> Iterator[State]:
        for penalty, cost in product(self.settings.penalties, self.settings.costs):
            l1_ratio = float(penalty == "l1")
            regression = LogisticRegression(
                C=cost, l1_ratio=l1_ratio, solver="liblinear", random_state=0, **self._shared
            )
            yield _linear(regression.fit(inputs, targets))

    def _machines(self, inputs: Matrix, targets: np.ndarray) -> Iterator[State]:
        if len(inputs) > MAX_SVM_PAIRS:
            raise LexrelError(
                f"{self.architecture} takes at most {MAX_SVM_PAIRS:,} training pairs, and got "
                f"{len(inputs):,}; use fusion-lite or an lr model"
            )
        for cost in self.settings.costs * ("linear" in self.settings.kernels):
            yield _linear(LinearSVC(C=cost, dual=False, **self._shared).fit(inputs, targets))
        for gamma in self.settings.gammas * ("rbf" in self.settings.kernels):
            kernel = rbf_kernel(inputs, gamma=gamma).astype(np.float64)
            for cost in self.settings.costs:
                machine = SVC(C=cost, kernel="precomputed", **self._shared).fit(kernel, targets)
                yield {
                    "support": inputs[machine.support_],
                    "gamma": np.array([gamma]),
                    "weights": machine.dual_coef_[0],
                    "bias": machine.intercept_,
                }

    def learn(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        self.state = {"centre": features.vectors("words", vocabulary(train)).mean(axis=0)}
        candidates = self._regressions if self.settings.classifier == "lr" else self._machines
        held_out, expected = self._compose(validation, features), self.task.targets(validation)
        self.state |= max(
            candidates(self._compose(train, features), self.task.targets(train)),
            key=lambda state: self.tune_threshold(_decision(state, held_out), expected)[1],
        )

    def scores(self, pairs: Pairs, features: Features) -> np.ndarray:
        return _decision(self.state, self._compose(pairs, features))


ARCHITECTURES = {
    f"{kind}-{composition}": Architecture(Classic, {"classifier": kind, "composition": composition})
    for kind, composition in (*product(("lr", "svm"), ("concat", "diff")), *_ONE_WORD_PROBES)
}
