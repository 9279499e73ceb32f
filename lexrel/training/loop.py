"""The one training loop: shuffled mini-batches, with the best validation epoch kept."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Literal, TypeVar

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from lexrel.errors import Diverged, LexrelError
from lexrel.progress import progress_bar
from lexrel.settings import Settings
from lexrel.training.stacking import stack

Network = TypeVar("Network", bound=nn.Module)


class TrainingSettings(Settings):
    optimizer: Literal["adam", "sgd"] = "adam"
    learning_rate: PositiveFloat = 0.001
    batch_size: PositiveInt = 64
    max_epochs: PositiveInt = 60
    patience: PositiveInt = 10
    halve_every: PositiveInt | None = None
    halve_unit: Literal["epochs", "batches"] = "epochs"
    min_learning_rate: NonNegativeFloat = 0.0
    device: Literal["auto", "cpu", "cuda"] = "auto"
    precision: Literal["float32", "bfloat16"] = "float32"
    # Whether a run's seeds are trained as one stacked network; None does so on CUDA.
    stack_seeds: bool | None = None

    def rate_at(self, epoch: int, batch: int) -> float:
        if self.halve_every is None:
            return self.learning_rate
        halvings = (epoch if self.halve_unit == "epochs" else batch) // self.halve_every
        return max(self.learning_rate * 0.5**halvings, self.min_learning_rate)

    def torch_device(self) -> torch.device:
        if self.device == "cuda" and not torch.cuda.is_available():
            raise LexrelError("device is cuda, but PyTorch finds no CUDA device")
        return torch.device("cuda" if self.device != "cpu" and torch.cuda.is_available() else "cpu")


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
    kind = torch.optim.Adam if settings.optimizer == "adam" else torch.optim.SGD
    optimizer = kind(weights, lr=settings.learning_rate, fused=True)
    shufflers = [torch.Generator().manual_seed(seed) for seed in seeds]
    watchers = [_EarlyStopping(settings.patience) for _ in networks]
    device, reduced, step = weights[0].device, settings.precision == "bfloat16", 0
    with progress_bar("epochs") as bar:
        for epoch in range(settings.max_epochs):
            orders = torch.stack([torch.randperm(examples, generator=g) for g in shufflers])
            for rows in orders.to(device).split(settings.batch_size, dim=1):
                optimizer.param_groups[0]["lr"] = settings.rate_at(epoch, step)
                optimizer.zero_grad()
                with torch.autocast(device.type, torch.bfloat16) if reduced else nullcontext():
                    value = losses(rows).sum()
                value.backward()
                optimizer.step()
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
