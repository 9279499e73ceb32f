"""The hard pairs of probes.tsv, with which the cards show how a model goes wrong."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl


def read_probes() -> pl.DataFrame:
    """Return the columns `left`, `right` and `expected`."""
    probes = pl.read_csv(Path(__file__).with_name("probes.tsv"), separator="\t")
    return probes.select("left", "right", expected="label")


def probe_results(answers: Iterable[str]) -> list[dict[str, Any]]:
    """Return a record for each probe, given a model's label for each in order."""
    probes = read_probes().with_columns(answer=pl.Series(list(answers)))
    return probes.with_columns(is_right=pl.col("answer") == pl.col("expected")).to_dicts()
