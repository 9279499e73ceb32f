"""How alike two word pairs are: a sum of kernels on their words, scalars and NLI states."""

from typing import TypeAlias

import numpy as np

from lexrel.models.fusion_parts.settings import FusionSettings
from lexrel.vectors.table import Matrix, unit_length

# Feature blocks named "words.*", "states.*" and "scalars", each of the shape (pairs, 2, features).
# The middle axis holds the left and the right word, or the pair and its reverse, so flipping that
# axis reverses the pair in every block.
Blocks: TypeAlias = dict[str, Matrix]


def _pair_vectors(block: Matrix, symmetric: bool) -> Matrix:
    """Make one vector of each pair's two halves: their mean if order is ignored, or else both."""
    if symmetric:
        return block.sum(axis=1) / np.float32(2)
    return block.reshape(len(block), -1) * np.float32(0.5**0.5)


def _rbf(a: Matrix, b: Matrix, sharpness: float, symmetric: bool) -> Matrix:
    """Return the RBF kernel exp(-sharpness ‖a - b‖²) between the pairs of two blocks."""
    a, b = _pair_vectors(a, symmetric), _pair_vectors(b, symmetric)
    exponent = a @ (2 * sharpness * b).T
    exponent -= sharpness * np.square(a).sum(axis=1)[:, None]
    exponent -= sharpness * np.square(b).sum(axis=1)
    return np.exp(exponent, out=exponent)


def _word_terms(a: Matrix, b: Matrix, settings: FusionSettings, symmetric: bool) -> Matrix:
    """Return the sum of the kernel's terms on the word vectors of one space.

    For the pairs (x, y) and (u, v), every term follows from (x + y)·(u + v) and (x - y)·(u - v).
    """
    a_offsets, b_offsets = a[:, 0] - a[:, 1], b[:, 0] - b[:, 1]
    sums = a.sum(axis=1) @ (b.sum(axis=1) / 2).T
    differences = unit_length(a_offsets) @ unit_length(b_offsets).T
    total = settings.difference_weight * np.square(differences)
    # Undo the normalisation, so that `differences` is (x - y)·(u - v) / 2.
    differences *= np.linalg.norm(a_offsets, axis=1)[:, None]
    differences *= np.linalg.norm(b_offsets, axis=1) / 2

    def product(cosines: Matrix) -> Matrix:
        return settings.product_weight * np.exp(settings.product_sharpness * (cosines - 2))

    aligned = sums + differences  # x·u + y·v
    total += product(aligned)
    # A symmetric task also matches the words crosswise, by x·v + y·u.
    total += product(sums - differences) if symmetric else settings.single_weight * aligned
    return total


def pair_kernel(a: Blocks, b: Blocks, settings: FusionSettings, symmetric: bool) -> Matrix:
    """Return the kernel matrix, with a row for each pair of `a` and a column for each of `b`.

    If `symmetric` is set, the order of a pair's words makes no difference to it.
    """
    total = np.zeros((len(a["scalars"]), len(b["scalars"])), dtype=np.float32)
    for name in sorted(a):
        if name.startswith("words."):
            total += _word_terms(a[name], b[name], settings, symmetric)
        elif name == "scalars":
            sharpness = settings.scalar_sharpness
            total += settings.scalar_weight * _rbf(a[name], b[name], sharpness, symmetric)
        else:
            sharpness = settings.state_sharpness
            total += settings.state_weight * _rbf(a[name], b[name], sharpness, symmetric)
    return total
