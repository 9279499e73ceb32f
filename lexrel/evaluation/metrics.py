"""Classification metrics. Targets and predictions are label numbers; of two, 1 is positive."""

from typing import NamedTuple

import numpy as np

from lexrel.evaluation.ranking import SPEARMAN, average_precision, spearman

# CogALex-V's official score. The first label, of unrelated words, has no weight in it.
NO_RANDOM = "weighted_f1_no_random"


class ClassScores(NamedTuple):
    precision: np.ndarray
    recall: np.ndarray
    f1: np.ndarray
    support: np.ndarray

    def weighted(self, values: np.ndarray) -> float:
        return float(np.average(values, weights=self.support))


def class_scores(targets: np.ndarray, predictions: np.ndarray, labels: int) -> ClassScores:
    right = np.bincount(targets[targets == predictions], minlength=labels)
    support = np.bincount(targets, minlength=labels)
    predicted = np.bincount(predictions, minlength=labels)
    return ClassScores(
        precision=right / np.maximum(predicted, 1),
        recall=right / np.maximum(support, 1),
        f1=2 * right / np.maximum(support + predicted, 1),
        support=support,
    )


def summary(
    targets: np.ndarray, predictions: np.ndarray, probabilities: np.ndarray, objective: str = ""
) -> dict[str, float]:
    """Positive-class figures for two labels, macro-F1 for more, and weighted F1 for both.

    In a graded task the targets and the predictions are ratings, and there is one figure.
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
    found: np.ndarray,
    rejected: np.ndarray,
    positives: np.ndarray | float,
    negatives: np.ndarray | float,
) -> np.ndarray:
    """`f1` or `weighted_f1`, from the positives rightly found and negatives rightly rejected."""
    errors = positives - found + negatives - rejected
    positive_f1, negative_f1 = (2 * n / np.maximum(2 * n + errors, 1e-9) for n in (found, rejected))
    if objective == "f1":
        return positive_f1
    return (positives * positive_f1 + negatives * negative_f1) / (positives + negatives)


def best_threshold(
    scores: np.ndarray, targets: np.ndarray, objective: str, fixed: float | None = None
) -> tuple[float, float]:
    """The threshold above which to say yes, and the `f1` or `weighted_f1` that it reaches."""
    if fixed is None:
        levels = np.unique(scores.astype(np.float64))
        candidates = np.r_[levels[0] - 1, (levels[1:] + levels[:-1]) / 2, levels[-1] + 1]
    else:
        candidates = np.array([fixed])
    positives, negatives = np.sort(scores[targets == 1]), np.sort(scores[targets == 0])
    missed, rejected = np.array(
        [s.searchsorted(candidates, "right") for s in (positives, negatives)]
    )
    found = len(positives) - missed
    values = objective_from_counts(objective, found, rejected, len(positives), len(negatives))
    tied = np.flatnonzero(values >= values.max() - 1e-12)
    best = tied[len(tied) // 2]
    return float(candidates[best]), float(values[best])


def likelihood(targets: np.ndarray, probabilities: np.ndarray) -> float:
    """The geometric mean of the true labels' probabilities. On few pairs it is steadier than F1."""
    true = probabilities[np.arange(len(targets)), targets]
    return float(np.exp(np.log(np.maximum(true, 1e-12)).mean()))


def linearised(confusion: np.ndarray, metric: str) -> tuple[float, np.ndarray]:
    """The metric of a confusion matrix, and how much one more pair in each cell would move it."""
    true, labels = confusion.sum(axis=1), len(confusion)
    if metric == "accuracy":
        value = float(confusion.trace() / true.sum())
        return value, (np.eye(labels) - value) / true.sum()
    sizes = np.maximum(true + confusion.sum(axis=0), 1e-9)
    f1 = 2 * confusion.diagonal() / sizes
    counted = np.arange(labels) >= (metric == NO_RANDOM)
    pairs = max(true @ counted, 1e-9)
    weights = {
        "f1": np.arange(labels) == 1,
        "macro_f1": (true > 0) / np.count_nonzero(true),
        **dict.fromkeys(("weighted_f1", NO_RANDOM), true * counted / pairs),
    }[metric]
    value, loss = float(weights @ f1), weights * f1 / sizes
    influence = np.diag(2 * weights / sizes) - loss[:, None] - loss
    if metric in ("weighted_f1", NO_RANDOM):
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
