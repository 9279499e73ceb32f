"""Measures what each optimisation gains over stock PyTorch and transformers, on one thread."""

from typing import cast
from unittest.mock import patch

import torch

import lexrel
from benchmarks.measuring import timed
from benchmarks.predicting import starter_pairs
from benchmarks.training import benchmark_data, benchmark_model
from lexrel.api.trained_judge import TrainedJudge
from lexrel.models.core.neural import PairNetwork
from lexrel.models.parasiamese import ParasiameseNetwork
from lexrel.pairs.table import pair_keys
from lexrel.vectors.pretrained import cross_encoder


def _narrowed_positions(pairs: int = 100) -> float:
    [reader] = cast(TrainedJudge, lexrel.load("fusion").judge).features.cross_encoders
    keys = pair_keys(starter_pairs(pairs))
    reader.embed(keys)
    seconds, _ = timed(reader.embed, keys)
    with patch.object(
        cross_encoder, "_network_for_length", lambda transformer, _: transformer.network
    ):
        return timed(reader.embed, keys)[0] / seconds


def _gradients_by_hand(repeats: int = 5) -> float:
    """Return the speed-up of the hand-written gradients over autograd.

    Timings vary by as much as the gain, so the fastest repeat of each is compared.
    """
    data = benchmark_data()
    ours, stock = [], []
    for _ in range(repeats):
        ours.append(timed(benchmark_model().fit, *data, 0)[0])
        with patch.object(ParasiameseNetwork, "loss_and_gradients", PairNetwork.loss_and_gradients):
            stock.append(timed(benchmark_model().fit, *data, 0)[0])
    return min(stock) / min(ours)


def measure() -> dict[str, float]:
    torch.set_num_threads(1)
    return {
        "narrowed_positions_speedup": _narrowed_positions(),
        "gradients_by_hand_speedup": _gradients_by_hand(),
    }
