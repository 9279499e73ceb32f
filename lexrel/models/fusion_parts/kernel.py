"""How alike two word pairs are: a sum of kernels on their words, scalars and NLI states."""

from typing import TypeAlias

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from lexrel.settings import Settings
from lexrel.vectors.table import Matrix, unit_length

# Feature blocks named "words.*", "states.*" and "scalars", each of the shape (pairs, 2, features).
# The middle axis holds the left and the right word, or the pair and its reverse, so flipping that
# axis reverses the pair in every block.
Blocks: TypeAlias = dict[str, Matrix]


class KernelSettings(Settings):
    product_weight: NonNegativeFloat = 1.0
    product_sharpness: PositiveFloat = 1.0
    difference_weight: NonNegativeFloat = 1.0
    single_weight: NonNegativeFloat = 0.1
    scalar_weight: NonNegativeFloat = 1.0
    scalar_sharpness: PositiveFloat = 0.25
    state_weight: NonNegativeFloat = 4.0
    state_sharpness: PositiveFloat = 0.5


def _flat(block: Matrix, symmetric: bool) -> Matrix:
    if symmetric:
        return block.sum(axis=1) / np.float32(2)
    return block.reshape(len(block), -1) * np.float32(0.5**0.5)


def _rbf(a: Matrix, b: Matrix, sharpness: float) -> Matrix:
    exponent = a @ (2 * sharpness * b).T
    exponent -= sharpness * np.square(a).sum(axis=1)[:, None]
    exponent -= sharpness * np.square(b).sum(axis=1)
    return np.exp(exponent, out=exponent)


def _words(a: Matrix, b: Matrix, settings: KernelSettings, symmetric: bool) -> Matrix:
    """Return the sum of the kernel's terms on the word vectors of one space.

    For the pairs (x, y) and (u, v), every term follows from (x + y)·(u + v) and (x - y)·(u - v).
    """
    ours, theirs = a[:, 0] - a[:, 1], b[:, 0] - b[:, 1]
    sums = a.sum(axis=1) @ (b.sum(axis=1) / 2).T
    differences = unit_length(ours) @ unit_length(theirs).T
    total = settings.difference_weight * np.square(differences)
    differences *= np.linalg.norm(ours, axis=1)[:, None]
    differences *= np.linalg.norm(theirs, axis=1) / 2

    def product(cosines: Matrix) -> Matrix:
        return settings.product_weight * np.exp(settings.product_sharpness * (cosines - 2))

    straight = sums + differences  # x·u + y·v
    total += product(straight)
    total += product(sums - differences) if symmetric else settings.single_weight * straight
    return total


def pair_kernel(a: Blocks, b: Blocks, settings: KernelSettings, symmetric: bool) -> Matrix:
    total = np.zeros((len(a["scalars"]), len(b["scalars"])), dtype=np.float32)
    for name in sorted(a):
        if name.startswith("words."):
            total += _words(a[name], b[name], settings, symmetric)
            continue
        weight, sharpness = (
            (settings.scalar_weight, settings.scalar_sharpness)
            if name == "scalars"
            else (settings.state_weight, settings.state_sharpness)
        )
        total += weight * _rbf(_flat(a[name], symmetric), _flat(b[name], symmetric), sharpness)
    return total
