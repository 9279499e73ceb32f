"""Scores the predictions of a system that was run elsewhere, as if it were one of our models."""

import math
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer

from lexrel.errors import LexrelError
from lexrel.evaluation.answers import answers_of
from lexrel.evaluation.gold import NO_OR_YES
from lexrel.models.core.task import Task
from lexrel.pairs.label_names import NO, YES, labels_of, match_label
from lexrel.pairs.predictions import Predictions, read_predictions
from lexrel.pairs.ratings import as_number
from lexrel.pairs.reader import Columns
from lexrel.pairs.table import Pairs
from lexrel.progress import first_few, notify
from pipeline import paths
from pipeline.params import Params, load_params, pick
from pipeline.tables import read_gold
from pipeline.training.keys import run_key
from pipeline.training.records import NOT_RUN_HERE, Origin, Record
from pipeline.training.runs import Run, plan
from pipeline.training.score import new_record, print_records, seed_scores, write_records


class _Answers(NamedTuple):
    """A file's decisions and probabilities, in the form in which our own models give them."""

    decisions: np.ndarray
    probabilities: np.ndarray
    unanswered: int


def _is_answer(task: Task, answer: str) -> bool:
    """Whether the text is a label, or a yes, a no or a score where the task allows one."""
    is_number = not math.isnan(as_number(answer))
    if task.graded:
        return is_number
    return answer in task.labels or (task.binary and (answer in YES | NO or is_number))


def _check_enough_are_labels(task: Task, given: Predictions, answered: np.ndarray) -> None:
    """Raise if so many answers are not labels that they cannot just be abstentions.

    More likely the wrong column was read, or the system has another name for one of the labels.
    """
    share, distinct = 1 - answered.mean(), given.pairs.filter(answered)["label"].n_unique()
    if share > 0.5 or (share > 0.1 and distinct < len(task.labels)):
        left, right, label = given.pairs.filter(~answered).row(0)
        wanted = "a score" if task.graded else f"among {', '.join(task.labels)}"
        raise LexrelError(
            f"{given.where}: {left} / {right} has '{label}', which is not {wanted}, and so it is "
            f"with {share:.0%} of the answers; is that the right column, in the right words?"
        )


def _wrong_answers(task: Task, targets: np.ndarray) -> np.ndarray:
    """For each pair the commonest label that is not its own, or a score at the wrong extreme."""
    if task.graded:
        return np.where(targets > np.median(targets), -np.inf, np.inf)
    first, second = np.argsort(-np.bincount(targets, minlength=len(task.labels)), kind="stable")[:2]
    return np.where(targets == first, second, first)


def _decisions_and_probabilities(task: Task, given: Predictions) -> tuple[np.ndarray, np.ndarray]:
    """Convert a file's valid answers to the arrays that our own models give."""
    if task.graded:
        scores = np.asarray(answers_of(given, "graded", ()).scores)
        return scores, np.empty((len(scores), 0))
    if task.binary:
        answers, yes = answers_of(given, "yes/no", task.labels, task.labels[1])
        if answers is None or yes is None:
            raise LexrelError(
                f"{given.where} must hold labels, or probabilities of {task.labels[1]}"
            )
        return np.array([*map(NO_OR_YES.index, answers)]), np.column_stack([1 - yes, yes])
    decisions = task.targets(given.pairs)
    return decisions, np.eye(len(task.labels))[decisions]


def _read_answers(params: Params, run: Run, file: Path, gold: Pairs) -> _Answers:
    """Read a file of predictions. An answer that is not a label, like "unsure", counts as wrong."""
    if not file.is_file():
        pairs = paths.TEST_PAIRS / run.group / f"{run.dataset}.{run.split}.tsv"
        raise LexrelError(f"there is no file {file}; it should answer the pairs in {pairs}")
    task, columns = params.groups[run.group].task, Columns(adjustable=False, free_answers=True)
    given = read_predictions(file, gold, columns, scores=task.binary, exact=True)
    # A system may answer in the labels of the dataset's own files.
    rename = params.datasets[run.group][run.dataset].rename
    given = given.rename_labels({label: name for label, name in rename.items() if name})
    given = given.rename_labels({x: match_label(x, task.labels) for x in labels_of(given.pairs)})
    answered = np.array([_is_answer(task, answer) for answer in given.pairs["label"]])
    _check_enough_are_labels(task, given, answered)
    decisions = _wrong_answers(task, task.targets(gold))
    probabilities = np.empty((len(gold), 0)) if task.graded else np.eye(len(task.labels))[decisions]
    scores = {name: column.filter(answered) for name, column in given.probabilities.items()}
    kept = Predictions(given.pairs.filter(answered), scores, given.where)
    decisions[answered], probabilities[answered] = _decisions_and_probabilities(task, kept)
    if invalid := given.pairs.filter(~answered)["label"].to_list():
        notify(
            f"{file}: {len(invalid):,} of {len(gold):,} answers are no label, and count as wrong: "
            f"{first_few([*dict.fromkeys(answer[:40] for answer in invalid)])}"
        )
    return _Answers(decisions, probabilities, len(invalid))


def _record(params: Params, run: Run) -> Record:
    gold = read_gold(run.group, run.dataset, run.split)
    files = params.outside[run.model].files_by_seed(run.dataset, run.split)
    read = {seed: _read_answers(params, run, file, gold) for seed, file in files.items()}
    scored = seed_scores(params, run, gold, {seed: each[:2] for seed, each in read.items()})
    seeds = {n: s.model_copy(update={"unanswered": read[n].unanswered}) for n, s in scored.items()}
    key = run_key(params, run, (), False)
    origin = Origin(spaces=(), cross_encoder=False, vectors=NOT_RUN_HERE, pretrained=False, key=key)
    return new_record(params, run, gold, origin, seeds)


def score_outside(
    name: Annotated[str, typer.Argument(help="A block under `outside` in params.yaml.")],
) -> None:
    """Score an outside system's prediction files, and record the scores in reports/scores."""
    params = load_params()
    group = pick(params.outside, name, "system in outside:").group
    records = {run: _record(params, run) for run in plan(params, group, name)}
    write_records(params, group, name, records)
    print_records(name, list(records.values()))
