from collections.abc import Iterator
from typing import Any

import polars as pl

from lexrel.evaluation.metrics import summary
from lexrel.evaluation.significance import intervals
from lexrel.files import write_json
from lexrel.pairs.audit import unseen
from pipeline import paths
from pipeline.params import Params, load_params
from pipeline.partial import Groups, Scope
from pipeline.runs import Run, by_test_set
from pipeline.tables import read_gold, read_split, write_csv

COLUMNS = ["dataset", "split", "model", "vectors", "seed", "metric", "value"]
INTERVAL_COLUMNS = ["dataset", "split", "model", "metric", "mean", "low", "high"]


def _results(params: Params, runs: list[Run]) -> Iterator[tuple]:
    group, _, dataset, split, _ = runs[0]
    gold = read_gold(group, dataset, split)
    targets = params.groups[group].task.targets(gold)
    new = unseen(read_split(group, dataset, split).train, gold)
    for run, seed in ((each, seed) for each in runs for seed in each.seeds):
        said, probabilities = run.predictions(seed)
        metrics = summary(targets, said, probabilities)
        if "f1" in metrics and new.any():
            metrics["f1_unseen"] = summary(targets[new], said[new], probabilities[new])["f1"]
        vectors = run.facts(seed)["vectors"]
        for metric, value in metrics.items():
            yield dataset, split, run.model, vectors, seed, metric, value


def _intervals(params: Params, runs: list[Run]) -> Iterator[tuple]:
    group, _, dataset, split, _ = runs[0]
    task = params.groups[group].task
    if len(task.labels) == 2:
        targets, said = (
            task.targets(read_gold(group, dataset, split)),
            [r.decisions() for r in runs],
        )
        found = intervals(targets, said, task.objective, params.evaluation.resamples)
        for run, interval in zip(runs, found, strict=True):
            yield dataset, split, run.model, task.objective, *interval


def _write_metrics(params: Params, runs: list[Run], results: pl.DataFrame) -> None:
    means = results.group_by("model", "dataset", "split", "metric").agg(pl.col("value").mean())
    mean = {tuple(key): value for *key, value in means.rows()}
    metrics: dict[str, Any] = {}
    bars = []
    for run in runs:
        metric = params.groups[run.group].task.metric
        if (key := (run.model, run.dataset, run.split, metric)) not in mean:
            continue  # its group has not been scored yet
        value = round(mean[key], 4)
        metrics.setdefault(run.dataset, {}).setdefault(run.split, {})[run.model] = {metric: value}
        bars.append((f"{run.group} {run.split}: {run.model}", value))
    write_json(paths.REPORTS / "metrics.json", metrics)
    table = pl.DataFrame(bars, schema=["model", "score"], orient="row")
    write_csv(table.group_by("model").mean().sort("model"), paths.REPORTS / "plots" / "scores.csv")


def _write_curves(runs: list[Run]) -> None:
    """One dataset is enough to see whether patience and max_epochs suit a model."""
    rows = [
        (run.model, epoch, value)
        for run in runs
        for epoch, value in enumerate(run.facts()["history"], start=1)
    ]
    table = pl.DataFrame(rows, schema=["model", "epoch", "validation"], orient="row")
    write_csv(table, paths.REPORTS / "plots" / "learning.csv")


def _write_pretrained(scope: Scope, runs: list[Run]) -> None:
    now = {run.model for run in runs if run.facts()["pretrained"]}
    earlier = set(scope.earlier_facts("pretrained-models")) - {run.model for run in runs}
    write_json(paths.FACTS / "pretrained-models.json", sorted(now | earlier))


def evaluate(groups: Groups = None) -> None:
    """Score every model's test predictions, with bootstrap intervals."""
    params = load_params()
    scope, tests = Scope(params, groups), list(by_test_set(params).values())
    scored = [runs for runs in tests if runs[0].group in scope.groups]
    rows = [row for runs in scored for row in _results(params, runs)]
    results = pl.DataFrame(rows, schema=COLUMNS, orient="row")
    scope.update_csv(results, paths.RESULTS)
    rows = [row for runs in scored for row in _intervals(params, runs)]
    scope.update_csv(pl.DataFrame(rows, schema=INTERVAL_COLUMNS, orient="row"), paths.INTERVALS)
    written = pl.read_csv(paths.RESULTS, schema=results.schema)
    _write_metrics(params, [run for runs in tests for run in runs], written)
    if tests[0] in scored:
        _write_curves(tests[0])
    _write_pretrained(scope, [run for runs in scored for run in runs])
