"""Limits a stage to some groups, so that one paper's results need not wait for the other's data."""

from typing import Annotated, Any

import typer

from pipeline.params import Params, check_names
from pipeline.tables import has_facts, read_facts

Groups = Annotated[
    list[str] | None,
    typer.Argument(help="Only these groups, keeping the others' figures as they are; all if none."),
]


def benchmark_groups(params: Params, named: list[str] | None = None) -> list[str]:
    """List the groups whose scores are reported, or only those of them that are `named`."""
    every = [group for group in params.datasets if params.groups[group].benchmark]
    check_names(named or (), every, "benchmark group")
    return [group for group in every if not named or group in named]


def kept_rows(params: Params, named: list[str] | None, facts: str) -> list[dict[str, Any]]:
    """Return the stored rows of the groups that were not named, which the stage keeps unchanged."""
    rest = set(benchmark_groups(params)) - set(benchmark_groups(params, named))
    return [row for row in read_facts(facts) if row["group"] in rest] if has_facts(facts) else []
