"""The `diff` command, which tests whether scores differ significantly between two revisions."""

from collections import defaultdict
from statistics import fmean
from typing import Annotated, NamedTuple

import typer

from lexrel.errors import LexrelError
from lexrel.evaluation.significance import Effect, paired_test
from lexrel.models.core.task import Task
from pipeline import paths
from pipeline.data.tuning_pairs import pairs_digest
from pipeline.evaluation.comparison.common import ByDataset, verdict_cells, workspace_gold
from pipeline.evaluation.comparison.revisions import WORKSPACE, Revision, read_revision
from pipeline.evaluation.scored import all_scored, outdated_stages
from pipeline.params import load_params
from pipeline.tables import print_aligned
from pipeline.training.records import Part, Record, contest, first_repeats

_NOTE = (
    "Each figure is a mean over the datasets and trainings. Choose by validation, whose change is\n"
    "not tested. The verdicts have Holm's correction over the rows, and the intervals do not."
)


class _Change(NamedTuple):
    """One model's records on one test set. A revision that has not scored it has None."""

    dataset: str
    old: Record | None
    new: Record | None


def _obstacle(group: str, split: str, change: _Change) -> str:
    """Why the two records cannot be tested against each other; empty if they can."""
    dataset, old, new = change
    if not (old and new):
        return f"only in the {'old' if old else 'new'} revision"
    if old.test_key != new.test_key:
        return "the test pairs differ"
    if (old.labels, old.metric) != (new.labels, new.metric):
        return "the labels or the metric differ"
    gold = workspace_gold(group, dataset, split)
    if gold is None or pairs_digest(first_repeats(gold, len(new.seeds))) != new.test_key:
        return f"data/gold lacks these test pairs; with their params, run dvc repro split@{group}"
    return ""


def _moved(change: _Change) -> bool:
    """Whether the test pairs, the metric or any test decision differs between the revisions."""

    def scored(record: Record | None) -> object:
        decisions = record and [seed.decisions for seed in record.seeds.values()]
        return record and (record.test_key, record.metric, decisions)

    return scored(change.old) != scored(change.new)


def _effect(group: str, split: str, changes: list[_Change]) -> Effect:
    """Run the paired test of the new decisions against the old, pooled over the datasets."""
    contests = []
    for dataset, old, new in changes:
        gold = workspace_gold(group, dataset, split)
        assert old and new and gold is not None
        gold = first_repeats(gold, len(new.seeds))
        task = Task(labels=new.labels, objective="spearman" if new.graded else "f1")
        contests.append(contest(task, gold, [(1.0, new.decisions()), (-1.0, old.decisions())]))
        metric, labels = new.metric, len(new.labels)
    return paired_test(contests, metric, labels)


def _means(changes: list[_Change], part: Part) -> list[float | None]:
    """The old and the new score, each None if its revision lacks it."""
    sides = ([c.old for c in changes], [c.new for c in changes])
    known = ([r.mean(part) for r in side if r and part in r.parts] for side in sides)
    return [fmean(values) if values else None for values in known]


def _score_cells(changes: list[_Change], obstacle: str) -> list[str]:
    """The cells for the data, the metric, the change on validation and the two test scores."""
    metrics = dict.fromkeys(record.metric for each in changes for record in each[1:] if record)
    before, after = _means(changes, "validation")
    validation = "" if obstacle or before is None or after is None else f"{after - before:+.3f}"
    tests = ("-" if mean is None else f"{mean:.3f}" for mean in _means(changes, "test"))
    datasets = changes[0].dataset if len(changes) == 1 else f"{len(changes)} datasets"
    return [datasets, ", ".join(metrics), validation, *tests]


def _score_rows(old: Revision, new: Revision, by_dataset: bool) -> list[list[str]]:
    """Make a row for each model and split whose decisions moved, with a verdict where possible."""
    pools = defaultdict(list)
    for key in new.records | old.records:
        group, model, split, dataset = key
        change = _Change(dataset, old.records.get(key), new.records.get(key))
        pools[group, model, split, dataset if by_dataset else ""].append(change)
    rows, effects = [], {}
    for (group, model, split, _), changes in pools.items():
        if not any(map(_moved, changes)):
            continue
        by_obstacle = defaultdict(list)
        for change in changes:
            by_obstacle[_obstacle(group, split, change)].append(change)
        for obstacle, some in by_obstacle.items():
            if any(map(_moved, some)):
                rows.append([f"{group}/{model}", split, *_score_cells(some, obstacle)])
                if obstacle:
                    rows[-1] += ["", "", f"no verdict: {obstacle}"]
                else:
                    effects[len(rows) - 1] = _effect(group, split, some)
    for row, cells in zip(effects, verdict_cells([*effects.values()]), strict=True):
        rows[row] += cells
    return rows


def diff(
    old: Annotated[str, typer.Argument(help="A git revision or a DVC experiment.")] = "HEAD",
    new: Annotated[str, typer.Argument(help="Another, or the workspace.")] = WORKSPACE,
    by_dataset: ByDataset = False,
) -> None:
    """Print the params that changed, and test each score that moved. Trains nothing."""
    if not paths.PARAMS.exists():
        raise LexrelError(f"there is no {paths.PARAMS} here; run this in the project's folder")
    before, after = read_revision(old), read_revision(new)
    names = before.params | after.params
    values = ([name, before.params.get(name, "-"), after.params.get(name, "-")] for name in names)
    if changed := [row for row in values if row[1] != row[2]]:
        print_aligned([["param", old, new], *changed])
    else:
        print("No param changed.")
    if rows := _score_rows(before, after, by_dataset):
        header = ["model", "split", "data", "metric", "validation", "old test", "new test"]
        print()
        print_aligned([[*header, "difference", "95% interval", "verdict"], *rows])
        print(f"\n{_NOTE}")
    else:
        print("No model's test decisions moved.")
    if new == WORKSPACE and changed:
        params = load_params()
        if waiting := [*outdated_stages(params, all_scored(params))]:
            more = f" and {len(waiting) - 5} more" if len(waiting) > 5 else ""
            print(f"These have yet to run with the new params: {', '.join(waiting[:5])}{more}.")
