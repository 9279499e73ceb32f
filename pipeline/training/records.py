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
# The results show this in place of the name of an outside system's vectors.
NOT_RUN_HERE = "not run here"


class Origin(Settings):
    """The features that a run read, and its key at the time of training."""

    spaces: tuple[str, ...]
    cross_encoder: bool
    vectors: str
    # Whether the run used a pretrained transformer.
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
    """The scores and the test decisions of one seed, or of one repeat."""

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
    # For an outside system, the number of answers that were not labels, and so count as wrong.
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
    # A digest of the labelled test pairs.
    test_key: str
    # The mean test score, and the two ends of its 95% interval.
    interval: tuple[float, float, float]
    # The confusion matrix, summed over the seeds. Rows are true labels, and columns predicted ones.
    # A graded task has none.
    confusion: list[list[int]]
    # The first seed's validation score after each epoch.
    history: list[float]
    seeds: dict[int, SeedScores]

    @property
    def graded(self) -> bool:
        """Whether the labels are ratings."""
        return self.metric == SPEARMAN

    @property
    def repeated(self) -> bool:
        """Whether `seeds` holds the repeats of a repeated split."""
        return any(scores.pairs for scores in self.seeds.values())

    @property
    def parts(self) -> tuple[Part, ...]:
        """The parts of the split that have scores. An outside system has only the test."""
        validated = all(scores.validation for scores in self.seeds.values())
        return ("validation", "test") if validated else ("test",)

    def mean(self, part: Part) -> float:
        """The mean score in the record's metric, over the seeds or repeats."""
        return fmean(getattr(scores, part)[self.metric] for scores in self.seeds.values())

    def decisions(self) -> np.ndarray:
        """The test decisions of every seed, as `all_decisions` gives them."""
        return all_decisions(self.seeds.values(), self.test_pairs)


def all_decisions(seeds: Iterable[SeedScores], test_pairs: int) -> np.ndarray:
    """Return the predicted labels' indices or the ranks, with the shape (seeds, test pairs).

    Repeats follow one another in a single row, as their pairs do in the table of test labels.
    """
    rows = [unpack(each.decisions, each.pairs or test_pairs) for each in seeds]
    return np.concatenate(rows).reshape(-1, test_pairs)


def first_repeats(gold: Pairs, count: int) -> Pairs:
    """Keep the test pairs of the first `count` repeats, or all if the split is not repeated."""
    return gold.filter(pl.col(REPEAT) < count) if REPEAT in gold else gold


def contest(task: Task, gold: Pairs, models: Sequence[tuple[float, np.ndarray]]) -> Contest:
    """Combine the test pairs with each model's weight and decisions, for a significance test."""
    repeats = gold[REPEAT].to_numpy() if REPEAT in gold else None
    return Contest(task.targets(gold), gold.select("left", "right").to_numpy(), models, repeats)


def unseen_metric(task: Task) -> str:
    """The name of the score on the test pairs that are not in train, in either order."""
    return "spearman_unseen" if task.graded else "f1_unseen"


def pack(decisions: np.ndarray, labels: int) -> str:
    """Encode integers below `labels` in Base64, with a row of packed bits for each binary digit."""
    bits = decisions >> np.arange((labels - 1).bit_length())[:, None] & 1
    return base64.b64encode(np.packbits(bits, axis=1).tobytes()).decode()


def unpack(packed: str, pairs: int) -> np.ndarray:
    """Decode the decisions on this many pairs from what `pack` wrote."""
    rows = np.frombuffer(base64.b64decode(packed), np.uint8).reshape(-1, (pairs + 7) // 8)
    return 2 ** np.arange(len(rows)) @ np.unpackbits(rows, axis=1, count=pairs)


def records_file(group: str, model: str) -> Path:
    """The file that holds a model's records, one on each line."""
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
    return changed if set(record.seeds) == set(run.seeds) else [*changed, "seeds"]
