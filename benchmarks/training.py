"""Fifteen epochs of the best repelling variant on one thread, against the plain loop."""

from typing import Any, cast

import torch
from torch.utils.flop_counter import FlopCounterMode

from benchmarks.measuring import timed
from benchmarks.plain import train_plainly
from lexrel.linear import linear
from lexrel.models.parasiamese import Parasiamese
from pipeline.training.features import Tables
from pipeline.params import load_params
from pipeline.training.runs import create_model
from pipeline.tables import read_split

BEST = "repelling-pair-sym-twin"
EPOCHS = 15
REPEATS = 2


def _model(**changes: Any) -> Parasiamese:
    settings = {"max_epochs": EPOCHS, "patience": EPOCHS, "device": "cpu"} | changes
    return cast(Parasiamese, create_model(load_params(), "antonymy", BEST, settings))


@torch.no_grad()
def _product_rate() -> float:
    """Operations a second in a large float32 matrix product, by the quicker library."""
    matrix = torch.randn(1536, 1536)
    return (
        2 * 1536**3 / min(timed(product, matrix, matrix)[0] for product in (torch.mm, linear) * 8)
    )


def measure() -> dict[str, float]:
    torch.set_num_threads(1)
    train, validation, _ = read_split("antonymy", "nguyen-adjective", "random")
    data = train, validation, Tables.of(_model(), "antonymy").features

    def ours(**changes: Any) -> float:
        model = _model(**changes)
        model.fit(*data, seed=0)
        return float(model.state["history"].max())

    # The counter cannot see oneDNN's products. This run also warms up.
    without_onednn = torch.backends.mkldnn.flags(enabled=False, allow_tf32=None)
    with without_onednn, FlopCounterMode(display=False) as counter:
        ours()
    runs = [(timed(train_plainly, _model(), *data), timed(ours)) for _ in range(REPEATS)]
    (plain_seconds, plain_f1), (seconds, f1) = map(min, zip(*runs, strict=True))
    bf16_seconds, bf16_f1 = timed(lambda: ours(precision="bfloat16"))
    rate = _product_rate()
    return {
        "train_speedup": plain_seconds / seconds,
        "train_speedup_bf16": plain_seconds / bf16_seconds,
        "train_plain_seconds": plain_seconds,
        "train_seconds": seconds,
        "train_bf16_seconds": bf16_seconds,
        "train_plain_f1": plain_f1,
        "train_f1": f1,
        "train_bf16_f1": bf16_f1,
        "matmul_gflops": rate / 1e9,
        "train_matmul_share": counter.get_total_flops() / seconds / rate,
    }
