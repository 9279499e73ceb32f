"""Distiller (Ali et al. 2019): synonym and antonym subspaces, then boosted trees."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from sklearn.ensemble import GradientBoostingClassifier
from torch import Tensor, nn, relu

from lexrel.models.core.features import Features
from lexrel.models.core.layers import Activation, FeedForward
from lexrel.models.core.neural import Batch, NeuralModel, NeuralSettings, PairNetwork
from lexrel.models.core.registry import Architecture
from lexrel.pairs.table import Pairs

# The attributes of a scikit-learn tree that are stored for each of its nodes.
_NODE_FIELDS = ("feature", "threshold", "children_left", "children_right", "value")


class DistillerSettings(NeuralSettings):
    """The shape of Distiller's two encoders, its loss and its boosted trees."""

    # The widths of each encoder's layers. The last is the size of its subspace.
    layers: tuple[PositiveInt, ...] = (80, 60)
    activation: Activation = "sigmoid"
    # Whether the encoders' last layer has the activation too, as in the authors' code.
    activate_output: bool = True
    # The weight of a cross-entropy loss on the difference of the antonymy and synonymy scores. With
    # 0, only the hinge losses are used.
    contrast: NonNegativeFloat = 1.0
    trees: PositiveInt = 100
    tree_depth: PositiveInt = 3
    tree_rate: PositiveFloat = 0.05
    # Centring is off because the trees read the cosine of the original word vectors.
    centre: bool = False
    learning_rate: PositiveFloat = 0.01
    batch_size: PositiveInt = 128
    add_reversed: bool = True


class DistillerNetwork(PairNetwork):
    """Two encoders, which map a word into a synonym subspace and an antonym subspace."""

    def __init__(self, dimensions: int, settings: DistillerSettings) -> None:
        super().__init__()
        self.settings = settings
        shape = (dimensions, *settings.layers), settings.activation, settings.activate_output
        self.synonym, self.antonym = FeedForward(*shape), FeedForward(*shape)

    def relation_scores(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return the synonymy score, and the higher antonymy score of the two word orders."""
        x, y = batch.left[:, 0], batch.right[:, 0]
        sx, sy = self.synonym(x), self.synonym(y)
        antonymy = torch.maximum((self.antonym(x) * sy).sum(-1), (self.antonym(y) * sx).sum(-1))
        synonymy = (sx * sy).sum(-1)
        if self.settings.activate_output:
            # Products of sigmoids are so large that tanh would round many of them to 1.
            return synonymy, antonymy
        return synonymy.tanh(), antonymy.tanh()

    def loss(self, batch: Batch, targets: Tensor) -> Tensor:
        """Return the hinge losses of both relations, plus the cross-entropy of their contrast."""
        x, y = batch.left[:, 0], batch.right[:, 0]
        sy, sign = self.synonym(y), 2 * targets - 1
        synonymy, antonymy = ((encoder(x) * sy).sum(-1) for encoder in (self.synonym, self.antonym))
        # Each relation's negative examples are the pairs of the other.
        hinges = relu(1 - sign * antonymy.tanh()) + relu(1 + sign * synonymy.tanh())
        contrast = nn.functional.binary_cross_entropy_with_logits(antonymy - synonymy, targets)
        return hinges.mean() + self.settings.contrast * contrast

    def forward(self, batch: Batch) -> Tensor:
        """Return antonymy minus synonymy. Early stopping uses it, before there are any trees."""
        synonymy, antonymy = self.relation_scores(batch)
        return antonymy - synonymy

    def tree_inputs(self, batch: Batch) -> Tensor:
        """Return the trees' features: both relation scores, the cosine and the negation flag."""
        cosine = torch.cosine_similarity(batch.left[:, 0], batch.right[:, 0])
        return torch.stack([*self.relation_scores(batch), cosine, batch.negated], dim=1)


def flatten_trees(boosted: GradientBoostingClassifier) -> np.ndarray:
    """Convert the trees to an array (trees, nodes, `_NODE_FIELDS`), which needs no pickle."""
    trees = [estimator.tree_ for estimator in boosted.estimators_[:, 0]]
    nodes = np.zeros((len(trees), max(tree.node_count for tree in trees), len(_NODE_FIELDS)))
    for row, tree in zip(nodes, trees, strict=True):
        row[: tree.node_count] = np.stack([getattr(tree, f).ravel() for f in _NODE_FIELDS], axis=1)
    return nodes


def sum_of_leaves(nodes: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """Score each input with the trees from `flatten_trees`, by summing the leaves it reaches."""
    total, rows = np.zeros(len(inputs)), np.arange(len(inputs))
    for feature, threshold, left, right, value in nodes.transpose(0, 2, 1):
        node = np.zeros(len(inputs), dtype=int)
        # Move every input down one level node a time. A leaf's children are -1.
        while (inner := left[node] > 0).any():
            below = inputs[rows, feature[node].astype(int)] <= threshold[node]
            node = np.where(inner, np.where(below, left[node], right[node]), node).astype(int)
        total += value[node]
    return total


class Distiller(NeuralModel[DistillerSettings, DistillerNetwork]):
    """An antonym classifier whose boosted trees read the scores of a `DistillerNetwork`."""

    settings_type = DistillerSettings

    @classmethod
    def upgrade_settings(cls, stored: Mapping[str, Any]) -> dict[str, Any]:
        """Open folders of lexrel 0.2.0, whose encoders have linear outputs.

        They also store the setting `corrupted`, which only training read.
        """
        kept = {key: value for key, value in stored.items() if key != "corrupted"}
        return {"activate_output": False} | kept

    def idle_settings(self) -> dict[str, str]:
        """Add `activation` where no layer has one."""
        idle = super().idle_settings()
        if len(self.settings.layers) < 2 and not self.settings.activate_output:
            idle["activation"] = "there is no hidden layer"
        return idle

    def build(self, dimensions: int) -> DistillerNetwork:
        """Return the two encoders."""
        return DistillerNetwork(dimensions, self.settings)

    def _tree_inputs(self, pairs: Pairs, features: Features) -> np.ndarray:
        return self.inputs(pairs, features).apply(self.network.tree_inputs)

    def after_training(
        self, train: Pairs, validation: Pairs, features: Features, seed: int
    ) -> None:
        """Fit the boosted trees on the trained network's scores of the training pairs."""
        boosted = GradientBoostingClassifier(
            n_estimators=self.settings.trees,
            max_depth=self.settings.tree_depth,
            learning_rate=self.settings.tree_rate,
            random_state=seed,
        )
        boosted.fit(self._tree_inputs(train, features), self.task.targets(train))
        self.state["trees"] = flatten_trees(boosted)

    def scores(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Return the boosted trees' output, in place of the network's."""
        return sum_of_leaves(self.state["trees"], self._tree_inputs(pairs, features))


ARCHITECTURES = {"distiller": Architecture(Distiller)}
