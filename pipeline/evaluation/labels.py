"""The test labels, for the commands that should also work in a fresh clone."""

from functools import cache

from lexrel.errors import LexrelError
from lexrel.pairs.table import Pairs
from lexrel.progress import notify
from pipeline import paths
from pipeline.data.fetch import fetch
from pipeline.data.parse import parse
from pipeline.data.split import split as make_splits
from pipeline.params import load_params
from pipeline.tables import read_gold


@cache
def workspace_gold(group: str, dataset: str, split: str) -> "Pairs | None":
    """The workspace's test pairs. Git does not hold them, so a fresh clone has to make them."""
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
