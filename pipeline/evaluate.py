import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from lexrel.evaluation.metrics import summary
from lexrel.evaluation.significance import Contest, holm, paired_bootstrap, verdict
from lexrel.files import write_json
from lexrel.pairs.audit import unseen
from pipeline import paths
from pipeline.params import Claim, Params, load_params
from pipeline.runs import Run, plan
from pipeline.tables import read_gold, read_split, write_csv

COLUMNS = ["dataset", "split", "model", "vectors", "seed", "metric", "value"]


def read_predictions(run: Run, seed: int) -> tuple[np.ndarray, np.ndarray]:
    table = pl.read_parquet(run.folder(seed) / "test.parquet")
    return table["prediction"].to_numpy(), table["probabilities"].to_numpy()


def _facts(run: Run, seed: int) -> dict[str, Any]:
    return json.loads((run.folder(seed) / "run.json").read_bytes())


def _results(params: Params, run: Run) -> Iterator[tuple]:
    gold = read_gold(run.group, run.dataset, run.split)
    targets = params.groups[run.group].task.targets(gold)
    new = unseen(read_split(run.group, run.dataset, run.split).train, gold)
    for seed in run.seeds:
        predictions, probabilities = read_predictions(run, seed)
        metrics = summary(targets, predictions, probabilities)
        if "f1" in metrics and new.any():
            metrics["f1_unseen"] = summary(targets[new], predictions[new], probabilities[new])["f1"]
        vectors = _facts(run, seed)["vectors"]
        for metric, value in metrics.items():
            yield run.dataset, run.split, run.model, vectors, seed, metric, value


def _contests(params: Params, claim: Claim) -> dict[str, Contest]:
    said = {
        (name, run.dataset): np.stack([read_predictions(run, seed)[0] for seed in run.seeds])
        for name in {*claim.compare, *claim.compare.values()}
        for run in plan(params, claim.group, name)
        if run.split == claim.split
    }
    return {
        dataset: Contest(
            params.groups[claim.group].task.targets(read_gold(claim.group, dataset, claim.split)),
            [
                (said[model, dataset], said[rival, dataset])
                for model, rival in claim.compare.items()
            ],
        )
        for dataset, described in params.datasets[claim.group].items()
        if claim.split in described.splits
    }


def _verdicts(params: Params) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    for name, claim in params.evaluation.claims.items():
        contests = _contests(params, claim)
        objective = params.groups[claim.group].task.objective
        scopes = {"all": list(contests.values())}
        if claim.by_dataset:
            scopes |= {dataset: [contest] for dataset, contest in contests.items()}
        for scope, chosen in scopes.items():
            effect = paired_bootstrap(chosen, objective, params.evaluation.resamples)
            where = {"group": claim.group, "split": claim.split, "dataset": scope}
            rows.append({"claim": name, **where, "metric": objective, **effect._asdict()})
    for row, corrected in zip(rows, holm([row["p_value"] for row in rows]), strict=True):
        row |= {"corrected_p": corrected, "verdict": verdict(row["difference"], corrected)}
    return rows


def _write_metrics(params: Params, runs: list[Run], results: pl.DataFrame) -> None:
    means = results.group_by("model", "dataset", "split", "metric").agg(pl.col("value").mean())
    mean = {tuple(key): value for *key, value in means.rows()}
    metrics: dict[str, Any] = {}
    bars = []
    for run in runs:
        task = params.groups[run.group].task
        metric = task.objective if len(task.labels) == 2 else "macro_f1"
        value = round(mean[run.model, run.dataset, run.split, metric], 4)
        metrics.setdefault(run.dataset, {}).setdefault(run.split, {})[run.model] = {metric: value}
        bars.append((f"{run.group} {run.split}: {run.model}", value))
    write_json(paths.REPORTS / "metrics.json", metrics)
    table = pl.DataFrame(bars, schema=["model", "score"], orient="row")
    write_csv(table.group_by("model").mean().sort("model"), paths.REPORTS / "plots" / "scores.csv")


def _write_curves(params: Params, runs: list[Run]) -> None:
    """One dataset a model is enough to see whether patience and max_epochs suit it."""
    group = next(iter(params.models))
    first = {run.model: run for run in reversed(runs) if run.group == group}
    rows = [
        (name, epoch, value)
        for name, run in sorted(first.items())
        for epoch, value in enumerate(_facts(run, run.seeds[0])["history"], start=1)
    ]
    table = pl.DataFrame(rows, schema=["model", "epoch", "validation"], orient="row")
    write_csv(table, paths.REPORTS / "plots" / "learning.csv")


def evaluate() -> None:
    """Score every model's test predictions, and test the papers' claims."""
    params = load_params()
    runs = [
        run
        for group, blocks in params.models.items()
        for name in blocks
        for run in plan(params, group, name)
        if params.groups[group].benchmark
    ]
    rows = [row for run in runs for row in _results(params, run)]
    results = pl.DataFrame(rows, schema=COLUMNS, orient="row")
    write_csv(results, paths.RESULTS)
    _write_metrics(params, runs, results)
    _write_curves(params, runs)
    write_json(paths.FACTS / "verdicts.json", _verdicts(params), digits=4)
    pretrained = {run.model for run in runs if _facts(run, run.seeds[0])["pretrained"]}
    write_json(paths.FACTS / "pretrained-models.json", sorted(pretrained))
