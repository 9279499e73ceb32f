"""The records of a model's scores that are kept in git, and whether they are stale."""

import base64
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, Literal, TypeAlias

import numpy as np
import polars as pl
from pydantic import Field, model_validator

from lexrel.errors import LexrelError
from lexrel.evaluation.ranking import SPEARMAN
from lexrel.evaluation.significance import Contest
from lexrel.models.core.task import Task
from lexrel.pairs.table import Pairs
from lexrel.settings import Settings
from pipeline import paths
from pipeline.params import Params
from pipeline.tables import REPEAT
from pipeline.training.keys import Key, run_key
from pipeline.training.runs import Run, how_to_train

Part: TypeAlias = Literal["validation", "test"]
STALE = " (stale)"
# This stands in place of an outside system's vectors.
NOT_RUN_HERE = "not run here"


class Origin(Settings):
    """The features that a run read, and its key at the time of training."""

    spaces: tuple[str, ...]
    cross_encoder: bool
    vectors: str
    pretrained: bool
    key: Key

    @model_validator(mode="before")
    @classmethod
    def _upgraded(cls, stored: Any) -> Any:
        """Read a record of version 0.3.0, whose digest of the code cannot be compared with ours."""
        if isinstance(stored, dict) and "declared" in stored:
            stored = {name: value for name, value in stored.items() if name != "code"}
            stored["key"] = stored.pop("declared")
        return stored


class SeedScores(Settings):
    # An outside system has no validation scores.
    validation: dict[str, float] = Field(default_factory=dict)
    test: dict[str, float]
    # The index of the predicted label for each test pair, as encoded by `pack`: one row of packed
    # bits for each bit of the index, in Base64. In a graded task it is the rank of the pair's score
    # among the distinct scores instead, since the metric reads nothing but their order.
    decisions: str
    # For a blend, the weight of each member.
    weights: dict[str, float] = Field(default_factory=dict)
    # Where the model was trained. It is not known for an outside system.
    device: str = ""
    # For an outside system, the number of answers that were no label, and so count as wrong.
    unanswered: int = 0
    # For a repeat: its number of test pairs, and the settings that it picked from its short list.
    pairs: int | None = None
    picked: dict[str, Any] = Field(default_factory=dict)


class Record(Settings):
    """The scores of one model on one test set, for all its seeds or repeats."""

    dataset: str
    split: str
    origin: Origin
    labels: tuple[str, ...]
    metric: str
    test_pairs: int
    test_key: str
    interval: tuple[float, float, float]
    # The confusion matrix, summed over the seeds. Rows are true labels, and columns predicted ones.
    # A graded task has none.
    confusion: list[list[int]]
    # The first seed's validation score after each epoch.
    history: list[float]
    seeds: dict[int, SeedScores]

    @property
    def graded(self) -> bool:
        return self.metric == SPEARMAN

    @property
    def repeated(self) -> bool:
        return any(scores.pairs for scores in self.seeds.values())

    @property
    def parts(self) -> tuple[Part, ...]:
        validated = all(scores.validation for scores in self.seeds.values())
        return ("validation", "test") if validated else ("test",)

    def mean(self, part: Part) -> float:
        return fmean(getattr(scores, part)[self.metric] for scores in self.seeds.values())

    def decisions(self) -> np.ndarray:
        return all_decisions(self.seeds.values(), self.test_pairs)


def all_decisions(seeds: Iterable[SeedScores], test_pairs: int) -> np.ndarray:
    """Return the predicted labels' indices or the ranks, with the shape (seeds, test pairs).

    Repeats follow one another in a single row, as their pairs do in the table of test labels.
    """
    rows = [unpack(each.decisions, each.pairs or test_pairs) for each in seeds]
    return np.concatenate(rows).reshape(-1, test_pairs)


def tested_pairs(gold: Pairs, trainings: int) -> Pairs:
    """The test pairs of a run with so many seeds or repeats. It may have only the first repeats."""
    return gold.filter(pl.col(REPEAT) < trainings) if REPEAT in gold else gold


def contest(task: Task, gold: Pairs, models: Sequence[tuple[float, np.ndarray]]) -> Contest:
    """Set weighted decisions beside their test pairs, for an interval or a paired test."""
    repeats = gold[REPEAT].to_numpy() if REPEAT in gold else None
    return Contest(task.targets(gold), gold.select("left", "right").to_numpy(), models, repeats)


def unseen_metric(task: Task) -> str:
    """The name of the score on the test pairs that are not in train, in either order."""
    return "spearman_unseen" if task.graded else "f1_unseen"


def pack(decisions: np.ndarray, labels: int) -> str:
    bits = decisions >> np.arange((labels - 1).bit_length())[:, None] & 1
    return base64.b64encode(np.packbits(bits, axis=1).tobytes()).decode()


def unpack(packed: str, pairs: int) -> np.ndarray:
    rows = np.frombuffer(base64.b64decode(packed), np.uint8).reshape(-1, (pairs + 7) // 8)
    return 2 ** np.arange(len(rows)) @ np.unpackbits(rows, axis=1, count=pairs)


def records_file(group: str, model: str) -> Path:
    return paths.SCORES / group / f"{model}.runs.jsonl"


def read_records(group: str, model: str) -> dict[tuple[str, str], Record]:
    """Return a model's records by (dataset, split), or none if it has not been scored."""
    file = records_file(group, model)
    lines = file.read_bytes().splitlines() if file.exists() else []
    try:
        records = [Record.model_validate_json(line) for line in lines]
    except ValueError:
        raise LexrelError(f"{file} is damaged; run {how_to_train(group, model)}") from None
    return {(record.dataset, record.split): record for record in records}


def differences(params: Params, run: Run, record: Record) -> list[str]:
    """List the parts of the run's key that differ from the record's. Any makes the record stale."""
    origin = record.origin
    now = run_key(params, run, origin.spaces, origin.cross_encoder)
    if run.model in params.finetune.get(run.group, ()):
        # Fine-tuning takes hours, so a change to the code alone does not make its record stale.
        del now["code"]
    changed = [part for part, key in now.items() if origin.key.get(part, key) != key]
    return changed + ["seeds"] * (set(record.seeds) != set(run.seeds))
