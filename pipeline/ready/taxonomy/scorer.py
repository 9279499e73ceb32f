"""Fits one round's scorer, by the log loss of the right parent among a term's candidates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from lexrel.uses.taxonomy.model.weights import Scorer
from pipeline.ready.taxonomy.settings import TaxonomySettings

_MASKED_LOGIT = -1e4


class ScorerExamples(NamedTuple):
    """Arrays with a row for each term. The first three have a column for each candidate."""

    features: np.ndarray
    mask: np.ndarray
    is_parent: np.ndarray
    weights: np.ndarray


def fit_scorer(
    names: list[str],
    examples: ScorerExamples,
    rows: np.ndarray,
    settings: TaxonomySettings,
    seed: int,
) -> Scorer:
    """Train a scorer with Adam on these `rows` of the examples. `names` lists the features."""
    torch.manual_seed(seed)
    features, mask, is_parent, weights = map(torch.from_numpy, examples)
    # A last column, with a logit of 0, stands for "none of these".
    is_parent = torch.cat([is_parent, ~is_parent.any(dim=1, keepdim=True)], dim=1)
    chosen = torch.from_numpy(rows)
    mean = torch.einsum("tc,tcf->f", mask.float(), features) / mask.sum()
    inner, outer = torch.nn.Linear(len(names), settings.hidden), torch.nn.Linear(settings.hidden, 1)
    linear = torch.zeros(len(names), requires_grad=True)
    batches = [
        batch
        for _ in range(settings.epochs)
        for batch in chosen[torch.randperm(len(chosen))].split(settings.batch_size)
    ]
    parameters = [*inner.parameters(), *outer.parameters(), linear]
    adam = torch.optim.Adam(parameters, settings.learning_rate, weight_decay=settings.weight_decay)
    schedule = torch.optim.lr_scheduler.LinearLR(adam, 1, 0, len(batches))
    for batch in batches:
        centred = features[batch] - mean
        logits = outer(inner(centred).relu())[..., 0] + centred @ linear
        logs = torch.nn.functional.pad(logits.masked_fill(~mask[batch], _MASKED_LOGIT), (0, 1))
        logs = logs.log_softmax(dim=1)
        losses = -logs.masked_fill(~is_parent[batch], _MASKED_LOGIT).logsumexp(dim=1)
        adam.zero_grad()
        (losses * weights[batch]).mean().backward()
        adam.step()
        schedule.step()
    # The centring of the features is folded into the biases.
    bias, offset = inner.bias - inner.weight @ mean, outer.bias[0] - linear @ mean
    layers = (inner.weight.T, bias, outer.weight[0], linear, offset)
    return Scorer(names, *(layer.detach().numpy() for layer in layers))


def average_scorers(scorers: Sequence[Scorer]) -> Scorer:
    """Return one wider network, whose logit is the mean of theirs."""
    names, hidden, bias, output, linear, offset = zip(*scorers, strict=True)
    return Scorer(
        names[0],
        np.hstack(hidden),
        np.hstack(bias),
        np.hstack(output) / len(scorers),
        np.mean(linear, axis=0),
        np.mean(offset, axis=0),
    )
