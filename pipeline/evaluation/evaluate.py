"""The `evaluate` stage, which gathers the committed scores into tables, metrics and plots."""

from typing import Any

import polars as pl

from lexrel.errors import LexrelError
from lexrel.files import write_json
from lexrel.progress import notify
from pipeline import paths
from pipeline.evaluation.plots import write_plots
from pipeline.evaluation.scope import Groups
from pipeline.evaluation.scored import all_scored, outdated_stages
from pipeline.params import load_params
from pipeline.tables import write_csv

_RESULT_COLUMNS = ["dataset", "split", "model", "vectors", "seed", "metric", "value"]
_INTERVAL_COLUMNS = ["dataset", "split", "model", "metric", "mean", "low", "high"]


def evaluate(groups: Groups = None) -> None:
    """Gather the models' committed scores. Reads no dataset and no model."""
    params = load_params()
    scored = all_scored(params)
    for stage, fault in outdated_stages(params, scored, groups).items():
        notify(f"{stage}: {fault}")
    if not scored:
        raise LexrelError(f"{paths.SCORES} has no scores; run one of the stages above")
    results, intervals = [], []
    metrics: dict[str, Any] = {}
    for each in scored:
        record, names = each.record, (*each.run.test_set, each.name)
        for seed, scores in record.seeds.items():
            results += [(*names, record.origin.vectors, seed, *s) for s in scores.test.items()]
        intervals.append((*names, record.metric, *record.interval))
        by_model = metrics.setdefault(record.dataset, {}).setdefault(record.split, {})
        by_model[each.name] = {record.metric: record.mean("test")}
    write_csv(pl.DataFrame(results, schema=_RESULT_COLUMNS, orient="row"), paths.RESULTS)
    write_csv(pl.DataFrame(intervals, schema=_INTERVAL_COLUMNS, orient="row"), paths.INTERVALS)
    write_json(paths.REPORTS / "metrics.json", metrics, digits=4)
    write_plots(params)
