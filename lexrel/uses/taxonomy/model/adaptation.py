"""Fits the second round's scorer to a user's tree, starting from the shipped weights."""

from typing import NamedTuple

import numpy as np

from lexrel.uses.taxonomy.model.weights import Scorer, softmax_with_none

# These penalise the squared change of each standardised feature's weight, and that of the logits'
# scale and offset. They are added to the summed log loss, so a small tree changes little.
_PENALTY, _CALIBRATION_PENALTY = 30.0, np.array([30.0, 2.0])
# A feature that hardly varies in the held-out leaves counts as having this standard deviation.
_MIN_STD = 0.15
_FOLDS = 5
_NEWTON_STEPS = 8
# Far from the minimum, a full Newton step could overshoot. So none moves a logit by more than this.
_MAX_STEP = 4.0


class HeldOutLeaves(NamedTuple):
    """Held-out leaves, with a row for each leaf and a column for each of its candidates."""

    features: np.ndarray
    mask: np.ndarray
    is_parent: np.ndarray


def _fit(
    logits: np.ndarray, features: np.ndarray, is_parent: np.ndarray, penalty: np.ndarray
) -> np.ndarray:
    """Return the weights of `features` that best correct the logits, by Newton's method."""
    weights, flat = np.zeros(len(penalty)), features.reshape(-1, len(penalty))
    for _ in range(_NEWTON_STEPS):
        probabilities = softmax_with_none(logits + features @ weights)[:, :-1]
        means = np.einsum("tc,tcf->tf", probabilities, features)
        gradient = (probabilities - is_parent).ravel() @ flat + penalty * weights
        hessian = flat.T * probabilities.ravel() @ flat - means.T @ means + np.diag(penalty)
        step = np.linalg.solve(hessian, gradient)
        # A full step can overshoot, so it is shortened until no logit moves by over `_MAX_STEP`.
        weights -= step / max(1, np.abs(flat @ step).max(initial=0) / _MAX_STEP)
    return weights


def _scale_and_offset(logits: np.ndarray) -> np.ndarray:
    """Return the two inputs whose weights change the logits' scale and their offset."""
    return np.stack([np.where(np.isfinite(logits), logits, 0), np.isfinite(logits)], axis=2)


def _rescale(scorer: Scorer, scale: float, offset: float) -> Scorer:
    """Return a scorer whose logits are this one's times 1 + `scale`, plus `offset`."""
    output, linear, old = ((1 + scale) * w for w in (scorer.output, scorer.linear, scorer.offset))
    return scorer._replace(output=output, linear=linear, offset=old + offset)


def adapt_scorer(scorer: Scorer, examples: HeldOutLeaves) -> tuple[Scorer, int]:
    """Return the adapted scorer, and how many leaves get the right parent in cross-validation."""
    features, mask, is_parent = examples
    if not mask.any():
        return scorer, 0
    logits = scorer.logits(features, mask)
    mean, std = features[mask].mean(axis=0), np.hypot(features[mask].std(axis=0), _MIN_STD)
    design = np.dstack([_scale_and_offset(logits), (features - mean) / std * mask[:, :, None]])
    penalty = np.append(_CALIBRATION_PENALTY, np.full(len(mean), _PENALTY))
    held_out_logits = np.empty(logits.shape)
    for fold in range(_FOLDS):
        held = np.arange(len(logits)) % _FOLDS == fold
        weights = _fit(logits[~held], design[~held], is_parent[~held], penalty)
        held_out_logits[held] = logits[held] + design[held] @ weights
    weights = _fit(logits, design, is_parent, penalty)
    scorer, change = _rescale(scorer, *weights[:2]), weights[2:] / std
    scorer = scorer._replace(linear=scorer.linear + change, offset=scorer.offset - mean @ change)
    # A model is too sure of the leaves that it was fitted on, so it is calibrated on unseen ones.
    inputs = _scale_and_offset(held_out_logits)
    calibration = _fit(held_out_logits, inputs, is_parent, _CALIBRATION_PENALTY)
    right = is_parent[np.arange(len(is_parent)), held_out_logits.argmax(1)].sum()
    return _rescale(scorer, *calibration), int(right)
