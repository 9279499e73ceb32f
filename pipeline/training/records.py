"""A model's scores as git keeps them, and whether params.yaml still describes them."""

import base64
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Literal, TypeAlias

import numpy as np
from pydantic import Field

from lexrel.errors import LexrelError
from lexrel.fingerprint import digest
from lexrel.settings import Settings
from pipeline import paths
from pipeline.params import Params
from pipeline.training.runs import Run, block_of, how_to_train
from pipeline.training.settings import architecture_of, given_settings

Part: TypeAlias = Literal["validation", "test"]
STALE = " (stale)"


class Origin(Settings):
    spaces: tuple[str, ...]
    cross_encoder: bool
    vectors: str
    pretrained: bool
    code: str
    # Keys for what params.yaml said of the settings, the vectors and the data.
    declared: dict[str, str]


class SeedScores(Settings):
    validation: dict[str, float]
    test: dict[str, float]
    # Label numbers in the test pairs' order: for each bit of them, a row of packed bits. Base64.
    decisions: str
    # Of a blend's members.
    weights: dict[str, float] = Field(default_factory=dict)


class Record(Settings):
    """One model on one test set."""

    dataset: str
    split: str
    origin: Origin
    labels: tuple[str, ...]
    metric: str
    test_pairs: int
    test_key: str
    interval: tuple[float, float, float]
    # True label by decision, summed over the seeds.
    confusion: list[list[int]]
    # The first seed's validation score by epoch.
    history: list[float]
    seeds: dict[int, SeedScores]

    def mean(self, part: Part) -> float:
        return fmean(getattr(scores, part)[self.metric] for scores in self.seeds.values())

    def decisions(self) -> np.ndarray:
        """Label numbers: seeds by test pairs."""
        return np.stack([unpack(s.decisions, self.test_pairs) for s in self.seeds.values()])


def pack(decisions: np.ndarray, labels: int) -> str:
    bits = decisions >> np.arange((labels - 1).bit_length())[:, None] & 1
    return base64.b64encode(np.packbits(bits, axis=1).tobytes()).decode()


def unpack(packed: str, pairs: int) -> np.ndarray:
    rows = np.frombuffer(base64.b64decode(packed), np.uint8).reshape(-1, (pairs + 7) // 8)
    return 2 ** np.arange(len(rows)) @ np.unpackbits(rows, axis=1, count=pairs)


def records_file(group: str, model: str) -> Path:
    return paths.SCORES / group / f"{model}.runs.jsonl"


def read_records(group: str, model: str) -> dict[tuple[str, str], Record]:
    """By dataset and split."""
    file = records_file(group, model)
    lines = file.read_bytes().splitlines() if file.exists() else []
    try:
        records = [Record.model_validate_json(line) for line in lines]
    except ValueError:
        raise LexrelError(f"{file} is damaged; run {how_to_train(group, model)}") from None
    return {(record.dataset, record.split): record for record in records}


def source_name(params: Params, group: str, space: str) -> str:
    named = {"words": params.vectors.of(group)}
    if group in params.pretrained:
        named["encoder"] = params.pretrained[group].encoder
    return (params.contexts.spaces | named).get(space, "")


def _source(params: Params, name: str) -> list[object]:
    """A source's name, with the settings that build it if it comes from the corpus."""
    contexts, space = params.contexts, name.removeprefix("corpus-")
    if name not in contexts.built():
        return [name]
    if space in contexts.counted:
        own = [contexts.counted[space].model_dump(), contexts.sentences_per_word]
        return [name, contexts.corpus.model_dump(), *own]
    return [name, contexts.corpus.model_dump(), contexts.skipgram[space].model_dump()]


def declared(
    params: Params, run: Run, spaces: Sequence[str], cross_encoder: bool
) -> dict[str, str]:
    group, block = run.group, block_of(params, run.group, run.model)
    dataset = params.datasets[group][run.dataset]
    spec = dataset.splits[run.split]
    readers = params.pretrained[group].cross_encoders if group in params.pretrained else ()
    return {
        "settings": digest(
            [block.family, architecture_of(params, group, run.model)],
            given_settings(params, group, run.model, run.split),
            params.groups[group].task.model_dump(),
        ),
        "vectors": digest(
            [_source(params, source_name(params, group, space)) for space in spaces],
            [reader.model_dump() for reader in readers if cross_encoder],
        ),
        "data": digest(
            dataset.model_dump(exclude={"splits"}),
            spec.model_dump(exclude=None if spec.cut else {"cut"}),
        ),
    }


def differences(params: Params, run: Run, record: Record) -> list[str]:
    """What params.yaml now says otherwise. A record with any such thing is stale."""
    origin = record.origin
    now = declared(params, run, origin.spaces, origin.cross_encoder)
    changed = [kind for kind, key in now.items() if origin.declared[kind] != key]
    return changed + ["seeds"] * (set(record.seeds) != set(run.seeds))
