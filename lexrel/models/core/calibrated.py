"""Turns the logits of one or more models into calibrated probabilities, and those into labels."""

from abc import abstractmethod

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from lexrel.evaluation.metrics import linearised
from lexrel.models.core.base import Model, SettingsType
from lexrel.models.core.features import Features
from lexrel.models.core.task import Task
from lexrel.pairs.table import Pairs

# The standard deviation of the normal prior that pulls the pooling weights towards equal ones. It
# matters most when there are few validation pairs.
PRIOR_SPREAD = 0.3
DECISION_ROUNDS = 5


def pooled(weights: np.ndarray, opinions: np.ndarray) -> np.ndarray:
    """Return the softmax of a weighted sum of logits. `opinions` is (members, pairs, labels)."""
    return softmax(np.tensordot(weights, opinions, 1), axis=1)


def pooling_weights(opinions: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Fit a non-negative weight for each member's logits, by penalised maximum likelihood.

    With a single member this is temperature scaling.
    """
    equal = np.full(len(opinions), 1 / len(opinions))
    truth = np.eye(opinions.shape[-1])[targets]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(np.tensordot(weights, opinions, 1), axis=1)
        offset = (weights - equal) / PRIOR_SPREAD
        gradient = np.tensordot(opinions, np.exp(logs) - truth) + offset / PRIOR_SPREAD
        return offset @ offset / 2 - (truth * logs).sum(), gradient

    return minimize(loss, equal, jac=True, method="L-BFGS-B", bounds=[(0, None)] * len(equal)).x


def expected_gains(probabilities: np.ndarray, task: Task) -> np.ndarray:
    """Return what a pair is expected to add to the metric, for each true and predicted label.

    The probabilities are taken to be calibrated. F1 rewards other decisions than accuracy does: a
    rare label is worth predicting even when its probability is below 0.5.
    """
    if mirror := task.mirror:
        probabilities = np.concatenate([probabilities, probabilities[:, mirror]])
    said = probabilities
    for _ in range(DECISION_ROUNDS):
        _, gains = linearised(probabilities.T @ said, task.metric)
        said = np.eye(len(task.labels))[(probabilities @ gains).argmax(axis=1)]
        # Mix in the probabilities, or else a label that is never predicted would have an F1 of 0
        # and could not be predicted in any later round.
        said = 0.9 * said + 0.1 * probabilities
    return gains


class CalibratedModel(Model[SettingsType]):
    """A model that pools logits, with weights and a decision rule fitted on validation pairs."""

    @abstractmethod
    def learn(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None: ...

    @abstractmethod
    def opinions(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Return each member's logits, with the shape (members, pairs, labels)."""

    def fit(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        self.check(train, validation)
        self.learn(train, validation, features, seed)
        self.calibrate(self.opinions(validation, features), validation)

    def calibrate(self, opinions: np.ndarray, validation: Pairs) -> None:
        self.state["pooling"] = pooling_weights(opinions, self.task.targets(validation))
        self.state["gains"] = expected_gains(self.pool(opinions), self.task)

    def pool(self, opinions: np.ndarray) -> np.ndarray:
        return pooled(self.state["pooling"], opinions)

    def probabilities(self, pairs: Pairs, features: Features) -> np.ndarray:
        return self.pool(self.opinions(pairs, features))

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        return (probabilities @ self.state["gains"]).argmax(axis=1)
