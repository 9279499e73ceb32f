"""Labelled pairs as a signed graph, in which an antonym's antonym is a synonym."""

import numpy as np
from scipy import sparse

# Paths are counted for this many queries at a time, to bound the memory that they take.
_CHUNK = 1024
# Training pairs are taken out of the graph in this many folds, since one at a time is too slow.
_FOLDS = 20


def _path_counts(matrix: sparse.csr_array, queries: np.ndarray) -> np.ndarray:
    """Sum the weights of the walks of length 2, 3 and 4 between the two words of each query."""
    counts = []
    for start in range(0, len(queries), _CHUNK):
        x, y = (matrix[ends] for ends in queries[start : start + _CHUNK].T)
        # A row of x holds the walks of one step from a word, and a row of xx those of two steps.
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
    balance = net / (total + 0.05)
    # Counts of paths vary over orders of magnitude, so they are compressed.
    compressed = np.arcsinh(5 * net), np.log1p(5 * total)
    return np.column_stack([direct, abs(direct), balance, *compressed, np.sign(net)])


def held_out_path_features(edges: np.ndarray, words: int, rows: np.ndarray) -> np.ndarray:
    """Return the path features of these edges' own words, each in a graph without that edge."""
    features = []
    for fold in np.array_split(rows, min(_FOLDS, len(rows))):
        features.append(path_features(np.delete(edges, fold, axis=0), words, edges[fold, :2]))
    return np.concatenate(features)
