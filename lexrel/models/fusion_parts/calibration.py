"""Calibrates the ridge regression's scores into probabilities, and chooses a threshold."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from lexrel.evaluation.metrics import objective_from_counts

PENALTY = 0.1


def apply_head(weights: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    return softmax(inputs @ weights[:-1] + weights[-1], axis=1)


def fit_head(inputs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Fit a softmax regression, and return its weights with the bias as the last row.

    `truth` has a row of probabilities for each example. It also works when a label has no example.
    """
    design = np.column_stack([inputs, np.ones(len(inputs))])
    labels = truth.shape[1]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(design @ flat.reshape(-1, labels), axis=1)
        gradient = (design.T @ (np.exp(logs) - truth)).ravel() + PENALTY * flat
        return PENALTY * (flat @ flat) / 2 - (truth * logs).sum(), gradient

    start = np.zeros(design.shape[1] * labels)
    return minimize(loss, start, jac=True, method="L-BFGS-B").x.reshape(-1, labels)


def expected_best_threshold(probabilities: np.ndarray, objective: str) -> float:
    """Return the threshold with the best expected objective, if the probabilities are calibrated.

    Expected counts give a smooth curve to maximise, where a few true labels would give a noisy one.
    """
    thresholds = np.linspace(0.1, 0.5, 41)
    says_yes = probabilities > thresholds[:, None]
    positives, negatives = probabilities.sum(), (1 - probabilities).sum()
    found, rejected = says_yes @ probabilities, ~says_yes @ (1 - probabilities)
    values = objective_from_counts(objective, found, rejected, positives, negatives)
    return float(thresholds[::-1][values[::-1].argmax()])
