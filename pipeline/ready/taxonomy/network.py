"""Fits one round's scorer, by the log loss of the right parent among a term's candidates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from lexrel.uses.taxonomy.weights import Scorer
from pipeline.ready.taxonomy.settings import TaxonomySettings

_NEVER = -1e4


class Examples(NamedTuple):
    """Arrays with a row for each term. The first three have a column for each candidate."""

    clues: np.ndarray
    asked: np.ndarray
    right: np.ndarray
    weights: np.ndarray


def fit_scorer(
    names: list[str], examples: Examples, rows: np.ndarray, settings: TaxonomySettings, seed: int
) -> Scorer:
    torch.manual_seed(seed)
    clues, asked, right, weights = map(torch.from_numpy, examples)
    # A last column, with a logit of 0, stands for "none of these".
    right = torch.cat([right, ~right.any(dim=1, keepdim=True)], dim=1)
    chosen = torch.from_numpy(rows)
    mean = torch.einsum("tc,tcf->f", asked.float(), clues) / asked.sum()
    inner, outer = torch.nn.Linear(len(names), settings.hidden), torch.nn.Linear(settings.hidden, 1)
    batches = [
        batch
        for _ in range(settings.epochs)
        for batch in chosen[torch.randperm(len(chosen))].split(settings.batch_size)
    ]
    parameters = [*inner.parameters(), *outer.parameters()]
    adam = torch.optim.Adam(parameters, settings.learning_rate, weight_decay=settings.weight_decay)
    schedule = torch.optim.lr_scheduler.LinearLR(adam, 1, 0, len(batches))
    for batch in batches:
        logits = outer(inner(clues[batch] - mean).relu())[..., 0].masked_fill(~asked[batch], _NEVER)
        logs = torch.nn.functional.pad(logits, (0, 1)).log_softmax(dim=1)
        losses = -logs.masked_fill(~right[batch], _NEVER).logsumexp(dim=1)
        adam.zero_grad()
        (losses * weights[batch]).mean().backward()
        adam.step()
        schedule.step()
    layers = (inner.weight.T, inner.bias - inner.weight @ mean, outer.weight[0], outer.bias[0])
    return Scorer(names, *(layer.detach().numpy() for layer in layers))


def averaged(scorers: Sequence[Scorer]) -> Scorer:
    """Return one wider network, whose logit is the mean of theirs."""
    clues, hidden, bias, output, offset = zip(*scorers, strict=True)
    return Scorer(
        clues[0],
        np.hstack(hidden),
        np.hstack(bias),
        np.hstack(output) / len(scorers),
        np.mean(offset, axis=0),
    )
