from typing import Any

import polars as pl

from lexrel.errors import LexrelError
from lexrel.files import write_json
from lexrel.progress import notify
from pipeline import paths
from pipeline.evaluation.scope import Groups, benchmark_groups
from pipeline.evaluation.scored import Scored, all_scored, results_table, shortcomings
from pipeline.params import load_params
from pipeline.tables import write_csv

INTERVAL_COLUMNS = ["dataset", "split", "model", "metric", "mean", "low", "high"]


def _write_plots(scored: list[Scored]) -> None:
    bars = [(f"{s.run.group}, {s.run.split}", s.name, s.record.mean("test")) for s in scored]
    table = pl.DataFrame(bars, schema=["panel", "model", "score"], orient="row")
    means = table.group_by("panel", "model", maintain_order=True).mean()
    write_csv(means, paths.PLOTS / "scores.csv")
    # One dataset is enough to see whether patience and max_epochs suit a model.
    first = {(each.run.group, each.run.model): each for each in reversed(scored)}
    points = [
        (f"{group}: {each.name}", each.name, epoch, value)
        for (group, _), each in sorted(first.items())
        for epoch, value in enumerate(each.record.history, start=1)
    ]
    table = pl.DataFrame(points, schema=["panel", "model", "epoch", "validation"], orient="row")
    write_csv(table, paths.PLOTS / "learning.csv")


def evaluate(groups: Groups = None) -> None:
    """Gather the models' committed scores. Reads no dataset and no model."""
    params = load_params()
    named = tuple(f"train-{group}@" for group in benchmark_groups(params, groups))
    scored = all_scored(params)
    for stage, fault in shortcomings(params, scored).items():
        if stage.startswith(named):
            notify(f"{stage}: {fault}")
    if not scored:
        raise LexrelError(f"{paths.SCORES} has no scores; run one of the stages above")
    write_csv(results_table(scored), paths.RESULTS)
    rows = [(*s.run[2:4], s.name, s.record.metric, *s.record.interval) for s in scored]
    write_csv(pl.DataFrame(rows, schema=INTERVAL_COLUMNS, orient="row"), paths.INTERVALS)
    metrics: dict[str, Any] = {}
    for each in scored:
        by_model = metrics.setdefault(each.run.dataset, {}).setdefault(each.run.split, {})
        by_model[each.name] = {each.record.metric: each.record.mean("test")}
    write_json(paths.REPORTS / "metrics.json", metrics, digits=4)
    _write_plots(scored)
