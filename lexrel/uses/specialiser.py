"""A network that specialises word vectors: it brings synonyms near and sets antonyms apart.

It maps any vector, so it also moves the words that no training pair has.
"""

import numpy as np
import torch
from torch import Tensor, nn, relu

from lexrel.encoders.device import torch_device
from lexrel.evaluation.metrics import roc_auc
from lexrel.models.core.layers import FeedForward
from lexrel.models.core.loop import EarlyStopping, TrainingSettings, train_networks
from lexrel.vectors.table import Matrix

# The loss wants synonyms to have at least the first cosine, and antonyms at most the second.
NEAR, APART = 0.8, 0.0
# How strongly unrelated words are held to the cosines that they had.
PRESERVATION = 2.0
SETTINGS = TrainingSettings(batch_size=64, max_epochs=40, patience=6)


class Specialiser(nn.Module):
    """Adds a learnt shift to each vector, and scales the result to unit length."""

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.shift = FeedForward((dimensions, 512, dimensions), "relu")

    def forward(self, vectors: Tensor) -> Tensor:
        return nn.functional.normalize(vectors + self.shift(vectors), dim=-1)

    @torch.no_grad()
    def map(self, matrix: Matrix) -> Matrix:
        """Return the specialised vector for each row."""
        return self(torch.tensor(matrix).to(next(self.parameters()).device)).cpu().numpy()


def cosines(matrix: Matrix, pairs: np.ndarray) -> np.ndarray:
    """Return the cosine for each pair of row numbers. The rows must have unit length."""
    return (matrix[pairs[:, 0]] * matrix[pairs[:, 1]]).sum(axis=1)


def fit_specialiser(matrix: Matrix, train: np.ndarray, validation: np.ndarray) -> Specialiser:
    """Learn the map for `matrix`, whose rows have unit length.

    A pair is two row numbers and a flag, which is 1 if the words are to lie near and 0 if apart.
    """
    device = torch_device("auto", small=True)
    table, examples = torch.tensor(matrix, device=device), torch.tensor(train, device=device)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        network = Specialiser(matrix.shape[1]).to(device)

        def loss(network: Specialiser, rows: Tensor) -> Tensor:
            left, right, near = examples[rows].T
            x, y = network(table[left]), network(table[right])
            cosine = (x * y).sum(dim=1)
            hinges = torch.where(near == 1, relu(NEAR - cosine), relu(cosine - APART))
            unrelated = 1 - torch.eye(len(rows), device=device)
            drift = (x @ y.T - table[left] @ table[right].T) * unrelated
            return hinges.mean() + PRESERVATION * drift.square().mean()

        # Only the validation pairs' words are mapped after each epoch, so they are numbered anew.
        words, pairs = np.unique(validation[:, :2], return_inverse=True)

        def validate() -> float:
            mapped = network.map(matrix[words])
            return roc_auc(cosines(mapped, pairs.reshape(-1, 2)), validation[:, 2])

        watcher = EarlyStopping(network, validate, SETTINGS.patience)
        train_networks([network], [0], len(train), loss, [watcher], SETTINGS)
    return network
