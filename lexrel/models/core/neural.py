"""What the torch models share: their inputs, their training and their stored weights."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np
import polars as pl
import torch
from pydantic import PositiveFloat
from torch import Tensor, nn

from lexrel.errors import LexrelError
from lexrel.models.core.base import ThresholdModel
from lexrel.models.core.features import Features
from lexrel.models.core.shape import negated
from lexrel.pairs.table import Pairs, reverse, vocabulary
from lexrel.training.loop import TrainingSettings, train_network
from lexrel.vectors.table import unit_length

SCORING_BATCH = 1024


class NeuralSettings(TrainingSettings):
    centre: bool = True
    input_norm: PositiveFloat | None = 2.0
    add_reversed: bool = False


class Batch(NamedTuple):
    left: Tensor  # pairs by spaces by dimensions
    right: Tensor
    negated: Tensor


class Inputs(NamedTuple):
    table: Tensor
    left: Tensor
    right: Tensor
    negated: Tensor

    def batch(self, rows: Tensor) -> Batch:
        return Batch(self.table[self.left[rows]], self.table[self.right[rows]], self.negated[rows])

    @torch.no_grad()
    def apply(self, function: Callable[[Batch], Tensor]) -> np.ndarray:
        chunks = torch.arange(len(self.left)).split(SCORING_BATCH)
        return torch.cat([function(self.batch(rows)) for rows in chunks]).cpu().double().numpy()


class PairNetwork(nn.Module):
    """`forward` scores a batch; the loss takes the scores for logits unless overridden."""

    def loss(self, batch: Batch, targets: Tensor) -> Tensor:
        return nn.functional.binary_cross_entropy_with_logits(self(batch), targets)


SettingsType = TypeVar("SettingsType", bound=NeuralSettings)
NetworkType = TypeVar("NetworkType", bound=PairNetwork)


class NeuralModel(ThresholdModel[SettingsType], Generic[SettingsType, NetworkType]):
    @abstractmethod
    def build(self, dimensions: int) -> NetworkType: ...

    @cached_property
    def network(self) -> NetworkType:
        network = self.build(self.state["centre"].shape[-1])
        weights = {
            name.removeprefix("network."): torch.tensor(array)
            for name, array in self.state.items()
            if name.startswith("network.")
        }
        if weights:
            network.load_state_dict(weights)
        return network.to(self.settings.torch_device())

    def _table(self, words: list[str], features: Features) -> np.ndarray:
        matrices = [features.vectors(space, words) for space in self.spaces]
        if len({matrix.shape for matrix in matrices}) > 1:
            sizes = {name: m.shape[1] for name, m in zip(self.spaces, matrices, strict=True)}
            raise LexrelError(f"{self.architecture} needs spaces of one size, but got {sizes}")
        return np.stack(matrices, axis=1)

    def inputs(self, pairs: Pairs, features: Features) -> Inputs:
        words = vocabulary(pairs)
        table = self._table(words, features) - self.state["centre"]
        if self.settings.input_norm is not None:
            table = unit_length(table) * np.float32(self.settings.input_norm)
        row = {word: number for number, word in enumerate(words)}
        sides = ([row[word] for word in pairs[side]] for side in ("left", "right"))
        device = self.settings.torch_device()
        return Inputs(*(torch.tensor(x, device=device) for x in (table, *sides, negated(pairs))))

    def learn(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        if self.settings.add_reversed:
            train = pl.concat([train, reverse(train)])
        centre = self._table(vocabulary(train), features).mean(axis=0)
        self.state = {"centre": centre if self.settings.centre else np.zeros_like(centre)}
        self.__dict__.pop("network", None)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            for phase in self.phases():
                self.state["history"] = np.array(self._train(phase, train, validation, features))
        weights = self.network.state_dict()
        self.state |= {f"network.{name}": value.cpu().numpy() for name, value in weights.items()}

    def phases(self) -> list[PairNetwork]:
        """The networks to train, in order; earlier ones share weights with the last."""
        return [self.network]

    def _train(
        self, network: PairNetwork, train: Pairs, validation: Pairs, features: Features
    ) -> list[float]:
        examples, held_out = self.inputs(train, features), self.inputs(validation, features)
        targets = torch.tensor(self.task.targets(train)).to(examples.table)
        expected = self.task.targets(validation)
        return train_network(
            network,
            len(train),
            lambda rows: network.loss(examples.batch(rows), targets[rows]),
            lambda: self.tune_threshold(held_out.apply(network), expected)[1],
            self.settings,
        )

    def scores(self, pairs: Pairs, features: Features) -> np.ndarray:
        return self.inputs(pairs, features).apply(self.network)
