"""Calibrates the ridge regression's scores into probabilities, and chooses a threshold."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from lexrel.evaluation.metrics import objective_from_counts

# The L2 penalty on a head's weights.
PENALTY = 0.1


def apply_head(weights: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """Return the probabilities that a softmax regression from `fit_head` gives these inputs."""
    return softmax(inputs @ weights[:-1] + weights[-1], axis=1)


def fit_head(inputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Fit a softmax regression, and return its weights with the bias as the last row.

    `targets` has a row of probabilities for each example. A label may have no example at all.
    """
    design = np.column_stack([inputs, np.ones(len(inputs))])
    labels = targets.shape[1]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(design @ flat.reshape(-1, labels), axis=1)
        gradient = (design.T @ (np.exp(logs) - targets)).ravel() + PENALTY * flat
        return PENALTY * (flat @ flat) / 2 - (targets * logs).sum(), gradient

    start = np.zeros(design.shape[1] * labels)
    return minimize(loss, start, jac=True, method="L-BFGS-B").x.reshape(-1, labels)


def expected_best_threshold(probabilities: np.ndarray, objective: str) -> float:
    """Return the threshold with the best expected objective, if the probabilities are calibrated.

    Expected counts give a smooth curve to maximise, where a few true labels would give a noisy one.
    """
    thresholds = np.linspace(0.1, 0.5, 41)
    accepted = probabilities > thresholds[:, None]
    positives, negatives = probabilities.sum(), (1 - probabilities).sum()
    true_positives, true_negatives = accepted @ probabilities, ~accepted @ (1 - probabilities)
    values = objective_from_counts(objective, true_positives, true_negatives, positives, negatives)
    # The highest threshold wins a tie.
    return float(thresholds[::-1][values[::-1].argmax()])
