"""What `diff` and `versus` share: an option, the test labels, and the cells of a verdict."""

from functools import cache
from typing import Annotated

import typer

from lexrel.errors import LexrelError
from lexrel.evaluation.significance import Effect, holm, verdict
from lexrel.pairs.table import Pairs
from lexrel.progress import notify
from pipeline import paths
from pipeline.data.fetch import fetch
from pipeline.data.parse import parse
from pipeline.data.split import split as make_splits
from pipeline.params import load_params
from pipeline.tables import read_gold

ByDataset = Annotated[bool, typer.Option("--by-dataset", help="Test each dataset by itself.")]


@cache
def workspace_gold(group: str, dataset: str, split: str) -> "Pairs | None":
    """Return the labelled test pairs of a split, or None if they cannot be had.

    Git does not hold them, so in a fresh clone this first fetches, parses and splits the group.
    """
    if not (paths.GOLD / group / dataset / f"{split}.parquet").exists():
        described = load_params().datasets.get(group, {}).get(dataset)
        if not described or split not in described.splits:
            return None
        notify(f"making the splits of {group}, for their test labels")
        try:
            for stage in (fetch, parse, make_splits):
                stage(group)
        except LexrelError as error:
            notify(f"they could not be made: {error}")
            return None
    return read_gold(group, dataset, split)


def verdict_cells(effects: list[Effect]) -> list[list[str]]:
    """Give each effect's difference, interval and verdict. The verdicts have Holm's correction."""
    cells = []
    corrected = holm([effect.p_value for effect in effects])
    for (difference, low, high, _), p_value in zip(effects, corrected, strict=True):
        outcome = verdict(difference, p_value, "better", "worse")
        cells.append([f"{difference:+.3f}", f"{low:+.3f} to {high:+.3f}", outcome])
    return cells
