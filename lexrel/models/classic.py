"""Logistic regression and support-vector machines on a pair's concatenation or difference.

With more than two labels, each label gets a classifier that tells it from all the others.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, product
from typing import Any, Literal

import numpy as np
from pydantic import Field, PositiveFloat
from scipy.special import logit
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, LinearSVC

from lexrel.errors import LexrelError
from lexrel.models.core.base import State, ThresholdModel
from lexrel.models.core.calibrated import fit_calibration, pool_logits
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
    """The kind of classifier, how a pair's two vectors are combined, and the grid to try."""

    classifier: Literal["lr", "svm"] = "lr"
    composition: Literal["concat", "diff", "left", "right"] = "concat"
    # Every combination of the next four settings is fitted, and the best on validation is kept.
    costs: tuple[PositiveFloat, ...] = Field((0.1, 1.0, 10.0), min_length=1)
    gammas: tuple[PositiveFloat, ...] = Field((0.25, 1.0), min_length=1)
    penalties: tuple[Literal["l2", "l1"], ...] = Field(("l2", "l1"), min_length=1)
    kernels: tuple[Literal["linear", "rbf"], ...] = Field(("linear", "rbf"), min_length=1)
    # Whether to give the pairs that a classifier should accept the same total weight as the rest.
    balanced: bool = False
    # The threshold on the sigmoid of the decision value. None takes the best on validation.
    threshold: float | None = Field(None, gt=0, lt=1)


def _to_state(fitted: list[Any], weights: np.ndarray) -> State:
    """Store one-against-rest classifiers, given a column of `weights` for each.

    A single classifier's weights are stored as a vector, so that it gives one score a pair.
    """
    bias = np.concatenate([each.intercept_ for each in fitted])
    return {"weights": weights if len(fitted) > 1 else weights[:, 0], "bias": bias}


def _fit_linear(estimator: BaseEstimator, inputs: Matrix, targets: np.ndarray) -> State:
    """Fit a copy of the estimator to each row of `targets`, and return their weights."""
    fitted = [clone(estimator).fit(inputs, row) for row in targets]
    return _to_state(fitted, np.column_stack([each.coef_[0] for each in fitted]))


def _fit_rbf(estimator: SVC, inputs: Matrix, kernel: np.ndarray, targets: np.ndarray) -> State:
    """Fit an SVM to each row of `targets`, and return their support vectors and dual weights."""
    fitted = [clone(estimator).fit(kernel, row) for row in targets]
    weights = np.zeros((len(inputs), len(fitted)))
    for column, svm in enumerate(fitted):
        weights[svm.support_, column] = svm.dual_coef_[0]
    support = list(dict.fromkeys(chain(*(svm.support_ for svm in fitted))))
    return {"support": inputs[support], **_to_state(fitted, weights[support])}


class Classic(ThresholdModel[ClassicSettings]):
    """A scikit-learn classifier, stored as plain arrays.

    With two labels it is a `ThresholdModel`. With more, it is calibrated and decides as a
    `CalibratedModel` does.
    """

    settings_type = ClassicSettings
    seeded = False
    takes_many_labels = True

    @property
    def fixed_threshold(self) -> float | None:
        """The logit of the `threshold` setting, which is on the scale of the decision values."""
        return None if self.settings.threshold is None else float(logit(self.settings.threshold))

    def idle_settings(self) -> dict[str, str]:
        """List the settings that belong to another classifier, kernel or number of labels."""
        idle = {} if self.task.binary else {"threshold": "there are more than two labels"}
        if self.settings.classifier == "lr":
            return idle | dict.fromkeys(("kernels", "gammas"), "logistic regression has no kernel")
        idle["penalties"] = "only logistic regression has a choice of penalty"
        if "rbf" not in self.settings.kernels:
            idle["gammas"] = "only the rbf kernel has a gamma"
        return idle

    @property
    def _options(self) -> dict[str, Any]:
        """The keyword arguments that every kind of estimator gets."""
        return {"tol": 1e-3, "class_weight": "balanced" if self.settings.balanced else None}

    def _compose(self, pairs: Pairs, features: Features) -> Matrix:
        """Combine each pair's centred, unit-length word vectors into one input vector."""
        x, y = (
            unit_length(features.vectors("words", pairs[side].to_list()) - self.state["centre"])
            for side in ("left", "right")
        )
        composed = {"concat": np.hstack([x, y]), "diff": y - x, "left": x, "right": y}
        return composed[self.settings.composition]

    def _regressions(self, inputs: Matrix, targets: np.ndarray) -> Iterator[State]:
        """Fit and yield a logistic regression for each penalty and cost."""
        for penalty, cost in product(self.settings.penalties, self.settings.costs):
            l1_ratio = float(penalty == "l1")
            regression = LogisticRegression(
                C=cost, l1_ratio=l1_ratio, solver="liblinear", random_state=0, **self._options
            )
            yield _fit_linear(regression, inputs, targets)

    def _svms(self, inputs: Matrix, targets: np.ndarray) -> Iterator[State]:
        """Fit and yield an SVM for each kernel, gamma and cost."""
        if len(inputs) > MAX_SVM_PAIRS:
            raise LexrelError(
                f"{self.architecture} takes at most {MAX_SVM_PAIRS:,} training pairs, and got "
                f"{len(inputs):,}; use fusion-lite or an lr model"
            )
        if "linear" in self.settings.kernels:
            for cost in self.settings.costs:
                yield _fit_linear(LinearSVC(C=cost, dual=False, **self._options), inputs, targets)
        if "rbf" in self.settings.kernels:
            for gamma in self.settings.gammas:
                kernel = rbf_kernel(inputs, gamma=gamma).astype(np.float64)
                for cost in self.settings.costs:
                    svm = SVC(C=cost, kernel="precomputed", **self._options)
                    yield _fit_rbf(svm, inputs, kernel, targets) | {"gamma": np.array([gamma])}

    def fit_grid(self, train: Pairs, features: Features) -> Iterator[State]:
        """Fit and yield a candidate for each point of the settings' grid."""
        self.state = centre = {"centre": features.vectors("words", vocabulary(train)).mean(axis=0)}
        # Each row says which pairs one classifier is to accept. Two labels need only one row.
        targets = self.fit_targets(train).T.astype(int)
        if self.task.binary:
            targets = targets[1:]
        candidates = self._regressions if self.settings.classifier == "lr" else self._svms
        return (centre | each for each in candidates(self._compose(train, features), targets))

    def keep_best(self, grid: Iterable[State], validation: Pairs, features: Features) -> None:
        """Take as `state` the candidate of `fit_grid` that is best on the validation pairs."""

        def validation_score(candidate: State) -> float:
            self.state = dict(candidate)
            self.calibrate(validation, features)
            probabilities = self.probabilities(validation, features)
            return self.summary(validation, probabilities)[self.task.metric]

        self.state = dict(max(grid, key=validation_score))

    def learn(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        """Fit every candidate of the settings' grid, and keep the best on the validation pairs."""
        self.keep_best(self.fit_grid(train, features), validation, features)

    def scores(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Return the decision values. With more than two labels, each label has a column."""
        inputs, state = self._compose(pairs, features), self.state
        if "support" in state:
            inputs = rbf_kernel(inputs, state["support"], gamma=state["gamma"].item())
        return inputs @ state["weights"] + state["bias"]

    def calibrate(self, validation: Pairs, features: Features) -> None:
        """Fit a threshold for two labels, or a temperature and a decision rule for more."""
        if self.task.binary:
            super().calibrate(validation, features)
        else:
            logits = self.scores(validation, features)[None]
            self.state |= fit_calibration(logits, validation, self.task)

    def probabilities(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Pass the decision values through a sigmoid for two labels, or a softmax for more."""
        if self.task.binary:
            return super().probabilities(pairs, features)
        return pool_logits(self.state["pooling"], self.scores(pairs, features)[None])

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """Choose the likelier of two labels, or of more the one with the best expected gain."""
        gains = probabilities if self.task.binary else probabilities @ self.state["gains"]
        return gains.argmax(axis=1)


ARCHITECTURES = {
    f"{kind}-{composition}": Architecture(Classic, {"classifier": kind, "composition": composition})
    for kind, composition in (*product(("lr", "svm"), ("concat", "diff")), *_ONE_WORD_PROBES)
}
