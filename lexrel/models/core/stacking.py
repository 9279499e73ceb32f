"""Stacks networks of one shape into a single network, so that a GPU trains them all at once."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from torch import Tensor, nn
from torch.func import functional_call, stack_module_state, vmap

# Computes a network's loss on the training examples with the given indices.
Loss: TypeAlias = Callable[[Any, Tensor], Tensor]


class _WithLoss(nn.Module):
    """Makes a network's loss its `forward`, which is the only method `functional_call` can run."""

    def __init__(self, network: nn.Module, loss: Loss) -> None:
        super().__init__()
        self.network, self.loss = network, loss

    def forward(self, rows: Tensor) -> Tensor:
        return self.loss(self.network, rows)


def stack(
    networks: Sequence[nn.Module], loss: Loss
) -> tuple[list[Tensor], Callable[[Tensor], Tensor]]:
    """Return the weights to optimise, and a function that sums the networks' losses.

    The function takes a matrix of example indices, with one row for each network. Each network's
    own weights become views of the stacked ones, so that training updates them too.
    """
    if len(networks) == 1:
        return list(networks[0].parameters()), lambda rows: loss(networks[0], rows[0])
    members = [_WithLoss(network, loss) for network in networks]
    weights, _ = stack_module_state(members)
    for number, member in enumerate(members):
        for name, parameter in member.named_parameters():
            parameter.data = weights[name].detach()[number]
    losses = vmap(lambda slices, rows: functional_call(members[0], slices, rows))
    return list(weights.values()), lambda rows: losses(weights, rows).sum()
