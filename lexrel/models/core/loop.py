"""The training loop of the small networks: shuffled mini-batches, with early stopping."""

import math
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any, Literal, SupportsFloat, TypeAlias

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from lexrel.encoders.device import Device
from lexrel.errors import Diverged
from lexrel.models.core.stacking import Loss, stack
from lexrel.progress import progress_bar
from lexrel.settings import Settings

# A loss, and the gradient of each of a network's parameters.
LossAndGradients: TypeAlias = tuple[SupportsFloat, Sequence[Tensor]]


class TrainingSettings(Settings):
    """The optimizer, the learning rate's schedule, early stopping and the hardware."""

    optimizer: Literal["adam", "sgd"] = "adam"
    learning_rate: PositiveFloat = 0.001
    batch_size: PositiveInt = 64
    max_epochs: PositiveInt = 60
    # Training stops after this many epochs without a better validation score.
    patience: PositiveInt = 10
    # The learning rate is halved after every so many epochs or batches. None keeps it constant.
    halve_every: PositiveInt | None = None
    halve_unit: Literal["epochs", "batches"] = "epochs"
    min_learning_rate: NonNegativeFloat = 0.0
    device: Device = "auto"
    precision: Literal["float32", "bfloat16"] = "float32"
    # Whether to train all seeds at once, as one stacked network. None means only on CUDA.
    stack_seeds: bool | None = None

    def rate_at(self, epoch: int, batch: int) -> float:
        """Return the learning rate. Both numbers count from the start of training."""
        if self.halve_every is None:
            return self.learning_rate
        halvings = (epoch if self.halve_unit == "epochs" else batch) // self.halve_every
        # min_learning_rate only stops the halving. It never raises a rate that starts below it.
        floor = min(self.min_learning_rate, self.learning_rate)
        return max(self.learning_rate * 0.5**halvings, floor)


def _optimizer(name: str, weights: list[Tensor]) -> Callable[[list[Tensor], float], None]:
    """Return a function that updates the weights in place, given gradients and a learning rate.

    It calls PyTorch's kernels directly, because the classes of `torch.optim` import PyTorch's
    compiler, which takes seconds.
    """
    weights = [weight.detach() for weight in weights]
    if name == "sgd":
        return lambda gradients, rate: torch._foreach_sub_(weights, gradients, alpha=rate)
    means, squares = ([torch.zeros_like(weight) for weight in weights] for _ in range(2))
    step = torch.zeros((), device=weights[0].device)
    defaults: dict[str, Any] = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "weight_decay": 0.0}
    defaults |= {"amsgrad": False, "maximize": False}

    def adam(gradients: list[Tensor], rate: float) -> None:
        steps = [step.add_(1)] * len(weights)
        torch._fused_adam_(weights, gradients, means, squares, [], steps, lr=rate, **defaults)

    return adam


@dataclass
class EarlyStopping:
    """Scores a network after each epoch, and keeps its weights from the best one."""

    network: nn.Module
    # Returns the validation score, of which higher is better.
    validate: Callable[[], float]
    patience: int
    history: list[float] = field(default_factory=list)
    best_weights: dict[str, Tensor] = field(default_factory=dict)
    epochs_since_best: int = 0

    @property
    def stopped(self) -> bool:
        """Whether the last `patience` epochs have brought no better score."""
        return self.epochs_since_best >= self.patience

    @torch.no_grad()
    def record_epoch(self) -> None:
        """Score the network as it is now, and copy its weights if the score is the best so far."""
        score = self.validate()
        self.epochs_since_best += 1
        if not self.history or score > max(self.history):
            self.best_weights = {name: w.clone() for name, w in self.network.state_dict().items()}
            self.epochs_since_best = 0
        self.history.append(score)


def by_autograd(loss: Tensor, weights: list[Tensor]) -> LossAndGradients:
    """Return a loss and its gradients. A weight that the loss does not use gets zeros."""
    return loss.detach(), torch.autograd.grad(loss, weights, materialize_grads=True)


def train_networks(
    networks: Sequence[nn.Module],
    seeds: Sequence[int],
    examples: int,
    loss: Loss,
    stoppers: Sequence[EarlyStopping],
    settings: TrainingSettings,
    loss_and_gradients: Callable[[Any, Tensor], LossAndGradients] | None = None,
) -> None:
    """Minimise `loss` until all `stoppers` have stopped, and restore each one's best weights.

    `examples` is the number of training examples, and each network's seed orders its batches.
    Several networks are trained as one stacked network. For a single one, `loss_and_gradients`
    replaces autograd, if it is given. It takes the same arguments as `loss`.
    """
    weights, total_loss = stack(networks, loss)
    update = _optimizer(settings.optimizer, weights)
    shufflers = [torch.Generator().manual_seed(seed) for seed in seeds]
    device, in_bfloat16, step = weights[0].device, settings.precision == "bfloat16", 0
    with progress_bar("epochs") as bar:
        for epoch in range(settings.max_epochs):
            orders = torch.stack([torch.randperm(examples, generator=g) for g in shufflers])
            for rows in orders.to(device).split(settings.batch_size, dim=1):
                with torch.autocast(device.type, torch.bfloat16) if in_bfloat16 else nullcontext():
                    if loss_and_gradients and len(networks) == 1:
                        value, gradients = loss_and_gradients(networks[0], rows[0])
                    else:
                        value, gradients = by_autograd(total_loss(rows), weights)
                update([each.contiguous() for each in gradients], settings.rate_at(epoch, step))
                step += 1
            # Reading a loss makes a GPU wait, so only the epoch's last one is checked.
            if not math.isfinite(value):
                raise Diverged("training diverged; lower learning_rate or input_norm")
            for stopper in stoppers:
                if not stopper.stopped:
                    stopper.record_epoch()
            if all(stopper.stopped for stopper in stoppers):
                break
            bar.update()
    for stopper in stoppers:
        stopper.network.load_state_dict(stopper.best_weights)
