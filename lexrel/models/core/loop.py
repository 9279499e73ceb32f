"""The training loop of the small networks: shuffled mini-batches, with early stopping."""

import math
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any, Literal, SupportsFloat, TypeAlias, TypeVar

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from lexrel.encoders.device import Device
from lexrel.errors import Diverged
from lexrel.models.core.stacking import stack
from lexrel.progress import progress_bar
from lexrel.settings import Settings

Network = TypeVar("Network", bound=nn.Module)
# An optimizer's step, which takes the gradients and the learning rate.
Descent: TypeAlias = Callable[[list[Tensor], float], None]
# A loss, and the gradient of each of a network's parameters.
Differentiated: TypeAlias = tuple[SupportsFloat, Sequence[Tensor]]
# Computes the loss and the gradients of a network on some rows of the training examples.
Differentiate: TypeAlias = Callable[[Any, Tensor], Differentiated]


class TrainingSettings(Settings):
    optimizer: Literal["adam", "sgd"] = "adam"
    learning_rate: PositiveFloat = 0.001
    batch_size: PositiveInt = 64
    max_epochs: PositiveInt = 60
    patience: PositiveInt = 10
    halve_every: PositiveInt | None = None
    halve_unit: Literal["epochs", "batches"] = "epochs"
    min_learning_rate: NonNegativeFloat = 0.0
    device: Device = "auto"
    precision: Literal["float32", "bfloat16"] = "float32"
    # Whether to train all seeds at once, as one stacked network. None means only on CUDA.
    stack_seeds: bool | None = None

    def rate_at(self, epoch: int, batch: int) -> float:
        if self.halve_every is None:
            return self.learning_rate
        halvings = (epoch if self.halve_unit == "epochs" else batch) // self.halve_every
        # min_learning_rate only stops the halving. It never raises a rate that starts below it.
        floor = min(self.min_learning_rate, self.learning_rate)
        return max(self.learning_rate * 0.5**halvings, floor)


def _adam(weights: list[Tensor]) -> Descent:
    """Call PyTorch's fused Adam directly.

    PyTorch's optimizer classes import its compiler, which takes seconds.
    """
    means, squares = ([torch.zeros_like(weight) for weight in weights] for _ in range(2))
    step = torch.zeros((), device=weights[0].device)
    fixed: dict[str, Any] = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "weight_decay": 0.0}
    fixed |= {"amsgrad": False, "maximize": False}
    detached, steps = [weight.detach() for weight in weights], [step] * len(weights)

    def descend(gradients: list[Tensor], rate: float) -> None:
        step.add_(1)
        torch._fused_adam_(detached, gradients, means, squares, [], steps, lr=rate, **fixed)

    return descend


def _sgd(weights: list[Tensor]) -> Descent:
    def descend(gradients: list[Tensor], rate: float) -> None:
        for weight, gradient in zip(weights, gradients, strict=True):
            weight.detach().sub_(gradient, alpha=rate)

    return descend


@dataclass
class EarlyStopping:
    """Scores a network after each epoch, and keeps its weights from the best one."""

    network: nn.Module
    # Returns the validation score, of which higher is better.
    validate: Callable[[], float]
    patience: int
    history: list[float] = field(default_factory=list)
    best_weights: dict[str, Tensor] = field(default_factory=dict)

    @property
    def stopped(self) -> bool:
        if not self.history:
            return False
        return len(self.history) - 1 - self.history.index(max(self.history)) >= self.patience

    @torch.no_grad()
    def watch(self) -> None:
        value = self.validate()
        if not self.history or value > max(self.history):
            self.best_weights = {name: w.clone() for name, w in self.network.state_dict().items()}
        self.history.append(value)


def by_autograd(value: Tensor, weights: list[Tensor]) -> Differentiated:
    return value.detach(), torch.autograd.grad(value, weights, materialize_grads=True)


def train_networks(
    networks: Sequence[Network],
    seeds: Sequence[int],
    examples: int,
    loss: Callable[[Network, Tensor], Tensor],
    watchers: Sequence[EarlyStopping],
    settings: TrainingSettings,
    differentiate: Differentiate | None = None,
) -> None:
    """Minimise `loss` until all `watchers` have stopped, and restore each one's best weights.

    Several networks are trained as one stacked network, each on its own order of batches. For a
    single network, `differentiate` may compute the gradients in place of autograd.
    """
    weights, losses = stack(networks, loss)
    descend = _adam(weights) if settings.optimizer == "adam" else _sgd(weights)
    shufflers = [torch.Generator().manual_seed(seed) for seed in seeds]
    device, reduced, step = weights[0].device, settings.precision == "bfloat16", 0
    with progress_bar("epochs") as bar:
        for epoch in range(settings.max_epochs):
            orders = torch.stack([torch.randperm(examples, generator=g) for g in shufflers])
            for rows in orders.to(device).split(settings.batch_size, dim=1):
                with torch.autocast(device.type, torch.bfloat16) if reduced else nullcontext():
                    if differentiate and len(networks) == 1:
                        value, gradients = differentiate(networks[0], rows[0])
                    else:
                        value, gradients = by_autograd(losses(rows), weights)
                descend([each.contiguous() for each in gradients], settings.rate_at(epoch, step))
                step += 1
            if not math.isfinite(value):
                raise Diverged("training diverged; lower learning_rate or input_norm")
            for watcher in watchers:
                if not watcher.stopped:
                    watcher.watch()
            if all(watcher.stopped for watcher in watchers):
                break
            bar.update()
    for watcher in watchers:
        watcher.network.load_state_dict(watcher.best_weights)
