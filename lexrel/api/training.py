"""Train on people's own pairs, with some held out to say how good the result is."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from lexrel.api.inputs import open_features, read_sources
from lexrel.api.labels import consistent, infer_task
from lexrel.api.relator import READY, Relator
from lexrel.encoders.settings import CrossEncoderSettings
from lexrel.errors import LexrelError
from lexrel.evaluation.scores import Scores, score
from lexrel.models.core.base import Model
from lexrel.models.core.features import Features, Sources
from lexrel.models.core.registry import create
from lexrel.models.core.task import Task
from lexrel.pairs.reader import read_pairs
from lexrel.pairs.splits import lexical_split, random_split
from lexrel.pairs.table import Pairs, Split, make_pairs, vocabulary
from lexrel.pairs.terms import check_term
from lexrel.progress import notify
from lexrel.settings import unknown

MIN_COVERAGE = 0.5
# Each builder, with its validation and test shares: of the pairs, or of the words.
SPLITS = {"random": (random_split, 0.1, 0.2), "lexical": (lexical_split, 0.2, 0.3)}


@dataclass(frozen=True)
class Trained:
    model: Relator
    # Both on the held-out pairs; the baseline always gives the commonest training label.
    scores: Scores
    baseline: Scores


def _table(pairs: Any) -> Pairs:
    if isinstance(pairs, str | PathLike):
        return read_pairs(Path(pairs))
    rows = (
        pairs.select("left", "right", "label").rows()
        if isinstance(pairs, pl.DataFrame)
        else list(pairs)
    )
    for row in rows:
        if isinstance(row, str) or len(row) != 3 or not all(isinstance(t, str) for t in row[:2]):
            raise LexrelError(f"each pair must be (left, right, label), but one is {row!r}")
    return make_pairs(
        (check_term(a), check_term(b), check_term(str(label)).lower()) for a, b, label in rows
    )


def _create(arch: str, task: Task, spaces: list[str], settings: Mapping[str, Any]) -> Model:
    model = create(arch, task, settings)
    for name in {"spaces", "contexts"} & model.settings_type.model_fields.keys():
        return create(arch, task, {**settings, name: spaces})
    if len(spaces) > 1:
        raise LexrelError(
            f"{arch} reads one vector source; fusion, cenn and the siamese family read several"
        )
    return model


def _hold_out(pairs: Pairs, model: Model, split: str, seed: int) -> Split:
    if split not in SPLITS:
        raise LexrelError(unknown("split", split, list(SPLITS)))
    build, validation, test = SPLITS[split]
    parts = build(pairs, seed, validation * model.needs_validation, test)
    needed = {"train": len(model.task.labels), "validation": 2 * model.needs_validation, "test": 1}
    for name, part in parts._asdict().items():
        if part["label"].n_unique() < needed[name]:
            raise LexrelError(
                f"too few pairs: the {split} split leaves {len(part)} for {name}, which lack a "
                "label; add pairs" + (", or use --split random" if split == "lexical" else "")
            )
    return parts


def _check_coverage(features: Features, words: list[str]) -> None:
    for table in (source.embed(words) for source in features.spaces.values()):
        coverage = table.coverage(words)
        if coverage < MIN_COVERAGE:
            raise LexrelError(
                f"most of the words are unknown to {table.source}: it has {coverage:.0%} of them, "
                f"and lacks {', '.join(sorted(table.unknown)[:3])} among others; use other vectors"
            )
        if coverage < 1:
            notify(
                f"{table.source} has {coverage:.1%} of the words; the rest are built from subwords"
            )


def train(
    pairs: str | PathLike[str] | Pairs | Iterable[tuple[str, str, str]],
    *,
    arch: str = "fusion",
    vectors: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    cross_encoder: CrossEncoderSettings | None = None,
    split: str = "random",
    symmetric: bool | None = None,
    drop_conflicts: bool = False,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
) -> Trained:
    """`pairs` is a file, a frame or (left, right, label) rows.

    The vectors and the cross-encoder default to the ready model's.
    """
    table = _table(pairs)
    task = infer_task(table, symmetric)
    table = consistent(table, task, drop_conflicts)
    ready = read_sources(READY / "fusion")
    given = [vectors] if isinstance(vectors, str | PathLike) else vectors or ready.spaces.values()
    names = {f"words-{n + 1}" if n else "words": str(name) for n, name in enumerate(given)}
    model = _create(arch, task, list(names), settings or {})
    parts = _hold_out(table, model, split, seed)
    encoders = (cross_encoder,) if cross_encoder else ready.cross_encoders
    used = pl.concat(parts)
    features = open_features(model, Sources(spaces=names, cross_encoders=encoders)).computed(used)
    _check_coverage(features, vocabulary(used))
    model.fit(parts.train, parts.validation, features, seed)
    decisions = model.decide(model.probabilities(parts.test, features))
    truth = parts.test["label"].to_list()
    commonest = parts.train["label"].mode().sort()[0]
    return Trained(
        Relator(model, features.sources(table), parts.train),
        score(truth, [task.labels[decision] for decision in decisions]),
        score(truth, [commonest] * len(truth)),
    )
