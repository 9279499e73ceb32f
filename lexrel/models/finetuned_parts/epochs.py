"""Chooses the training pairs of each epoch, and the order of the two words in each pair."""

import numpy as np

from lexrel.models.core.task import Task
from lexrel.pairs.table import Pairs, sides

# A label with a larger share of the pairs than this is downsampled in each epoch, to as many pairs
# as all the other labels have together.
DOMINANT_SHARE = 0.6


class Epochs:
    """The training examples of each epoch, by the epoch's number.

    An epoch depends only on its number and the seed, so a resumed run sees the same examples.
    """

    def __init__(self, train: Pairs, task: Task, seed: int) -> None:
        self._pairs, self._targets, self._seed = sides(train), task.targets(train), seed
        self._inverses = task.inverse_indices
        counts = np.bincount(self._targets, minlength=len(task.labels))
        self.shares = counts / len(train)
        # The number of pairs that an epoch takes of each label.
        self._quotas = np.where(self.shares > DOMINANT_SHARE, len(train) - counts, counts)
        # This is added to the logits in training to undo the downsampling, so that the predicted
        # probabilities match the labels' real shares.
        self.correction = np.log(self._quotas / counts)
        self.size = int(self._quotas.sum())
        order = np.random.default_rng(seed).permutation(len(train))
        self._by_label = [order[self._targets[order] == label] for label in range(len(counts))]

    def __getitem__(self, epoch: int) -> tuple[list[tuple[str, str]], list[int]]:
        """Return an epoch's shuffled pairs and their label indices.

        Successive epochs cycle through the pairs of a downsampled label. A pair whose label has an
        inverse is reversed in every second epoch.
        """
        taken = [
            rows.take(range(epoch * quota, (epoch + 1) * quota), mode="wrap")
            for rows, quota in zip(self._by_label, self._quotas, strict=True)
        ]
        pairs, targets = [], []
        for row in np.random.default_rng([self._seed, epoch]).permutation(np.concatenate(taken)):
            (left, right), target = self._pairs[row], int(self._targets[row])
            if target in self._inverses and (row + epoch + self._seed) % 2:
                left, right, target = right, left, self._inverses[target]
            pairs.append((left, right))
            targets.append(target)
        return pairs, targets
