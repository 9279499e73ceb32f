from typing import Any

import polars as pl

from lexrel.errors import LexrelError
from lexrel.files import write_json
from lexrel.progress import notify
from pipeline import paths
from pipeline.evaluation.plots import write_plots
from pipeline.evaluation.scope import Groups
from pipeline.evaluation.scored import all_scored, outdated_stages, results_table
from pipeline.params import load_params
from pipeline.tables import write_csv

INTERVAL_COLUMNS = ["dataset", "split", "model", "metric", "mean", "low", "high"]


def evaluate(groups: Groups = None) -> None:
    """Gather the models' committed scores. Reads no dataset and no model."""
    params = load_params()
    scored = all_scored(params)
    for stage, fault in outdated_stages(params, scored, groups).items():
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
    write_plots(params)
