"""Fits the main layer: a linear map from the network's and the lexicon's features to labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from lexrel.ready.labels import FINE, MIRROR
from lexrel.ready.layers.main_layer import Features, Layer, mirror_feature
from lexrel.ready.lexicon.evidence import LINKS

_DIGITS = 4
_STEPS = 300
_MIN_VARIANCE = 0.01


class LayerExamples(NamedTuple):
    """Training examples for the main layer. Each array has a row for each pair."""

    features: Features
    # For each pair, the fine labels that agree with its set's label, which may be a coarse one.
    right: np.ndarray
    # The labels that the lexicon's rules exclude, whatever the layer says.
    ruled_out: np.ndarray
    weights: np.ndarray

    def subset(self, rows: np.ndarray) -> "LayerExamples":
        """Return these rows, with weights that add up to 1."""
        features = {name: column[rows] for name, column in self.features.items()}
        weights = self.weights[rows] / self.weights[rows].sum()
        return LayerExamples(features, self.right[rows], self.ruled_out[rows], weights)


def _prior_layers(names: Sequence[str]) -> torch.Tensor:
    """Return the weights of two simple layers, towards a mix of which the fit is drawn.

    One repeats the network's answer. The other counts each link in the lexicon for its own label.
    """
    label_maps = (
        {f"network {label}": label for label in FINE},
        {name: label for link, label in LINKS.items() for name in (link, f"{link} common")},
    )
    layers = [[[m.get(name) == label for label in FINE] for name in names] for m in label_maps]
    return torch.tensor(layers, dtype=torch.float64)


def _inputs(examples: LayerExamples) -> torch.Tensor:
    return torch.tensor(np.column_stack(list(examples.features.values())), dtype=torch.float64)


def _losses(scores: torch.Tensor, examples: LayerExamples) -> torch.Tensor:
    """Return each pair's log loss, where the right labels' probabilities are added up."""
    scores = scores.masked_fill(torch.from_numpy(examples.ruled_out), -torch.inf)
    right = scores.masked_fill(torch.from_numpy(~examples.right), -torch.inf)
    return scores.logsumexp(1) - right.logsumexp(1)


def _fit(examples: LayerExamples, penalty: float) -> torch.Tensor:
    """Minimise the log loss, plus `penalty` times the squared distance from the prior layers."""
    names, inputs = list(examples.features), _inputs(examples)
    priors = _prior_layers(names)
    mirror_rows = [names.index(mirror_feature(name)) for name in names]
    # The penalty is on the weights of standardised features, so that their units don't matter.
    variances = inputs.var(dim=0)
    std = ((variances + variances[mirror_rows]) / 2 + _MIN_VARIANCE).sqrt()[:, None]
    shares = torch.ones(len(priors), dtype=torch.float64, requires_grad=True)
    deviation = torch.zeros_like(priors[0], requires_grad=True)
    optimizer = torch.optim.LBFGS(
        [shares, deviation], max_iter=_STEPS, history_size=20, line_search_fn="strong_wolfe"
    )

    def weights() -> torch.Tensor:
        # Each weight is tied to its mirror image, so that (b, a) gets the mirror image of (a, b).
        prior = torch.tensordot(shares, priors, 1)
        return prior + (deviation + deviation[mirror_rows][:, MIRROR]) / 2 / std

    def objective() -> torch.Tensor:
        optimizer.zero_grad()
        loss = _losses(inputs @ weights(), examples) @ torch.from_numpy(examples.weights)
        loss = loss + penalty * deviation.square().sum()
        loss.backward()
        return loss

    optimizer.step(objective)
    return weights().detach()


def held_out_losses(examples: LayerExamples, penalty: float, folds: int) -> np.ndarray:
    """Return each pair's log loss under a layer that was fitted on the other folds."""
    fold = np.random.default_rng(0).permutation(len(examples.right)) % folds
    losses = np.empty(len(fold))
    for held_out in (fold == number for number in range(folds)):
        weights = _fit(examples.subset(~held_out), penalty)
        tested = examples.subset(held_out)
        losses[held_out] = _losses(_inputs(tested) @ weights, tested).numpy()
    return losses


def fit_layer(examples: LayerExamples, penalty: float) -> Layer:
    """Fit on all the examples, and return each feature's weight for each label."""
    weights = _fit(examples, penalty).numpy().round(_DIGITS).tolist()
    return {
        name: dict(zip(FINE, row, strict=True))
        for name, row in zip(examples.features, weights, strict=True)
    }
