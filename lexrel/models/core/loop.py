"""The one training loop: shuffled mini-batches, with the best validation epoch kept."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, TypeVar

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn
from torch.optim.adam import adam

from lexrel.encoders.device import Device, uses_cuda
from lexrel.errors import Diverged
from lexrel.models.core.stacking import stack
from lexrel.progress import progress_bar
from lexrel.settings import Settings

Network = TypeVar("Network", bound=nn.Module)
# Moves the weights against these gradients, at this learning rate.
Descent: TypeAlias = Callable[[list[Tensor], float], None]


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
    # Whether a run's seeds are trained as one stacked network; None does so on CUDA.
    stack_seeds: bool | None = None

    def rate_at(self, epoch: int, batch: int) -> float:
        if self.halve_every is None:
            return self.learning_rate
        halvings = (epoch if self.halve_unit == "epochs" else batch) // self.halve_every
        # The floor only ends the halving. It never lifts a rate that starts below it.
        floor = min(self.min_learning_rate, self.learning_rate)
        return max(self.learning_rate * 0.5**halvings, floor)

    def torch_device(self) -> torch.device:
        return torch.device("cuda" if uses_cuda(self.device) else "cpu")


def _adam(weights: list[Tensor]) -> Descent:
    """PyTorch's fused Adam. Its optimizer classes import the compiler, which takes seconds."""
    means, squares = ([torch.zeros_like(weight) for weight in weights] for _ in range(2))
    steps = [torch.zeros((), device=weight.device) for weight in weights]
    fixed: dict[str, Any] = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "weight_decay": 0}
    fixed |= {"fused": True, "amsgrad": False, "maximize": False}

    def descend(gradients: list[Tensor], rate: float) -> None:
        with torch.no_grad():
            adam(weights, gradients, means, squares, [], steps, lr=rate, **fixed)

    return descend


def _sgd(weights: list[Tensor]) -> Descent:
    def descend(gradients: list[Tensor], rate: float) -> None:
        for weight, gradient in zip(weights, gradients, strict=True):
            weight.detach().sub_(gradient, alpha=rate)

    return descend


@dataclass
class _EarlyStopping:
    patience: int
    history: list[float] = field(default_factory=list)
    best_weights: dict[str, Tensor] = field(default_factory=dict)

    @property
    def stopped(self) -> bool:
        if not self.history:
            return False
        return len(self.history) - 1 - self.history.index(max(self.history)) >= self.patience

    def record(self, value: float, network: nn.Module) -> None:
        if not self.history or value > max(self.history):
            self.best_weights = {name: w.clone() for name, w in network.state_dict().items()}
        self.history.append(value)


def train_networks(
    networks: Sequence[Network],
    seeds: Sequence[int],
    examples: int,
    loss: Callable[[Network, Tensor], Tensor],
    validate: Callable[[Network], float],
    settings: TrainingSettings,
) -> list[list[float]]:
    """Minimise `loss`, maximise `validate`, and return the latter for each network and epoch.

    Several networks are trained stacked, each with its own batches and its own early stop.
    """
    weights, losses = stack(networks, loss)
    descend = _adam(weights) if settings.optimizer == "adam" else _sgd(weights)
    shufflers = [torch.Generator().manual_seed(seed) for seed in seeds]
    watchers = [_EarlyStopping(settings.patience) for _ in networks]
    device, reduced, step = weights[0].device, settings.precision == "bfloat16", 0
    with progress_bar("epochs") as bar:
        for epoch in range(settings.max_epochs):
            orders = torch.stack([torch.randperm(examples, generator=g) for g in shufflers])
            for rows in orders.to(device).split(settings.batch_size, dim=1):
                with torch.autocast(device.type, torch.bfloat16) if reduced else nullcontext():
                    value = losses(rows)
                gradients = torch.autograd.grad(value, weights, materialize_grads=True)
                descend([each.contiguous() for each in gradients], settings.rate_at(epoch, step))
                step += 1
            if not value.isfinite():
                raise Diverged("training diverged; lower learning_rate or input_norm")
            with torch.no_grad():
                for network, watcher in zip(networks, watchers, strict=True):
                    if not watcher.stopped:
                        watcher.record(validate(network), network)
            if all(watcher.stopped for watcher in watchers):
                break
            bar.update()
    for network, watcher in zip(networks, watchers, strict=True):
        network.load_state_dict(watcher.best_weights)
    return [watcher.history for watcher in watchers]
