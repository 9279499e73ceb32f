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


def _solve_right(matrix: Matrix, lower: Matrix) -> Matrix:
    """Return `matrix @ inverse(lower).T` for a lower triangular matrix, overwriting `matrix`."""
    return solve_triangular(lower, matrix.T, lower=True, overwrite_b=True, check_finite=False).T


def _cholesky(matrix: Matrix, ridge: float) -> Matrix:
    """Add `ridge` to the matrix's diagonal in place, and return its lower Cholesky factor."""
    matrix[np.diag_indices_from(matrix)] += ridge
    return cholesky(matrix.astype(np.float64), lower=True, overwrite_a=True).astype(np.float32)


class Ridge:
    """A fitted regression. New examples are scored by their kernel rows times `coefficients`.

    `kernel` has the shape (examples, landmarks), and is overwritten. `landmarks` holds each
    landmark's row in it. `penalty` is relative to the landmarks' mean similarity to themselves.
    """

    def __init__(
        self, kernel: Matrix, landmarks: np.ndarray, targets: Matrix, penalty: float
    ) -> None:
        landmark_kernel = kernel[landmarks]
        scale = float(landmark_kernel.diagonal().mean())
        whitening = _cholesky(landmark_kernel, JITTER * scale)
        # In these features the problem is an ordinary linear ridge regression.
        features = _solve_right(kernel, whitening)
        posterior = _cholesky(features.T @ features, penalty * scale)
        # The hat matrix, which maps the targets to the fitted values, is `_root @ _root.T`.
        self._root = _solve_right(features, posterior)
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
