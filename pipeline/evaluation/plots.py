"""The files that `dvc plots` draws, which follow the committed scores and params.yaml.

DVC cannot gather one plot from a folder of files, so all models share these. An experiment runs
one `train` stage and nothing after it, so every such stage ends by writing them again.
"""

import polars as pl

from lexrel.errors import LexrelError
from lexrel.progress import notify
from pipeline import paths
from pipeline.costs import keep_last_cost
from pipeline.evaluation.scope import benchmark_groups
from pipeline.evaluation.scored import Scored, probe_key, scored_runs, stale_mark
from pipeline.params import Params, load_params
from pipeline.tables import has_facts, read_facts, write_csv
from pipeline.training.records import STALE


def _write_scores(scored: list[Scored]) -> None:
    """Write each model's mean test score on each group and split."""
    bars = [(f"{s.run.group}, {s.run.split}", s.name, s.record.mean("test")) for s in scored]
    table = pl.DataFrame(bars, schema=["panel", "model", "score"], orient="row")
    means = table.group_by("panel", "model", maintain_order=True).mean()
    write_csv(means.sort("panel", maintain_order=True), paths.PLOTS / "scores.csv")


def _write_learning_curves(scored: list[Scored]) -> None:
    """Write each model's validation score by epoch, on its first test set."""
    # One dataset is enough to see whether patience and max_epochs suit a model.
    first = {(each.run.group, each.run.model): each for each in reversed(scored)}
    points = [
        (f"{group}: {each.name}", each.name, epoch, value)
        for (group, _), each in sorted(first.items())
        for epoch, value in enumerate(each.record.history, start=1)
    ]
    table = pl.DataFrame(points, schema=["panel", "model", "epoch", "validation"], orient="row")
    write_csv(table, paths.PLOTS / "learning.csv")


def _mark_thresholds(params: Params) -> None:
    """Mark the threshold sweep as stale if CENN's runs have changed since `evaluate-gates` ran."""
    file = paths.PLOTS / "thresholds.csv"
    if has_facts("gates") and file.exists():
        mark = stale_mark(read_facts("gates")["basis"], probe_key(params, params.evaluation.gates))
        sweep = pl.read_csv(file, infer_schema=False)
        write_csv(sweep.with_columns(pl.col("dataset").str.strip_suffix(STALE) + mark), file)


def write_plots(params: Params) -> None:
    """Write the files in reports/plots from the committed scores."""
    scored = []
    for group in benchmark_groups(params):
        for model in params.models.get(group, {}):
            try:
                scored += scored_runs(params, group, [model])
            # One model's bad block or record must not fail the stage that trained another.
            except LexrelError as fault:
                notify(f"not plotted: {fault}")
    _write_scores(scored)
    _write_learning_curves(scored)
    _mark_thresholds(params)


def plots() -> None:
    """Bring the files that `dvc plots` draws up to date with reports/scores."""
    keep_last_cost()  # The stage's cost is that of its training, which is already recorded.
    write_plots(load_params())
