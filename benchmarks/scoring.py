"""`lexrel evaluate` on a million predictions, against the same on a tenth of them."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks.measuring import command_cost

WORDS = 50_000
_RELATIONS = np.array(["antonym", "synonym", "hypernym", "hyponym", "other"])
# Each kind of label, as a function of a normal variable.
_KINDS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "labels": lambda values: _RELATIONS[np.digitize(values, [-1, -0.3, 0.3, 1])],
    "ratings": lambda values: values.round(6),
}


def _cost(kind: str, pairs: int) -> tuple[float, float]:
    """The predictions are shuffled, so that they cannot be matched by position."""
    random = np.random.default_rng(0)
    words = np.char.add(
        "word", np.stack(np.divmod(random.choice(WORDS**2, pairs, False), WORDS)).astype(str)
    )
    truth, errors = random.normal(size=(2, pairs))
    gold = pl.DataFrame({"left": words[0], "right": words[1], "label": _KINDS[kind](truth)})
    said = gold.with_columns(label=_KINDS[kind](truth + errors / 2))
    with TemporaryDirectory() as folder:
        gold.write_csv(Path(folder, "gold.csv"))
        said.sample(fraction=1, shuffle=True, seed=0).write_csv(Path(folder, "said.csv"))
        return command_cost(
            "evaluate", Path(folder, "gold.csv"), "--predictions", Path(folder, "said.csv")
        )


def measure(pairs: int = 1_000_000) -> dict[str, float]:
    figures: dict[str, float] = {}
    for kind in _KINDS:
        (small_seconds, _), (seconds, peak) = _cost(kind, pairs // 10), _cost(kind, pairs)
        figures |= {
            f"scoring_{kind}_time_growth": seconds / small_seconds,
            f"scoring_{kind}_seconds": seconds,
            f"scoring_{kind}_peak_mb": peak,
        }
    return figures
