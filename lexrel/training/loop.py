"""The one training loop: shuffled mini-batches, with the best validation epoch kept."""

import copy
from collections.abc import Callable
from typing import Literal

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from lexrel.errors import LexrelError
from lexrel.progress import progress_bar
from lexrel.settings import Settings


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

    def rate_at(self, epoch: int, batch: int) -> float:
        if self.halve_every is None:
            return self.learning_rate
        halvings = (epoch if self.halve_unit == "epochs" else batch) // self.halve_every
        return max(self.learning_rate * 0.5**halvings, self.min_learning_rate)

    def torch_device(self) -> torch.device:
        if self.device == "cuda" and not torch.cuda.is_available():
            raise LexrelError("device is cuda, but PyTorch finds no CUDA device")
        return torch.device("cuda" if self.device != "cpu" and torch.cuda.is_available() else "cpu")


def train_network(
    network: nn.Module,
    examples: int,
    loss: Callable[[Tensor], Tensor],
    validate: Callable[[], float],
    settings: TrainingSettings,
) -> list[float]:
    """Minimise `loss(rows)`, maximise `validate()`, and return the latter for each epoch."""
    kind = torch.optim.Adam if settings.optimizer == "adam" else torch.optim.SGD
    optimizer = kind(network.parameters(), lr=settings.learning_rate, fused=True)
    history: list[float] = []
    best, best_epoch, step = {}, 0, 0
    with progress_bar("epochs") as bar:
        for epoch in range(settings.max_epochs):
            for rows in torch.randperm(examples).split(settings.batch_size):
                optimizer.param_groups[0]["lr"] = settings.rate_at(epoch, step)
                optimizer.zero_grad()
                value = loss(rows)
                value.backward()
                optimizer.step()
                step += 1
            if not value.isfinite():
                raise LexrelError("training diverged; lower learning_rate or input_norm")
            with torch.no_grad():
                history.append(validate())
            if not best or history[-1] > history[best_epoch]:
                best, best_epoch = copy.deepcopy(network.state_dict()), epoch
            if epoch - best_epoch >= settings.patience:
                break
            bar.update()
    network.load_state_dict(best)
    return history
