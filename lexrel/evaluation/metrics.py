"""Classification metrics, and the choice of a decision threshold.

Targets and predictions are arrays of label numbers. Where there are two labels, 1 is positive.
"""

from typing import NamedTuple

import numpy as np

from lexrel.evaluation.ranking import SPEARMAN, average_precision, spearman

# CogALex-V's official score: the weighted F1 over all labels but the first, which is "unrelated".
NO_RANDOM = "weighted_f1_no_random"


class ClassScores(NamedTuple):
    """Precision, recall, F1 and the number of true pairs, each with a value for every label."""

    precision: np.ndarray
    recall: np.ndarray
    f1: np.ndarray
    support: np.ndarray

    def weighted(self, values: np.ndarray) -> float:
        """Average a value over the labels, weighting each by its number of true pairs."""
        return float(np.average(values, weights=self.support))


def class_scores(targets: np.ndarray, predictions: np.ndarray, labels: int) -> ClassScores:
    """Score each of `labels` classes. A score whose denominator is zero is given as 0."""
    correct = np.bincount(targets[targets == predictions], minlength=labels)
    support = np.bincount(targets, minlength=labels)
    predicted = np.bincount(predictions, minlength=labels)
    return ClassScores(
        precision=correct / np.maximum(predicted, 1),
        recall=correct / np.maximum(support, 1),
        f1=2 * correct / np.maximum(support + predicted, 1),
        support=support,
    )


def summary(
    targets: np.ndarray, predictions: np.ndarray, probabilities: np.ndarray, objective: str = ""
) -> dict[str, float]:
    """Compute all the metrics that apply to a task, by name.

    Every classification task gets weighted F1. With two labels there are also the positive label's
    scores, and with more there is macro-F1. `objective` is the task's main metric. If it is
    Spearman's correlation, the targets and predictions are ratings, and that is the only result.
    """
    if objective == SPEARMAN:
        return {SPEARMAN: spearman(targets, predictions)[0]}
    scores = class_scores(targets, predictions, probabilities.shape[1])
    weighted = {"weighted_f1": scores.weighted(scores.f1)}
    if objective == NO_RANDOM:
        related = scores.support[1:]
        weighted[NO_RANDOM] = float(scores.f1[1:] @ related / max(related.sum(), 1))
    if probabilities.shape[1] > 2:
        return {"macro_f1": float(scores.f1.mean()), **weighted}
    return {
        "precision": float(scores.precision[1]),
        "recall": float(scores.recall[1]),
        "f1": float(scores.f1[1]),
        **weighted,
        "average_precision": average_precision(targets, probabilities[:, 1])[0],
    }


def objective_from_counts(
    objective: str,
    true_positives: np.ndarray,
    true_negatives: np.ndarray,
    positives: np.ndarray | float,
    negatives: np.ndarray | float,
) -> np.ndarray:
    """Compute `f1` or `weighted_f1` for two labels, from counts that may be arrays."""
    errors = positives - true_positives + negatives - true_negatives
    positive_f1 = 2 * true_positives / np.maximum(2 * true_positives + errors, 1e-9)
    negative_f1 = 2 * true_negatives / np.maximum(2 * true_negatives + errors, 1e-9)
    if objective == "f1":
        return positive_f1
    return (positives * positive_f1 + negatives * negative_f1) / (positives + negatives)


def best_threshold(
    scores: np.ndarray, targets: np.ndarray, objective: str, fixed: float | None = None
) -> tuple[float, float]:
    """Return the best threshold above which to say yes, and the objective's value there.

    The objective is `f1` or `weighted_f1`. Of thresholds that tie, the middle one is taken. If
    `fixed` is given, it is the only threshold that is tried.
    """
    if fixed is None:
        levels = np.unique(scores.astype(np.float64))
        candidates: np.ndarray = np.r_[
            levels[0] - 1, (levels[1:] + levels[:-1]) / 2, levels[-1] + 1
        ]
    else:
        candidates = np.array([fixed])
    positives, negatives = np.sort(scores[targets == 1]), np.sort(scores[targets == 0])
    true_positives = len(positives) - positives.searchsorted(candidates, "right")
    true_negatives = negatives.searchsorted(candidates, "right")
    values = objective_from_counts(
        objective, true_positives, true_negatives, len(positives), len(negatives)
    )
    tied = np.flatnonzero(values >= values.max() - 1e-12)
    best = tied[len(tied) // 2]
    return float(candidates[best]), float(values[best])


def likelihood(targets: np.ndarray, probabilities: np.ndarray) -> float:
    """The geometric mean of the true labels' probabilities. On few pairs it is steadier than F1."""
    true = probabilities[np.arange(len(targets)), targets]
    return float(np.exp(np.log(np.maximum(true, 1e-12)).mean()))


def linearised(confusion: np.ndarray, metric: str) -> tuple[float, np.ndarray]:
    """Return a confusion matrix's metric, and its derivative with respect to each cell.

    The derivative is the influence of a pair in that cell: how much one more such pair would move
    the metric. The matrix has a row for each true label and a column for each predicted one.
    """
    support, labels = confusion.sum(axis=1), len(confusion)
    if metric == "accuracy":
        value = float(confusion.trace() / support.sum())
        return value, (np.eye(labels) - value) / support.sum()
    sizes = np.maximum(support + confusion.sum(axis=0), 1e-9)
    f1 = 2 * confusion.diagonal() / sizes
    counted = np.arange(labels) >= (1 if metric == NO_RANDOM else 0)
    pairs = max(support @ counted, 1e-9)
    # Each of the other metrics is a weighted sum of the labels' F1 scores.
    weights = {
        "f1": np.arange(labels) == 1,
        "macro_f1": (support > 0) / np.count_nonzero(support),
        **dict.fromkeys(("weighted_f1", NO_RANDOM), support * counted / pairs),
    }[metric]
    value, loss = float(weights @ f1), weights * f1 / sizes
    influence = np.diag(2 * weights / sizes) - loss[:, None] - loss
    if metric in ("weighted_f1", NO_RANDOM):
        # One more pair also adds to the weight of its true label.
        influence += ((f1 - value) * counted / pairs)[:, None]
    return value, influence


def calibration_error(targets: np.ndarray, probabilities: np.ndarray, bins: int = 10) -> float:
    """Expected calibration error of the most probable label, over bins of equal width."""
    confidence = probabilities.max(axis=1)
    gaps = (probabilities.argmax(axis=1) == targets) - confidence
    binned = np.minimum((confidence * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(binned, weights=gaps)).sum() / len(targets))


def roc_auc(scores: np.ndarray, targets: np.ndarray) -> float:
    """How often a positive pair outscores a negative one: the area under the ROC curve."""
    from sklearn.metrics import roc_auc_score

    return float(roc_auc_score(targets, scores))
