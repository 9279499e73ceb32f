"""Fits a linear layer to what the network and the lexicon say of labelled pairs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from lexrel.ready.labels import FINE, MIRROR
from lexrel.ready.layers.main_layer import Features, Layer, mirror_feature
from lexrel.ready.lexicon.evidence import LINKS

_DIGITS = 4
_STEPS = 300
_LEAST_VARIANCE = 0.01


class Examples(NamedTuple):
    features: Features
    # For each pair, the fine labels that agree with its set's label, which may be a coarse one.
    right: np.ndarray
    # The labels that the lexicon's rules exclude, whatever the layer says.
    ruled_out: np.ndarray
    weights: np.ndarray

    def part(self, rows: np.ndarray) -> "Examples":
        """Return these rows, with weights that add up to 1."""
        features = {name: column[rows] for name, column in self.features.items()}
        weights = self.weights[rows] / self.weights[rows].sum()
        return Examples(features, self.right[rows], self.ruled_out[rows], weights)


def _plain_readings(names: Sequence[str]) -> torch.Tensor:
    """Return two layers: one that repeats the network, and one with each link for its own label."""
    speaks_for = (
        {f"network {label}": label for label in FINE},
        {name: label for link, label in LINKS.items() for name in (link, f"{link} common")},
    )
    cells = [[[said.get(name) == label for label in FINE] for name in names] for said in speaks_for]
    return torch.tensor(cells, dtype=torch.float64)


def _inputs(examples: Examples) -> torch.Tensor:
    return torch.tensor(np.column_stack(list(examples.features.values())), dtype=torch.float64)


def _losses(scores: torch.Tensor, examples: Examples) -> torch.Tensor:
    """Return minus the log of the probability that the right labels get together."""
    scores = scores.masked_fill(torch.from_numpy(examples.ruled_out), -torch.inf)
    right = scores.masked_fill(torch.from_numpy(~examples.right), -torch.inf)
    return scores.logsumexp(1) - right.logsumexp(1)


def _fit(examples: Examples, penalty: float) -> torch.Tensor:
    """Minimise the log loss, plus `penalty` times the squared distance from the plain readings."""
    names, inputs = list(examples.features), _inputs(examples)
    plain, turned = _plain_readings(names), [names.index(mirror_feature(name)) for name in names]
    # The penalty is on the weights of standardised features, so that their units don't matter.
    variances = inputs.var(dim=0)
    spread = ((variances + variances[turned]) / 2 + _LEAST_VARIANCE).sqrt()[:, None]
    shares = torch.ones(len(plain), dtype=torch.float64, requires_grad=True)
    free = torch.zeros_like(plain[0], requires_grad=True)
    optimizer = torch.optim.LBFGS(
        [shares, free], max_iter=_STEPS, history_size=20, line_search_fn="strong_wolfe"
    )

    def weights() -> torch.Tensor:
        # Each weight is tied to its mirror image, so that (b, a) gets the mirror image of (a, b).
        return torch.tensordot(shares, plain, 1) + (free + free[turned][:, MIRROR]) / 2 / spread

    def objective() -> torch.Tensor:
        optimizer.zero_grad()
        loss = _losses(inputs @ weights(), examples) @ torch.from_numpy(examples.weights)
        (loss := loss + penalty * free.square().sum()).backward()
        return loss

    optimizer.step(objective)
    return weights().detach()


def held_out_losses(examples: Examples, penalty: float, folds: int) -> np.ndarray:
    """Return each pair's log loss under a layer that was fitted on the other folds."""
    fold = np.random.default_rng(0).permutation(len(examples.right)) % folds
    losses = np.empty(len(fold))
    for held_out in (fold == number for number in range(folds)):
        weights = _fit(examples.part(~held_out), penalty)
        asked = examples.part(held_out)
        losses[held_out] = _losses(_inputs(asked) @ weights, asked).numpy()
    return losses


def fit_layer(examples: Examples, penalty: float) -> Layer:
    weights = _fit(examples, penalty).numpy().round(_DIGITS).tolist()
    return {
        name: dict(zip(FINE, row, strict=True))
        for name, row in zip(examples.features, weights, strict=True)
    }
