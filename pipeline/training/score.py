"""The `score` command, which scores stored predictions on the test labels and records the result.

It runs in a process of its own, so that the process that trains never opens a test label.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np
import polars as pl

from lexrel.errors import LexrelError
from lexrel.evaluation.metrics import summary
from lexrel.evaluation.significance import interval
from lexrel.files import write_json, write_text
from lexrel.pairs.audit import unseen
from lexrel.pairs.table import Pairs
from lexrel.progress import notify
from pipeline import paths
from pipeline.data.tuning_pairs import pairs_digest
from pipeline.params import GroupName, ModelName, Params, load_params
from pipeline.tables import REPEAT, print_aligned, read_gold, read_split
from pipeline.training.records import (
    STALE,
    Origin,
    Record,
    SeedScores,
    all_decisions,
    contest,
    differences,
    first_repeats,
    pack,
    read_records,
    records_file,
    unseen_metric,
)
from pipeline.training.runs import (
    RUN_FILE,
    TEST_FILE,
    Datasets,
    Run,
    Seeds,
    Splits,
    how_to_train,
    plan,
)


def _test_pairs(run: Run, gold: Pairs, seed: int) -> Pairs:
    """The test pairs of one seed, which on a repeated split are those of its repeat."""
    return gold.filter(pl.col(REPEAT) == seed) if run.repeated else gold


def seed_scores(
    params: Params, run: Run, gold: Pairs, answers: Mapping[int, tuple[np.ndarray, np.ndarray]]
) -> dict[int, SeedScores]:
    """Score each seed's or repeat's decisions and probabilities on its test labels."""
    task, found = params.groups[run.group].task, {}
    if run.repeated:
        # All of a repeat's test pairs are unseen in training, so they need no separate score.
        new = np.zeros(0, dtype=bool)
    else:
        new = unseen(read_split(run.group, run.dataset, run.split).train, gold)
    for seed, (predicted, probabilities) in answers.items():
        targets = task.targets(_test_pairs(run, gold, seed))
        test = summary(targets, predicted, probabilities, task.objective)
        if new.any():
            on_new = summary(targets[new], predicted[new], probabilities[new], task.objective)
            test[unseen_metric(task)] = on_new["f1" if task.binary else task.metric]
        if task.graded:
            decisions = pack(np.unique(predicted, return_inverse=True)[1], len(predicted))
        else:
            decisions = pack(predicted, len(task.labels))
        pairs = len(predicted) if run.repeated else None
        found[seed] = SeedScores(test=test, decisions=decisions, pairs=pairs)
    return found


def new_record(
    params: Params,
    run: Run,
    gold: Pairs,
    origin: Origin,
    seeds: dict[int, SeedScores],
    history: Sequence[float] = (),
) -> Record:
    """Put the seeds' scores together, and add their interval and their confusion matrix."""
    task, seeds = params.groups[run.group].task, dict(sorted(seeds.items()))
    decisions, labels, confusion = all_decisions(seeds.values(), len(gold)), len(task.labels), []
    targets, words, _, repeats = contest(task, gold, ())
    if not task.graded:
        cells = np.bincount((targets * labels + decisions).ravel(), minlength=labels**2)
        confusion = cells.reshape(labels, labels).tolist()
    return Record(
        dataset=run.dataset,
        split=run.split,
        origin=origin,
        labels=task.labels,
        metric=task.metric,
        test_pairs=len(gold),
        test_key=pairs_digest(gold),
        interval=interval(targets, words, decisions, task.metric, labels, repeats),
        confusion=confusion,
        history=np.round(history, 4).tolist(),
        seeds=seeds,
    )


def _record(params: Params, run: Run, earlier: Record | None = None) -> Record:
    """Score the run's seeds on the test labels.

    The other seeds of `earlier` are kept if they had the same features, key and test pairs.
    """
    gold = first_repeats(read_gold(run.group, run.dataset, run.split), len(run.seeds))
    facts = {
        seed: json.loads((run.trained_folder(seed) / RUN_FILE).read_bytes()) for seed in run.seeds
    }
    origin = Origin.model_validate(facts[run.seeds[0]]["origin"])
    # Seeds must have read the same pairs and features. Repeats each have pairs of their own.
    shared = "origin" if run.repeated else "inputs"
    inputs = facts[run.seeds[0]].get(shared)
    compatible = earlier and (earlier.origin, earlier.test_key) == (origin, pairs_digest(gold))
    seeds = dict(earlier.seeds) if earlier and compatible else {}
    answers = {}
    for seed in run.seeds:
        table = pl.read_parquet(run.folder(seed) / TEST_FILE, glob=False)
        if len(table) != len(_test_pairs(run, gold, seed)) or facts[seed].get(shared) != inputs:
            remedy = how_to_train(run.group, run.model)
            raise LexrelError(f"{run.folder(seed)} is out of date; run {remedy}")
        answers[seed] = table["prediction"].to_numpy(), table["probabilities"].to_numpy()
    for seed, scores in seed_scores(params, run, gold, answers).items():
        kept = ("validation", "weights", "device", "picked")
        from_training = {name: facts[seed][name] for name in kept if name in facts[seed]}
        seeds[seed] = scores.model_copy(update=from_training)
    # The record keeps the learning curve of its lowest seed, which may come from `earlier`.
    history = facts[min(seeds)]["history"] if min(seeds) in facts else earlier and earlier.history
    return new_record(params, run, gold, origin, seeds, history or ())


def write_records(params: Params, group: str, model: str, records: dict[Run, Record]) -> None:
    """Write the records, and for DVC their means over the seeds and over each split's datasets."""
    lines = (record.model_dump_json(exclude_defaults=True) + "\n" for record in records.values())
    write_text(records_file(group, model), "".join(lines))
    found: dict[str, Any] = {"validation": {}, "test": {}, "datasets": defaultdict(dict)}
    by_split = defaultdict(list)
    for run, record in records.items():
        # A record can be stale here if a command retrained only some runs after a change.
        split = run.split + STALE if differences(params, run, record) else run.split
        by_split[split].append(record)
        means = {part: {record.metric: record.mean(part)} for part in record.parts}
        found["datasets"][run.dataset][split] = means
    for split, some in by_split.items():
        for part in some[0].parts:
            found[part][split] = {some[0].metric: fmean(record.mean(part) for record in some)}
    write_json(paths.SCORES / group / f"{model}.json", found, digits=4)


def _describe_seeds(record: Record) -> str:
    if record.repeated:
        return f"{len(record.seeds)} repeats"
    return f"seeds {', '.join(map(str, record.seeds))}"


def print_records(model: str, records: list[Record]) -> None:
    """Print a table of a model's mean scores on each test set, and on each split as a whole."""
    first, parts = records[0], records[0].parts
    over = " or ".join(dict.fromkeys(map(_describe_seeds, records)))
    print(f"{model} ({first.origin.vectors}): {first.metric}, mean over {over}")
    rows = [["split", "dataset", *parts, "95% interval"]]
    for split in dict.fromkeys(record.split for record in records):
        some = [record for record in records if record.split == split]
        for record in some:
            means = (f"{record.mean(part):.3f}" for part in parts)
            _, low, high = record.interval
            rows.append([split, record.dataset, *means, f"{low:.3f} to {high:.3f}"])
        if len(some) > 1:
            means = (f"{fmean(record.mean(part) for record in some):.3f}" for part in parts)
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
    # Only the runs that params.yaml asks for are recorded. If the options chose just some of
    # those, the others keep their earlier scores.
    recorded, unrecorded = {}, {run.test_set: set(run.seeds) for run in chosen}
    for run in plan(params, group, model):
        scored_now = unrecorded.get(run.test_set, set())
        seeds = tuple(seed for seed in run.seeds if seed in scored_now)
        scored_now.difference_update(seeds)
        if run in chosen:
            recorded[run] = chosen[run]
        elif seeds:
            recorded[run] = _record(params, run._replace(seeds=seeds), earlier.get(run.test_set))
        elif run.test_set in earlier:
            recorded[run] = earlier[run.test_set]
    write_records(params, group, model, recorded)
    if any(unrecorded.values()):
        notify("note: runs that params.yaml does not ask for are printed, but not recorded")
    print_records(model, list(chosen.values()))
