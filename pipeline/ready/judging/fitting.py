"""Fits a linear layer to what the network and the lexicon say of labelled pairs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from lexrel.ready.labels import FINE, MIRROR
from lexrel.ready.lexicon.evidence import LINKS
from lexrel.ready.weighing import Features, Layer, mirrored

_DIGITS = 4


class Examples(NamedTuple):
    features: Features
    # For each pair, the fine labels that agree with its set's label. Some sets have only coarse ones.
    right: np.ndarray
    # The labels that the lexicon's rules exclude, whatever the layer says.
    ruled_out: np.ndarray
    # The weights add up to 1.
    weights: np.ndarray


def _plain_readings(names: Sequence[str]) -> torch.Tensor:
    """Return two layers: one that repeats the network, and one with each link for its own label."""
    speaks_for = (
        {f"network {label}": label for label in FINE},
        {name: label for link, label in LINKS.items() for name in (link, f"{link} common")},
    )
    cells = [[[said.get(name) == label for label in FINE] for name in names] for said in speaks_for]
    return torch.tensor(cells, dtype=torch.float64)


def _losses(weights: torch.Tensor, examples: Examples) -> torch.Tensor:
    inputs = torch.tensor(np.column_stack(list(examples.features.values())), dtype=torch.float64)
    scores = (inputs @ weights).masked_fill(torch.tensor(examples.ruled_out), -torch.inf)
    return scores.logsumexp(1) - scores.masked_fill(
        torch.tensor(~examples.right), -torch.inf
    ).logsumexp(1)


def _fit(examples: Examples, penalty: float) -> torch.Tensor:
    """Minimise the log loss, plus `penalty` times the squared distance from the plain readings."""
    names = list(examples.features)
    plain, turned = _plain_readings(names), [names.index(mirrored(name)) for name in names]
    shares = torch.ones(len(plain), dtype=torch.float64, requires_grad=True)
    free = torch.zeros_like(plain[0], requires_grad=True)
    optimizer = torch.optim.LBFGS(
        [shares, free], max_iter=500, history_size=30, line_search_fn="strong_wolfe"
    )

    def weights() -> torch.Tensor:
        # Each weight is tied to its mirror image, so that (b, a) gets the mirror image of (a, b).
        return torch.tensordot(shares, plain, 1) + (free + free[turned][:, MIRROR]) / 2

    def objective() -> torch.Tensor:
        optimizer.zero_grad()
        loss = _losses(weights(), examples) @ torch.tensor(examples.weights)
        (loss := loss + penalty * free.square().sum()).backward()
        return loss

    optimizer.step(objective)
    return weights().detach()


def _part(examples: Examples, rows: np.ndarray) -> Examples:
    features = {name: column[rows] for name, column in examples.features.items()}
    weights = examples.weights[rows]
    return Examples(
        features, examples.right[rows], examples.ruled_out[rows], weights / weights.sum()
    )


def held_out_losses(examples: Examples, penalty: float, folds: int) -> np.ndarray:
    """Return each pair's log loss under a layer that was fitted on the other folds."""
    fold = np.random.default_rng(0).permutation(len(examples.right)) % folds
    losses = np.empty(len(fold))
    for held_out in (fold == number for number in range(folds)):
        weights = _fit(_part(examples, ~held_out), penalty)
        losses[held_out] = _losses(weights, _part(examples, held_out)).numpy()
    return losses


def fit_layer(examples: Examples, penalty: float) -> Layer:
    weights = _fit(examples, penalty).numpy().round(_DIGITS).tolist()
    return {
        name: dict(zip(FINE, row, strict=True))
        for name, row in zip(examples.features, weights, strict=True)
    }
