"""Scores the predictions of a system that was run elsewhere, as if it were one of our models."""

import math
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from lexrel.errors import LexrelError
from lexrel.evaluation.answers import answers_of
from lexrel.evaluation.gold import NO_OR_YES
from lexrel.pairs.label_names import NO, YES, labels_of, translated
from lexrel.pairs.predictions import read_predictions
from lexrel.pairs.ratings import as_number
from lexrel.pairs.reader import Columns
from lexrel.pairs.table import Pairs
from pipeline import paths
from pipeline.params import Params, load_params, pick
from pipeline.tables import read_gold
from pipeline.training.keys import run_key
from pipeline.training.records import NOT_RUN_HERE, Origin, Record
from pipeline.training.runs import Run, plan
from pipeline.training.score import new_record, print_records, seed_scores, write_records


def _read(params: Params, run: Run, file: Path, gold: Pairs) -> tuple[np.ndarray, np.ndarray]:
    """The file's decisions and probabilities, in the form in which our own models give them."""
    if not file.is_file():
        pairs = paths.TEST_PAIRS / run.group / f"{run.dataset}.{run.split}.tsv"
        raise LexrelError(f"there is no file {file}; it should answer the pairs in {pairs}")
    task, columns = params.groups[run.group].task, Columns(adjustable=False)
    given = read_predictions(file, gold, columns, scores=task.binary, exact=True)
    # A system may answer in the labels of the dataset's own files.
    rename = params.datasets[run.group][run.dataset].rename
    given = given.relabelled({label: name for label, name in rename.items() if name})
    if task.graded:
        return np.asarray(answers_of(given, "graded", ()).scores), np.empty((len(gold), 0))
    given = given.relabelled({x: translated(x, task.labels) for x in labels_of(given.pairs)})
    for left, right, label in (row for row in given.pairs.iter_rows() if row[2] not in task.labels):
        if not task.binary or (label not in YES | NO and math.isnan(as_number(label))):
            raise LexrelError(
                f"{file}: {left} / {right} has '{label}', which is not among "
                f"{', '.join(task.labels)}"
            )
    if task.binary:
        answers, scores = answers_of(given, "yes/no", task.labels, task.labels[1])
        if answers is None or scores is None:
            raise LexrelError(f"{file} must hold labels, or probabilities of {task.labels[1]}")
        return np.array([*map(NO_OR_YES.index, answers)]), np.column_stack([1 - scores, scores])
    decisions = task.targets(given.pairs)
    return decisions, np.eye(len(task.labels))[decisions]


def _record(params: Params, run: Run) -> Record:
    gold = read_gold(run.group, run.dataset, run.split)
    files = params.outside[run.model].files_by_seed(run.dataset, run.split)
    answers = {seed: _read(params, run, file, gold) for seed, file in files.items()}
    key = run_key(params, run, (), False)
    origin = Origin(spaces=(), cross_encoder=False, vectors=NOT_RUN_HERE, pretrained=False, key=key)
    return new_record(params, run, gold, origin, seed_scores(params, run, gold, answers))


def score_outside(
    name: Annotated[str, typer.Argument(help="A block under `outside` in params.yaml.")],
) -> None:
    """Score an outside system's prediction files, and record the scores in reports/scores."""
    params = load_params()
    group = pick(params.outside, name, "system in outside:").group
    records = {run: _record(params, run) for run in plan(params, group, name)}
    write_records(params, group, name, records)
    print_records(name, list(records.values()))
