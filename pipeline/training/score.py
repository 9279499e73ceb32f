import json
from collections import defaultdict
from statistics import fmean
from typing import Any

import numpy as np
import polars as pl

from lexrel.errors import LexrelError
from lexrel.evaluation.metrics import summary
from lexrel.evaluation.significance import interval
from lexrel.files import write_json, write_text
from lexrel.fingerprint import digest
from lexrel.pairs.audit import unseen
from lexrel.progress import notify
from pipeline import paths
from pipeline.params import GroupName, ModelName, Params, load_params
from pipeline.tables import print_aligned, read_gold, read_split
from pipeline.training.records import (
    STALE,
    Origin,
    Part,
    Record,
    SeedScores,
    differences,
    pack,
    read_records,
    records_file,
    unpack,
)
from pipeline.training.runs import (
    FACTS,
    PREDICTIONS,
    Datasets,
    Run,
    Seeds,
    Splits,
    how_to_train,
    plan,
)

PARTS: tuple[Part, ...] = ("validation", "test")


def _record(params: Params, run: Run, earlier: Record | None = None) -> Record:
    """Score the run's seeds on the test labels.

    The other seeds of `earlier` are kept if they had the same features, key and test pairs.
    """
    task, gold = params.groups[run.group].task, read_gold(run.group, run.dataset, run.split)
    targets, labels, test_key = task.targets(gold), len(task.labels), digest(gold.write_csv())
    new = unseen(read_split(run.group, run.dataset, run.split).train, gold)
    facts = {seed: json.loads((run.trained(seed) / FACTS).read_bytes()) for seed in run.seeds}
    origin = Origin.model_validate(facts[run.seeds[0]]["origin"])
    inputs = facts[run.seeds[0]].get("inputs")
    alike = earlier and (earlier.origin, earlier.test_key) == (origin, test_key)
    seeds = dict(earlier.seeds) if earlier and alike else {}
    for seed in run.seeds:
        table = pl.read_parquet(run.folder(seed) / PREDICTIONS, glob=False)
        if len(table) != len(gold) or facts[seed].get("inputs") != inputs:
            raise LexrelError(f"{run.folder(seed)} is out of date; run {how_to_train(*run[:2])}")
        said, probabilities = table["prediction"].to_numpy(), table["probabilities"].to_numpy()
        test = summary(targets, said, probabilities, task.objective)
        if new.any():
            on_new = summary(targets[new], said[new], probabilities[new], task.objective)
            test["f1_unseen"] = on_new["f1" if labels == 2 else task.metric]
        seeds[seed] = SeedScores(
            validation=facts[seed]["validation"],
            test=test,
            decisions=pack(said, labels),
            weights=facts[seed].get("weights", {}),
        )
    seeds = dict(sorted(seeds.items()))
    decisions = np.stack([unpack(scores.decisions, len(gold)) for scores in seeds.values()])
    words = gold.select("left", "right").to_numpy()
    confusion = np.bincount((targets * labels + decisions).ravel(), minlength=labels**2)
    history = facts[min(seeds)]["history"] if min(seeds) in facts else earlier and earlier.history
    return Record(
        dataset=run.dataset,
        split=run.split,
        origin=origin,
        labels=task.labels,
        metric=task.metric,
        test_pairs=len(gold),
        test_key=test_key,
        interval=interval(targets, words, decisions, task.metric, labels),
        confusion=confusion.reshape(labels, labels).tolist(),
        history=np.round(history or [], 4).tolist(),
        seeds=seeds,
    )


def _metrics(params: Params, records: dict[Run, Record]) -> dict[str, Any]:
    """Average the scores over the seeds, for each dataset and over the datasets of each split."""
    found: dict[str, Any] = {"validation": {}, "test": {}, "datasets": defaultdict(dict)}
    by_split = defaultdict(list)
    for run, record in records.items():
        # A record can be stale here if a command retrained only some runs after a change.
        split = run.split + STALE * bool(differences(params, run, record))
        by_split[split].append(record)
        found["datasets"][run.dataset][split] = {p: {record.metric: record.mean(p)} for p in PARTS}
    for part in PARTS:
        for split, some in by_split.items():
            found[part][split] = {some[0].metric: fmean(record.mean(part) for record in some)}
    return found


def _print(model: str, records: list[Record]) -> None:
    first = records[0]
    seeds = ", ".join(map(str, first.seeds))
    print(f"{model} on {first.origin.vectors}: {first.metric}, mean over seeds {seeds}")
    rows = [["split", "dataset", "validation", "test", "95% interval"]]
    for split in dict.fromkeys(record.split for record in records):
        some = [record for record in records if record.split == split]
        for record in some:
            interval = "{1:.3f} to {2:.3f}".format(*record.interval)
            rows.append(
                [split, record.dataset, *(f"{record.mean(p):.3f}" for p in PARTS), interval]
            )
        if len(some) > 1:
            means = (f"{fmean(record.mean(part) for record in some):.3f}" for part in PARTS)
            rows.append([split, "mean", *means, ""])
    print_aligned(rows)


def score(
    group: GroupName,
    model: ModelName,
    dataset: Datasets = None,
    split: Splits = None,
    seed: Seeds = None,
) -> None:
    """Score a trained model's runs, print the scores and record them in reports/scores."""
    params = load_params()
    chosen = {run: _record(params, run) for run in plan(params, group, model, dataset, split, seed)}
    earlier = read_records(group, model) if dataset or split or seed else {}
    recorded, left_out = {}, {run[2:4]: set(run.seeds) for run in chosen}
    for run in plan(params, group, model):
        where = run.dataset, run.split
        seeds = tuple(seed for seed in run.seeds if seed in left_out.get(where, ()))
        if run in chosen:
            recorded[run] = chosen[run]
        elif seeds:
            recorded[run] = _record(params, run._replace(seeds=seeds), earlier.get(where))
        elif where in earlier:
            recorded[run] = earlier[where]
        left_out.get(where, set()).difference_update(seeds)
    lines = (record.model_dump_json(exclude_defaults=True) + "\n" for record in recorded.values())
    write_text(records_file(group, model), "".join(lines))
    write_json(paths.SCORES / group / f"{model}.json", _metrics(params, recorded), digits=4)
    if any(left_out.values()):
        notify("note: runs that params.yaml does not ask for are printed, but not recorded")
    _print(model, list(chosen.values()))
