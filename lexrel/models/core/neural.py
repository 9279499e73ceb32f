"""What the small torch models share: their inputs, their training and their stored weights."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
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
from lexrel.models.core import loop
from lexrel.models.core.base import ThresholdModel, under_prefix
from lexrel.models.core.features import Features
from lexrel.models.core.spelling import negation_flags
from lexrel.pairs.table import Pairs, reverse, vocabulary
from lexrel.vectors.table import unit_length

# How many pairs go through a network at once when it is not training.
SCORING_BATCH = 1024


class NeuralSettings(loop.TrainingSettings):
    """The settings of training, and of how the word vectors are prepared for a network."""

    # Whether to subtract the mean vector of the training words from every vector.
    centre: bool = True
    # Each vector is then scaled to this length. None leaves its length as it is.
    input_norm: PositiveFloat | None = 2.0
    # Whether to train on each pair in both word orders, with the same label.
    add_reversed: bool = False
    # The validation score that early stopping follows: the task's objective, or the loss.
    stop_on: Literal["objective", "loss"] = "objective"


class Batch(NamedTuple):
    """A network's input: the word vectors of some pairs."""

    # Both sides have the shape (pairs, spaces, dimensions).
    left: Tensor
    right: Tensor
    # This is 1 where one word is the other with a negating prefix, and 0 elsewhere.
    negated: Tensor


class PairTensors(NamedTuple):
    """A set of pairs from which batches are drawn. It holds each word's vectors only once."""

    # The vectors, as (words, spaces, dimensions). `left` and `right` are row indices into it.
    table: Tensor
    left: Tensor
    right: Tensor
    negated: Tensor

    def batch(self, rows: Tensor) -> Batch:
        """Gather the vectors of the pairs with these indices."""
        left, right = (self.table.index_select(0, side[rows]) for side in (self.left, self.right))
        return Batch(left, right, self.negated[rows])

    @torch.no_grad()
    def apply(self, function: Callable[[Batch], Tensor]) -> np.ndarray:
        """Run a function over all the pairs in batches, and join its results as float64."""
        chunks = torch.arange(len(self.left)).split(SCORING_BATCH)
        return torch.cat([function(self.batch(rows)) for rows in chunks]).cpu().double().numpy()


class PairNetwork(nn.Module):
    """A network whose `forward` takes a `Batch` and returns a score for each pair."""

    def loss(self, batch: Batch, targets: Tensor) -> Tensor:
        """Return the batch's mean loss. By default the scores are treated as logits."""
        return nn.functional.binary_cross_entropy_with_logits(self(batch), targets)

    def loss_and_gradients(self, batch: Batch, targets: Tensor) -> loop.LossAndGradients:
        """Differentiate `loss` by autograd. A network that has a quicker way overrides this."""
        return loop.by_autograd(self.loss(batch, targets), list(self.parameters()))


SettingsType = TypeVar("SettingsType", bound=NeuralSettings)
NetworkType = TypeVar("NetworkType", bound=PairNetwork)


class NeuralModel(ThresholdModel[SettingsType], Generic[SettingsType, NetworkType]):
    """A binary classifier whose scores come from a `PairNetwork`. A subclass writes `build`."""

    @abstractmethod
    def build(self, dimensions: int) -> NetworkType:
        """Return an untrained network for word vectors of this many dimensions."""

    @property
    def device(self) -> str:
        """The CPU, unless the settings or `LEXREL_DEVICE` ask for a GPU."""
        return torch_device(self.settings.device, small=True)

    @property
    def stacks_seeds(self) -> bool:
        """Stacking pays only on a GPU, so that is the default."""
        chosen = self.settings.stack_seeds
        return self.device == "cuda" if chosen is None else chosen

    def idle_settings(self) -> dict[str, str]:
        """The schedule's settings have no effect if the learning rate is never halved."""
        if self.settings.halve_every is None:
            reason = "the learning rate is never halved, since halve_every is empty"
            return dict.fromkeys(("halve_unit", "min_learning_rate"), reason)
        if self.settings.learning_rate <= self.settings.min_learning_rate:
            reason = "the learning rate is never halved, since it is not above min_learning_rate"
            return dict.fromkeys(("halve_every", "halve_unit"), reason)
        return {}

    def readout_settings(self) -> set[str]:
        """Early stopping only picks one of the epochs, and does not change them."""
        return {"patience", "stop_on"}

    @cached_property
    def network(self) -> NetworkType:
        """The network with the weights in `state`, or with random ones if it has none yet."""
        network = self.build(self.state["centre"].shape[-1])
        if weights := under_prefix("network.", self.state):
            network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
        return network.to(self.device)

    def __getstate__(self) -> dict[str, Any]:
        """Leave the network out of pickles. It is rebuilt from `state`, on the loader's device."""
        return {name: value for name, value in self.__dict__.items() if name != "network"}

    def _word_table(self, words: list[str], features: Features) -> np.ndarray:
        """Return the words' raw vectors, as (words, spaces, dimensions)."""
        matrices = [features.vectors(space, words) for space in self.spaces]
        if len({matrix.shape for matrix in matrices}) > 1:
            sizes = {name: m.shape[1] for name, m in zip(self.spaces, matrices, strict=True)}
            raise LexrelError(f"{self.architecture} needs spaces of one size, but got {sizes}")
        return np.stack(matrices, axis=1)

    def inputs(self, pairs: Pairs, features: Features) -> PairTensors:
        """Centre and scale the pairs' word vectors, and put them on the model's device."""
        words = vocabulary(pairs)
        table = self._word_table(words, features) - self.state["centre"]
        if self.settings.input_norm is not None:
            table = unit_length(table) * np.float32(self.settings.input_norm)
        row_of = {word: row for row, word in enumerate(words)}
        left, right = ([row_of[word] for word in pairs[side]] for side in ("left", "right"))
        arrays = table, left, right, negation_flags(pairs)
        return PairTensors(*(torch.tensor(array, device=self.device) for array in arrays))

    def scores(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Return the network's output for each pair."""
        return self.inputs(pairs, features).apply(self.network)

    def phases(self) -> list[PairNetwork]:
        """Return the networks to train, in order. Earlier ones share weights with the last."""
        return [self.network]

    def after_training(
        self, train: Pairs, validation: Pairs, features: Features, seed: int
    ) -> None:
        """Fit any part of the model that needs the trained network, such as Distiller's trees."""

    def learn(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        """Train the network, and then whatever builds on it."""
        self.learn_weights({self: seed}, train, validation, features)
        self.after_training(train, validation, features, seed)

    def fit_together(
        self, seeds: Mapping[Self, int], train: Pairs, validation: Pairs, features: Features
    ) -> None:
        """Train the networks in one loop, and then finish each model by itself."""
        self.learn_weights(seeds, train, validation, features)
        for model, seed in seeds.items():
            model.after_training(train, validation, features, seed)
            model.calibrate(validation, features)

    def learn_weights(
        self, seeds: Mapping[Self, int], train: Pairs, validation: Pairs, features: Features
    ) -> None:
        """Train the models' networks, and store their weights. `seeds` maps a model to its seed.

        Models with the same seed may differ in their `readout_settings`. Only the first of them is
        trained, and each keeps the weights of the epoch that its own early stopping chooses.
        """
        settings = self.settings
        if settings.add_reversed:
            train = pl.concat([train, reverse(train)])
        centre = self._word_table(vocabulary(train), features).mean(axis=0)
        phases = [model._initialise(centre, seed) for model, seed in seeds.items()]
        first = next(iter(seeds))
        examples, held_out = first.inputs(train, features), first.inputs(validation, features)
        targets = torch.tensor(self.task.targets(train)).to(examples.table)
        held_out_targets = self.task.targets(validation)

        def loss(network: PairNetwork, rows: Tensor) -> Tensor:
            return network.loss(examples.batch(rows), targets[rows])

        def gradients(network: PairNetwork, rows: Tensor) -> loop.LossAndGradients:
            return network.loss_and_gradients(examples.batch(rows), targets[rows])

        for networks in zip(*phases, strict=True):
            by_seed: dict[int, PairNetwork] = {}  # The one network that is trained for each seed.
            stoppers = []
            for (model, seed), own in zip(seeds.items(), networks, strict=True):
                trained = by_seed.setdefault(seed, own)
                validate = partial(model._validate, own, trained, held_out, held_out_targets)
                stoppers.append(loop.EarlyStopping(own, validate, model.settings.patience))
            loop.train_networks(
                [*by_seed.values()], [*by_seed], len(train), loss, stoppers, settings, gradients
            )
        for model, stopper in zip(seeds, stoppers, strict=True):
            model.state["history"] = np.array(stopper.history)
            for name, value in model.network.state_dict().items():
                model.state[f"network.{name}"] = value.cpu().numpy()

    def _initialise(self, centre: np.ndarray, seed: int) -> list[PairNetwork]:
        """Forget any earlier training, and return the `phases` with new random weights."""
        self.state = {"centre": centre if self.settings.centre else np.zeros_like(centre)}
        self.__dict__.pop("network", None)
        with torch.random.fork_rng(devices=[]):
            # The weights are drawn on the CPU. `torch.manual_seed` would reseed any GPU as well.
            torch.default_generator.manual_seed(seed)
            return self.phases()

    def _validate(
        self, network: PairNetwork, trained: PairNetwork, held_out: PairTensors, labels: np.ndarray
    ) -> float:
        """Copy the weights of `trained` into `network`, and return its early-stopping score."""
        if network is not trained:
            network.load_state_dict(trained.state_dict())
        if self.settings.stop_on == "loss":
            targets = torch.tensor(labels).to(held_out.table)
            return -sum(
                network.loss(held_out.batch(rows), targets[rows]).item() * len(rows) / len(targets)
                for rows in torch.arange(len(targets)).split(SCORING_BATCH)
            )
        # A fixed threshold applies to the last phase only, since a pre-training phase may score on
        # another scale.
        fixed = self.fixed_threshold if network is self.network else None
        return best_threshold(held_out.apply(network), labels, self.task.objective, fixed)[1]
