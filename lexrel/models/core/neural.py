"""What the torch models share: their inputs, their training and their stored weights."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, Generic, Literal, NamedTuple, Self, TypeVar

import numpy as np
import polars as pl
import torch
from pydantic import PositiveFloat
from torch import Tensor, nn

from lexrel.encoders.device import torch_device
from lexrel.errors import LexrelError
from lexrel.evaluation.metrics import best_threshold
from lexrel.models.core.base import ThresholdModel
from lexrel.models.core.features import Features
from lexrel.models.core.loop import (
    Differentiated,
    EarlyStopping,
    TrainingSettings,
    by_autograd,
    train_networks,
)
from lexrel.models.core.shape import negated
from lexrel.pairs.table import Pairs, reverse, vocabulary
from lexrel.vectors.table import unit_length

SCORING_BATCH = 1024


class NeuralSettings(TrainingSettings):
    centre: bool = True
    input_norm: PositiveFloat | None = 2.0
    add_reversed: bool = False
    # The validation score that early stopping follows: the task's objective, or the loss.
    stop_on: Literal["objective", "loss"] = "objective"


class Batch(NamedTuple):
    left: Tensor  # Both sides have the shape (pairs, spaces, dimensions).
    right: Tensor
    negated: Tensor


class Inputs(NamedTuple):
    table: Tensor
    left: Tensor
    right: Tensor
    negated: Tensor

    def batch(self, rows: Tensor) -> Batch:
        left, right = (self.table.index_select(0, side[rows]) for side in (self.left, self.right))
        return Batch(left, right, self.negated[rows])

    @torch.no_grad()
    def apply(self, function: Callable[[Batch], Tensor]) -> np.ndarray:
        chunks = torch.arange(len(self.left)).split(SCORING_BATCH)
        return torch.cat([function(self.batch(rows)) for rows in chunks]).cpu().double().numpy()


class PairNetwork(nn.Module):
    """A network whose `forward` scores each pair. The default loss treats the scores as logits."""

    def loss(self, batch: Batch, targets: Tensor) -> Tensor:
        return nn.functional.binary_cross_entropy_with_logits(self(batch), targets)

    def loss_and_gradients(self, batch: Batch, targets: Tensor) -> Differentiated:
        """A network that can work out its gradients more quickly than autograd overrides this."""
        return by_autograd(self.loss(batch, targets), list(self.parameters()))


SettingsType = TypeVar("SettingsType", bound=NeuralSettings)
NetworkType = TypeVar("NetworkType", bound=PairNetwork)


class NeuralModel(ThresholdModel[SettingsType], Generic[SettingsType, NetworkType]):
    @abstractmethod
    def build(self, dimensions: int) -> NetworkType: ...

    @property
    def device(self) -> str:
        return torch_device(self.settings.device, small=True)

    def idle_settings(self) -> dict[str, str]:
        if self.settings.halve_every is None:
            reason = "the learning rate is never halved, since halve_every is empty"
            return dict.fromkeys(("halve_unit", "min_learning_rate"), reason)
        if self.settings.learning_rate <= self.settings.min_learning_rate:
            reason = "the learning rate is never halved, since it is not above min_learning_rate"
            return dict.fromkeys(("halve_every", "halve_unit"), reason)
        return {}

    def readout_settings(self) -> set[str]:
        return {"patience", "stop_on"}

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
        return network.to(self.device)

    def __getstate__(self) -> dict[str, Any]:
        """Leave the network out of pickles. It is rebuilt from `state`, on the loader's device."""
        return {name: value for name, value in self.__dict__.items() if name != "network"}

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
        device = self.device
        return Inputs(*(torch.tensor(x, device=device) for x in (table, *sides, negated(pairs))))

    def phases(self) -> list[PairNetwork]:
        """Return the networks to train, in order. Earlier ones share weights with the last."""
        return [self.network]

    def after_training(
        self, train: Pairs, validation: Pairs, features: Features, seed: int
    ) -> None:
        """Fit any part of the model that needs the trained network, such as Distiller's trees."""

    def _initialise(self, centre: np.ndarray, seed: int) -> list[PairNetwork]:
        self.state = {"centre": centre if self.settings.centre else np.zeros_like(centre)}
        self.__dict__.pop("network", None)
        with torch.random.fork_rng(devices=[]):
            # The weights are drawn on the CPU, and `manual_seed` would reseed the caller's GPU too.
            torch.default_generator.manual_seed(seed)
            return self.phases()

    def _validation_score(
        self, network: PairNetwork, trained: PairNetwork, held_out: Inputs, expected: np.ndarray
    ) -> float:
        """Copy the weights of `trained` into `network`, and return its early-stopping score."""
        if network is not trained:
            network.load_state_dict(trained.state_dict())
        if self.settings.stop_on == "loss":
            targets = torch.tensor(expected).to(held_out.table)
            value = -sum(
                network.loss(held_out.batch(rows), targets[rows]).item() * len(rows) / len(targets)
                for rows in torch.arange(len(targets)).split(SCORING_BATCH)
            )
        else:
            # A fixed threshold applies to the last phase only, since a pre-training phase may score
            # on another scale.
            fixed = self.fixed_threshold if network is self.network else None
            _, value = best_threshold(held_out.apply(network), expected, self.task.objective, fixed)
        return value

    def train_together(
        self,
        models: Mapping[int, Sequence[Self]],
        train: Pairs,
        validation: Pairs,
        features: Features,
    ) -> None:
        """Train one network for each seed. `models` maps a seed to the models that share it.

        The models of one seed may differ in their `readout_settings`. Only the first is trained,
        and each keeps the weights of the epoch that its own early stopping would have chosen.
        """
        if self.settings.add_reversed:
            train = pl.concat([train, reverse(train)])
        centre = self._table(vocabulary(train), features).mean(axis=0)
        leaders = {model: alike[0] for alike in models.values() for model in alike}
        phases = {
            model: model._initialise(centre, seed)
            for seed, alike in models.items()
            for model in alike
        }
        first = next(iter(leaders))
        examples, held_out = first.inputs(train, features), first.inputs(validation, features)
        targets = torch.tensor(self.task.targets(train)).to(examples.table)
        expected = self.task.targets(validation)

        def loss(network: PairNetwork, rows: Tensor) -> Tensor:
            return network.loss(examples.batch(rows), targets[rows])

        def differentiate(network: PairNetwork, rows: Tensor) -> Differentiated:
            return network.loss_and_gradients(examples.batch(rows), targets[rows])

        for phase in range(len(phases[first])):
            watchers = []
            for model, leader in leaders.items():
                own, trained = phases[model][phase], phases[leader][phase]
                validate = partial(model._validation_score, own, trained, held_out, expected)
                watchers.append(EarlyStopping(own, validate, model.settings.patience))
            networks = [phases[alike[0]][phase] for alike in models.values()]
            train_networks(
                networks, list(models), len(train), loss, watchers, self.settings, differentiate
            )
        for model, watcher in zip(leaders, watchers, strict=True):
            model.state["history"] = np.array(watcher.history)
            for name, value in model.network.state_dict().items():
                model.state[f"network.{name}"] = value.cpu().numpy()

    def learn(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        self.train_together({seed: [self]}, train, validation, features)
        self.after_training(train, validation, features, seed)

    def _fit_together(
        self,
        models: Mapping[int, Sequence[Self]],
        train: Pairs,
        validation: Pairs,
        features: Features,
    ) -> None:
        self.train_together(models, train, validation, features)
        for seed, alike in models.items():
            for model in alike:
                model.after_training(train, validation, features, seed)
                model.calibrate(validation, features)

    def fit_alike(
        self, models: Sequence[Self], train: Pairs, validation: Pairs, features: Features, seed: int
    ) -> None:
        self._fit_together({seed: models}, train, validation, features)

    @property
    def stacks_seeds(self) -> bool:
        chosen = self.settings.stack_seeds
        return self.device == "cuda" if chosen is None else chosen

    def fit_seeds(
        self, train: Pairs, validation: Pairs, features: Features, seeds: Sequence[int]
    ) -> list[Self]:
        models = {seed: self.untrained() for seed in seeds}
        self._fit_together({s: [model] for s, model in models.items()}, train, validation, features)
        return [models[seed] for seed in seeds]

    def scores(self, pairs: Pairs, features: Features) -> np.ndarray:
        return self.inputs(pairs, features).apply(self.network)
