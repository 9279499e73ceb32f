"""The gradients of `ParasiameseNetwork.loss`, worked out by hand for training on a CPU.

Batches are small, so autograd's bookkeeping would cost as much as the arithmetic. Also, under a
hinge loss most pairs soon have a zero gradient, and only the others are backpropagated.
"""

import numpy as np
import torch
from torch import Tensor

from lexrel.models.core.layers import FeedForward, LayerRows, Pass, rows_to_visit, weight_gradients
from lexrel.models.parasiamese_parts.settings import ParasiameseSettings

# This lower bound keeps the square root's gradient finite when two words have the same vector.
LEAST_SQUARED_DISTANCE = 1e-12


def _distances(gaps: np.ndarray, settings: ParasiameseSettings) -> tuple[np.ndarray, np.ndarray]:
    """Return the distance of each gap, and the factor that turns the gap into its gradient.

    A gap is the difference between the two vectors whose distance is measured.
    """
    squared = np.einsum("...d,...d->...", gaps, gaps)
    if settings.distance == "squared":
        return squared, np.array(2, dtype=np.float32)
    length = np.sqrt(np.maximum(squared, LEAST_SQUARED_DISTANCE))
    return length, (squared >= LEAST_SQUARED_DISTANCE) / length


def _hinges(
    near: np.ndarray, far: np.ndarray, settings: ParasiameseSettings
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the repelling loss, and masks of where `near` and `far` have a non-zero gradient."""
    if settings.loss == "triplet":
        excess = near - far + settings.separation
        return np.maximum(excess, 0), excess > 0, excess > 0
    excess, lack = near - settings.positive_margin, settings.negative_margin - far
    return np.maximum(excess, 0) + np.maximum(lack, 0), excess > 0, lack > 0


def _slopes(
    gaps: np.ndarray, antonym: np.ndarray, settings: ParasiameseSettings
) -> tuple[float, np.ndarray]:
    """Return the loss, and the factor that turns each gap into the loss's gradient at that gap.

    `gaps` has the shape (terms, pairs, dimensions). There is a term for each direction of the
    parasiamese distance and then, for a repelling network, one for the siamese distance.
    """
    lengths, scales = _distances(gaps, settings)
    repels = settings.loss != "contrastive"
    directions, slopes = len(gaps) - repels, np.empty_like(lengths)
    own = lengths[:directions]
    if directions > 1 and settings.directions == "before-hinge":
        own = own.mean(axis=0, keepdims=True)
    if repels:
        near, far = np.where(antonym, own, lengths[-1]), np.where(antonym, lengths[-1], own)
        losses, pulls, pushes = _hinges(near, far, settings)
        slopes[:-1] = np.where(antonym, pulls, -1.0 * pushes) / directions
        slopes[-1] = np.where(antonym, -1.0 * pushes, pulls).sum(axis=0) / len(own)
    else:
        pulled = antonym == (settings.pulls == "antonyms")
        excess = np.where(pulled, own - settings.positive_margin, settings.negative_margin - own)
        losses = np.maximum(excess, 0)
        slopes[:] = np.where(pulled, 1, -1) * (excess > 0) / directions
    return float(losses.sum()) / losses.size, slopes * scales / len(antonym)


def _back(through: Pass, gradient: np.ndarray, rows: np.ndarray) -> list[LayerRows]:
    return through.back(torch.from_numpy(rows), torch.from_numpy(gradient[rows]))


def loss_and_gradients(
    base: FeedForward,
    twin: FeedForward | None,
    x: Tensor,
    y: Tensor,
    antonym: np.ndarray,
    settings: ParasiameseSettings,
) -> tuple[float, list[Tensor]]:
    """Return the loss, and the gradients of the base network's parameters and then the twin's."""
    pairs, repels = len(x), settings.loss != "contrastive"
    directions = 0 if settings.branching == "siamese" else 1 + settings.symmetric
    has_siamese_term = repels or not directions
    # A half-twin network with one distance never sends the right word through its base network.
    both_words = has_siamese_term or twin is None or settings.symmetric
    first = Pass(base, torch.cat([x, y]) if both_words else x)
    mapped = first.outputs.numpy().reshape(1 + both_words, pairs, -1)
    gaps = np.empty((directions + has_siamese_term, *mapped.shape[1:]), dtype=np.float32)
    if has_siamese_term:
        np.subtract(mapped[0], mapped[1], out=gaps[-1])
    if directions:
        left, right = (x, y) if twin else first.outputs.chunk(2)
        second = Pass(twin or base, torch.cat([right, left]) if settings.symmetric else right)
        opposite = second.outputs.numpy().reshape(directions, pairs, -1)
        np.subtract(mapped[:directions], opposite, out=gaps[:directions])

    loss, slopes = _slopes(gaps, antonym, settings)
    gaps *= slopes[..., None]
    moved = slopes != 0
    at_mapped, active = np.zeros_like(mapped), np.zeros(mapped.shape[:2], dtype=bool)
    at_mapped[:directions], active[:directions] = gaps[:directions], moved[:directions]
    if has_siamese_term:
        at_mapped[0] += gaps[-1]
        at_mapped[1] -= gaps[-1]
        active |= moved[-1]
    at_mapped = at_mapped.reshape(active.size, -1)
    if not directions:
        return loss, weight_gradients(_back(first, at_mapped, rows_to_visit(active)))
    visited = rows_to_visit(moved[:directions])
    of_second = _back(second, -gaps[:directions].reshape(directions * pairs, -1), visited)
    if twin:
        of_first = _back(first, at_mapped, rows_to_visit(active))
        return loss, weight_gradients(of_first) + weight_gradients(of_second)
    # The second pass read the first one's outputs, with the right words ahead of the left.
    read = (visited + pairs) % (2 * pairs)
    at_mapped[read] += second.input_gradient(of_second).numpy()
    active.flat[read] = True
    return loss, weight_gradients(_back(first, at_mapped, rows_to_visit(active)), of_second)
