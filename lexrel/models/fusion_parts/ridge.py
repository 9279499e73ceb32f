"""Kernel ridge regression with the Nyström approximation, and exact held-out predictions.

Examples are compared only with a subset of them, the landmarks, so time and memory are linear in
their number. If every example is a landmark, this is ordinary kernel ridge regression.
"""

from collections.abc import Iterable

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from lexrel.vectors.table import Matrix

# This share of the mean diagonal is added to the diagonal of the landmarks' kernel matrix, which
# repeated pairs would otherwise make singular.
JITTER = 1e-3


def _divide(matrix: Matrix, lower: Matrix) -> Matrix:
    """`matrix @ inverse(lower).T`, in place."""
    return solve_triangular(lower, matrix.T, lower=True, overwrite_b=True, check_finite=False).T


def _factor(matrix: Matrix, diagonal: float) -> Matrix:
    matrix[np.diag_indices_from(matrix)] += diagonal
    return cholesky(matrix.astype(np.float64), lower=True, overwrite_a=True).astype(np.float32)


class Ridge:
    def __init__(
        self, kernel: Matrix, landmarks: np.ndarray, targets: Matrix, penalty: float
    ) -> None:
        """`kernel` is (examples, landmarks), and is overwritten. `landmarks` are row indices."""
        among = kernel[landmarks]
        scale = float(among.diagonal().mean())
        whitening = _factor(among, JITTER * scale)
        features = _divide(kernel, whitening)
        posterior = _factor(features.T @ features, penalty * scale)
        # The hat matrix, which maps the targets to the fitted values, is `_root @ _root.T`.
        self._root = _divide(features, posterior)
        self._targets = targets
        projected = self._root.T @ targets
        self._residuals = targets - self._root @ projected
        weights = solve_triangular(posterior, projected, lower=True, trans="T")
        self.coefficients = solve_triangular(whitening, weights, lower=True, trans="T")

    def held_out(self, groups: Iterable[np.ndarray]) -> np.ndarray:
        """Predict each group's first row as if the whole group had been left out of the fit."""
        predictions = []
        for rows in groups:
            root = self._root[rows]
            errors = np.linalg.solve(np.eye(len(rows)) - root @ root.T, self._residuals[rows])
            predictions.append(self._targets[rows[0]] - errors[0])
        return np.array(predictions)
