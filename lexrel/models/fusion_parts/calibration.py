"""From held-out scores to probabilities, and from probabilities to a decision."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from lexrel.evaluation.metrics import objective_from_counts

PENALTY = 0.1


def apply_head(weights: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    return softmax(inputs @ weights[:-1] + weights[-1], axis=1)


def fit_head(inputs: np.ndarray, targets: np.ndarray, labels: int) -> np.ndarray:
    """Softmax regression with the bias as its last row; a label may have no example."""
    design = np.column_stack([inputs, np.ones(len(inputs))])
    truth = np.eye(labels)[targets]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(design @ flat.reshape(-1, labels), axis=1)
        gradient = (design.T @ (np.exp(logs) - truth)).ravel() + PENALTY * flat
        return PENALTY * (flat @ flat) / 2 - (truth * logs).sum(), gradient

    start = np.zeros(design.shape[1] * labels)
    return minimize(loss, start, jac=True, method="L-BFGS-B").x.reshape(-1, labels)


def expected_best_threshold(probabilities: np.ndarray, objective: str) -> float:
    """The threshold with the best objective if the probabilities are right.

    Expected counts make a smooth curve, where the few real labels would make a jagged one.
    """
    thresholds = np.linspace(0.1, 0.5, 41)
    says_yes = probabilities > thresholds[:, None]
    positives, negatives = probabilities.sum(), (1 - probabilities).sum()
    found, rejected = says_yes @ probabilities, ~says_yes @ (1 - probabilities)
    values = objective_from_counts(objective, found, rejected, positives, negatives)
    return float(thresholds[::-1][values[::-1].argmax()])
