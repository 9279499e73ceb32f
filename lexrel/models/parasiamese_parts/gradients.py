"""The gradients of `ParasiameseNetwork.loss`, worked out by hand for training on a CPU.

Batches are small, so autograd's bookkeeping would cost as much as the arithmetic. Also, under a
hinge loss most pairs soon have a zero gradient, and only the others are backpropagated.

A "gap" is the difference between two vectors whose distance the loss measures. The loss's gradient
at a gap is that gap times a number, its "slope".
"""

import numpy as np
import torch
from torch import Tensor

from lexrel.models.core.layers import FeedForward, ForwardPass, active_rows, weight_gradients
from lexrel.models.parasiamese_parts.settings import ParasiameseSettings

# This lower bound keeps the square root's gradient finite when two words have the same vector.
MIN_SQUARED_DISTANCE = 1e-12


def _distances(gaps: np.ndarray, settings: ParasiameseSettings) -> tuple[np.ndarray, np.ndarray]:
    """Return each gap's distance, and the factor that turns the gap into its gradient."""
    squared = np.einsum("...d,...d->...", gaps, gaps)
    if settings.distance == "squared":
        return squared, np.array(2, dtype=np.float32)
    length = np.sqrt(np.maximum(squared, MIN_SQUARED_DISTANCE))
    return length, (squared >= MIN_SQUARED_DISTANCE) / length


def _repelling_loss(
    near: np.ndarray, far: np.ndarray, settings: ParasiameseSettings
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each pair's loss, and masks of where `near` is pulled in and `far` is pushed out."""
    if settings.loss == "triplet":
        excess = near - far + settings.separation
        return np.maximum(excess, 0), excess > 0, excess > 0
    excess, shortfall = near - settings.positive_margin, settings.negative_margin - far
    return np.maximum(excess, 0) + np.maximum(shortfall, 0), excess > 0, shortfall > 0


def _loss_and_slopes(
    gaps: np.ndarray, antonym: np.ndarray, settings: ParasiameseSettings
) -> tuple[float, np.ndarray]:
    """Return the batch's mean loss, and each gap's slope.

    `gaps` has the shape (terms, pairs, dimensions). There is a term for each direction of the
    parasiamese distance and then, for a repelling network, one for the siamese distance. A plain
    siamese network has that last term alone.
    """
    distances, factors = _distances(gaps, settings)
    slopes = np.empty_like(distances)
    main = distances[:-1] if settings.repels else distances
    directions = len(main)
    if directions > 1 and settings.directions == "before-hinge":
        main = main.mean(axis=0, keepdims=True)
    if settings.repels:
        siamese = distances[-1]
        near, far = np.where(antonym, main, siamese), np.where(antonym, siamese, main)
        losses, pulls, pushes = _repelling_loss(near, far, settings)
        slopes[:-1] = np.where(antonym, pulls, -1.0 * pushes) / directions
        slopes[-1] = np.where(antonym, -1.0 * pushes, pulls).sum(axis=0) / len(main)
    else:
        pulled = antonym == (settings.pulls == "antonyms")
        excess = np.where(pulled, main - settings.positive_margin, settings.negative_margin - main)
        losses = np.maximum(excess, 0)
        slopes[:] = np.where(pulled, 1, -1) * (excess > 0) / directions
    return float(losses.sum()) / losses.size, slopes * factors / len(antonym)


def loss_and_gradients(
    base: FeedForward,
    twin: FeedForward | None,
    x: Tensor,
    y: Tensor,
    antonym: np.ndarray,
    settings: ParasiameseSettings,
) -> tuple[float, list[Tensor]]:
    """Return the loss, and the gradients of the base network's parameters and then the twin's.

    With the base network f, the first pass computes f(x) and f(y). The second computes what the
    parasiamese distance compares with f(x), which is f(f(y)) or the twin's g(y), and the same for
    x if the network is symmetric.
    """
    pairs, directions = len(x), 2 if settings.symmetric else 1
    if settings.branching == "siamese":
        directions = 0  # There is no parasiamese distance, and so no second pass.
    has_siamese_term = settings.repels or not directions
    # A half-twin network with one distance never sends the right word through its base network.
    both_words = has_siamese_term or twin is None or settings.symmetric
    first = ForwardPass(base, torch.cat([x, y]) if both_words else x)
    mapped = first.outputs.numpy().reshape(2 if both_words else 1, pairs, -1)
    terms = directions + 1 if has_siamese_term else directions
    gaps = np.empty((terms, *mapped.shape[1:]), dtype=np.float32)
    if has_siamese_term:
        np.subtract(mapped[0], mapped[1], out=gaps[-1])
    if directions:
        left, right = (x, y) if twin else first.outputs.chunk(2)
        inputs = torch.cat([right, left]) if settings.symmetric else right
        second = ForwardPass(twin or base, inputs)
        opposite = second.outputs.numpy().reshape(directions, pairs, -1)
        np.subtract(mapped[:directions], opposite, out=gaps[:directions])

    # From here on, `gaps` holds the gradient at each gap.
    loss, slopes = _loss_and_slopes(gaps, antonym, settings)
    gaps *= slopes[..., None]
    nonzero = slopes != 0

    # Collect the gradient at the first pass's outputs, and which of its rows are not zero.
    gradient, active = np.zeros_like(mapped), np.zeros(mapped.shape[:2], dtype=bool)
    gradient[:directions], active[:directions] = gaps[:directions], nonzero[:directions]
    if has_siamese_term:
        gradient[0] += gaps[-1]
        gradient[1] -= gaps[-1]
        active |= nonzero[-1]
    gradient = gradient.reshape(active.size, -1)
    if not directions:
        return loss, weight_gradients(first.backward(gradient, active_rows(active)))

    rows = active_rows(nonzero[:directions])
    second_layers = second.backward(-gaps[:directions].reshape(directions * pairs, -1), rows)
    if twin:
        first_layers = first.backward(gradient, active_rows(active))
        return loss, weight_gradients(first_layers) + weight_gradients(second_layers)
    # Without a twin, the gradient flows on from the second pass into the first. The second pass
    # read the first one's outputs with the right words ahead of the left, so the halves swap.
    source_rows = (rows + pairs) % (2 * pairs)
    gradient[source_rows] += second.input_gradient(second_layers).numpy()
    active.flat[source_rows] = True
    return loss, weight_gradients(first.backward(gradient, active_rows(active)), second_layers)
