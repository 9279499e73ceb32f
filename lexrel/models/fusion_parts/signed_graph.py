"""Labelled pairs as a signed graph, in which an antonym's antonym is a synonym."""

import numpy as np
from scipy import sparse

_CHUNK = 1024


def _path_counts(matrix: sparse.csr_array, queries: np.ndarray) -> np.ndarray:
    """Sum the weights of the walks of length 2, 3 and 4 between the two words of each query."""
    counts = []
    for start in range(0, len(queries), _CHUNK):
        x, y = (matrix[ends] for ends in queries[start : start + _CHUNK].T)
        xx, yy = x @ matrix, y @ matrix
        counts.append(np.stack([(a * b).sum(axis=1) for a, b in ((x, y), (xx, y), (xx, yy))], 1))
    return np.concatenate(counts)


def path_features(edges: np.ndarray, words: int, queries: np.ndarray) -> np.ndarray:
    """Return features of the paths between each query's words, or zeros if no short one exists.

    An edge is (word, word, sign) and a query is (word, word). A word is an index below `words`.
    """
    ends = np.concatenate([edges[:, :2], edges[:, 1::-1]])
    signs = np.tile(edges[:, 2], 2).astype(np.float64)
    signed = sparse.csr_array((signs, ends.T), shape=(words, words)).sign()
    # A path through a word with many neighbours is weaker evidence, so it gets less weight.
    damping = sparse.diags_array(np.maximum(abs(signed).sum(axis=1), 1) ** -0.25)
    damped = (damping @ signed @ damping).tocsr()
    net, total = _path_counts(damped, queries), _path_counts(abs(damped), queries)
    direct = signed[queries[:, 0], queries[:, 1]]
    return np.column_stack(
        [
            direct,
            abs(direct),
            net / (total + 0.05),
            np.arcsinh(5 * net),
            np.log1p(5 * total),
            np.sign(net),
        ]
    )
