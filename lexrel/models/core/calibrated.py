"""Turns the logits of one or more models into calibrated probabilities, and those into labels.

Logits have the shape (members, pairs, labels) throughout. An ensemble has several members, and any
other model has one.
"""

from abc import abstractmethod

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from lexrel.evaluation.metrics import linearised
from lexrel.models.core.base import Model, SettingsType, State
from lexrel.models.core.features import Features
from lexrel.models.core.task import Task
from lexrel.pairs.table import Pairs

# The standard deviation of the normal prior that pulls the pooling weights towards equal ones. It
# matters most when there are few validation pairs.
PRIOR_DEVIATION = 0.3
# The best decisions depend on the confusion matrix, which depends on the decisions. So the two are
# updated in turn, this many times.
DECISION_ROUNDS = 5


def pool_logits(weights: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """Return the softmax of a weighted sum of the members' logits."""
    return softmax(np.tensordot(weights, logits, 1), axis=1)


def pooling_weights(logits: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Fit a non-negative weight for each member's logits, by penalised maximum likelihood.

    With a single member this is temperature scaling.
    """
    equal = np.full(len(logits), 1 / len(logits))
    one_hot = np.eye(logits.shape[-1])[targets]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(np.tensordot(weights, logits, 1), axis=1)
        offset = (weights - equal) / PRIOR_DEVIATION
        gradient = np.tensordot(logits, np.exp(logs) - one_hot) + offset / PRIOR_DEVIATION
        return offset @ offset / 2 - (one_hot * logs).sum(), gradient

    return minimize(loss, equal, jac=True, method="L-BFGS-B", bounds=[(0, None)] * len(equal)).x


def expected_gains(probabilities: np.ndarray, task: Task) -> np.ndarray:
    """Return what a pair is expected to add to the metric, for each true and predicted label.

    The probabilities are taken to be calibrated. F1 rewards other decisions than accuracy does: a
    rare label is worth predicting even when its probability is below 0.5.
    """
    if inverses := task.inverse_permutation:
        # Count each pair in both word orders, so that a label and its inverse are treated alike.
        probabilities = np.concatenate([probabilities, probabilities[:, inverses]])
    decisions = probabilities
    for _ in range(DECISION_ROUNDS):
        _, gains = linearised(probabilities.T @ decisions, task.metric)
        decisions = np.eye(len(task.labels))[(probabilities @ gains).argmax(axis=1)]
        # Mix in the probabilities, or else a label that is never predicted would have an F1 of 0
        # and could not be predicted in any later round.
        decisions = 0.9 * decisions + 0.1 * probabilities
    return gains


def fit_calibration(logits: np.ndarray, validation: Pairs, task: Task) -> State:
    """Fit the pooling weights and the matrix of gains, given the validation pairs' logits."""
    weights = pooling_weights(logits, task.targets(validation))
    return {"pooling": weights, "gains": expected_gains(pool_logits(weights, logits), task)}


class CalibratedModel(Model[SettingsType]):
    """A model that pools logits, with weights and a decision rule fitted on validation pairs."""

    @abstractmethod
    def learn(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        """Learn all that `opinions` needs. The calibration is fitted afterwards."""

    @abstractmethod
    def opinions(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Return each member's uncalibrated logits, with the shape (members, pairs, labels)."""

    def fit(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        """Learn the logits, and then calibrate them."""
        self.check(train, validation)
        self.learn(train, validation, features, seed)
        self.calibrate(self.opinions(validation, features), validation)

    def calibrate(self, logits: np.ndarray, validation: Pairs) -> None:
        """Fit the pooling weights and the decision rule, given the validation pairs' logits."""
        self.state |= fit_calibration(logits, validation, self.task)

    def pool(self, logits: np.ndarray) -> np.ndarray:
        """Turn the members' logits into calibrated probabilities."""
        return pool_logits(self.state["pooling"], logits)

    def probabilities(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Pool the members' logits for these pairs."""
        return self.pool(self.opinions(pairs, features))

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """Choose the label with the highest expected gain, which need not be the likeliest."""
        return (probabilities @ self.state["gains"]).argmax(axis=1)
