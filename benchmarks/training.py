"""Times fifteen epochs of the best repelling variant against a plain loop, on one thread."""

from typing import Any, cast
from unittest.mock import patch

import torch
from torch.utils.flop_counter import FlopCounterMode

from benchmarks.measuring import timed
from benchmarks.plain import train_plainly
from lexrel.encoders import products
from lexrel.models.core.features import Features
from lexrel.models.parasiamese import Parasiamese
from lexrel.pairs.table import Pairs
from pipeline.params import load_params
from pipeline.tables import read_split
from pipeline.training.models import create_model, stored_features

BEST = "repelling-pair-sym-twin"
EPOCHS = 15
REPEATS = 2


def benchmark_model(**changes: Any) -> Parasiamese:
    settings = {"max_epochs": EPOCHS, "patience": EPOCHS, "device": "cpu"} | changes
    return cast(Parasiamese, create_model(load_params(), "antonymy", BEST, settings))


def benchmark_data() -> tuple[Pairs, Pairs, Features]:
    train, validation, _ = read_split("antonymy", "nguyen-adjective", "random")
    return train, validation, stored_features("antonymy", benchmark_model())


@torch.no_grad()
def _product_rate() -> float:
    """Measure the floating-point operations per second of a large float32 matrix product."""
    matrix = torch.randn(1536, 1536)
    return 2 * 1536**3 / min(timed(products.linear, matrix, matrix)[0] for _ in range(8))


def measure() -> dict[str, float]:
    torch.set_num_threads(1)
    data = benchmark_data()

    def ours(**changes: Any) -> float:
        model = benchmark_model(**changes)
        model.fit(*data, seed=0)
        return float(model.state["history"].max())

    # The FLOP counter does not see oneDNN's matrix products, so oneDNN is off while it counts.
    with FlopCounterMode(display=False) as counter, patch.object(products, "USE_ONEDNN", False):
        ours()
    ours(max_epochs=2)  # This warms up, and lets oneDNN compile its kernels.
    runs = [(timed(train_plainly, benchmark_model(), *data), timed(ours)) for _ in range(REPEATS)]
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
