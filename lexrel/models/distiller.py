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

_NODE_FIELDS = ("feature", "threshold", "children_left", "children_right", "value")


class DistillerSettings(NeuralSettings):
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
    # The trees read the words' own cosine, which centring would change.
    centre: bool = False
    learning_rate: PositiveFloat = 0.01
    batch_size: PositiveInt = 128
    add_reversed: bool = True


class DistillerNetwork(PairNetwork):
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
        x, y = batch.left[:, 0], batch.right[:, 0]
        sy, sign = self.synonym(y), 2 * targets - 1
        synonymy, antonymy = ((encoder(x) * sy).sum(-1) for encoder in (self.synonym, self.antonym))
        # Each relation's negative examples are the pairs of the other.
        hinges = relu(1 - sign * antonymy.tanh()) + relu(1 + sign * synonymy.tanh())
        contrast = nn.functional.binary_cross_entropy_with_logits(antonymy - synonymy, targets)
        return hinges.mean() + self.settings.contrast * contrast

    def forward(self, batch: Batch) -> Tensor:
        synonymy, antonymy = self.relation_scores(batch)
        return antonymy - synonymy

    def tree_inputs(self, batch: Batch) -> Tensor:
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
    total, rows = np.zeros(len(inputs)), np.arange(len(inputs))
    for feature, threshold, left, right, value in nodes.transpose(0, 2, 1):
        at = np.zeros(len(inputs), dtype=int)
        while (inner := left[at] > 0).any():
            below = inputs[rows, feature[at].astype(int)] <= threshold[at]
            at = np.where(inner, np.where(below, left[at], right[at]), at).astype(int)
        total += value[at]
    return total


class Distiller(NeuralModel[DistillerSettings, DistillerNetwork]):
    settings_type = DistillerSettings

    @classmethod
    def upgraded(cls, stored: Mapping[str, Any]) -> dict[str, Any]:
        # Folders of lexrel 0.2.0 have linear outputs, and a setting that only training read.
        kept = {key: value for key, value in stored.items() if key != "corrupted"}
        return {"activate_output": False} | kept

    def idle_settings(self) -> dict[str, str]:
        idle = super().idle_settings()
        if len(self.settings.layers) < 2 and not self.settings.activate_output:
            idle["activation"] = "there is no hidden layer"
        return idle

    def build(self, dimensions: int) -> DistillerNetwork:
        return DistillerNetwork(dimensions, self.settings)

    def _tree_inputs(self, pairs: Pairs, features: Features) -> np.ndarray:
        return self.inputs(pairs, features).apply(self.network.tree_inputs)

    def after_training(
        self, train: Pairs, validation: Pairs, features: Features, seed: int
    ) -> None:
        boosted = GradientBoostingClassifier(
            n_estimators=self.settings.trees,
            max_depth=self.settings.tree_depth,
            learning_rate=self.settings.tree_rate,
            random_state=seed,
        )
        boosted.fit(self._tree_inputs(train, features), self.task.targets(train))
        self.state["trees"] = flatten_trees(boosted)

    def scores(self, pairs: Pairs, features: Features) -> np.ndarray:
        return sum_of_leaves(self.state["trees"], self._tree_inputs(pairs, features))


ARCHITECTURES = {"distiller": Architecture(Distiller)}
