"""Trains the student, first on the labelled pairs, then on the teacher's probabilities."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
import torch
from safetensors.torch import load_file, save

from lexrel.errors import Diverged
from lexrel.files import atomic, cache_folder, write_bytes
from lexrel.fingerprint import digest
from lexrel.models.finetuned_parts.backbone import Backbone
from lexrel.pairs.table import sides
from lexrel.progress import notify, track
from lexrel.ready.labels import FINE, MIRROR
from lexrel.ready.pieces import PairReader
from pipeline.ready.material.sampler import UNLABELLED, clearest
from pipeline.ready.settings import (
    DISTILLED,
    EVERYDAY,
    FINE_TUNED,
    PAIRS,
    TAUGHT,
    ReadySettings,
    StudentSettings,
    load_settings,
)
from pipeline.ready.student.network import Student
from pipeline.ready.student.tokens import open_reader

_SMOOTHING = 0.02
# The parts that are not pretrained have a learning rate this many times higher.
_HEAD_RATE = 6
_WARM_UP_STEPS = 100
_STEPS_BETWEEN_SAVES = 200
# The share of the learning rate at which the first phase ends, and the second begins.
_HANDOVER = 0.45


def make_student(settings: ReadySettings, weights: Path | None = None) -> Student:
    """Build the student from the pretrained network, and load any trained `weights` into it."""
    torch.manual_seed(settings.seed)
    pretrained, chosen = Backbone(settings.base, "cpu").transformer.network, settings.student
    student = Student(pretrained, chosen.layers, chosen.frozen_layers, settings.words.dimensions)
    if weights:
        student.load_state_dict(load_file(weights))
    return student


def _one_hot(pairs: pl.DataFrame) -> np.ndarray:
    return (pairs["label"].to_numpy()[:, None] == np.array(FINE)).astype(np.float32)


def shuffle_and_reverse(
    pairs: pl.DataFrame, targets: np.ndarray, seed: int
) -> tuple[list[tuple[str, str]], np.ndarray]:
    """Return the pairs and their targets in a random order, with about half of them reversed."""
    generator, terms = np.random.default_rng(seed), sides(pairs)
    order, reverse = generator.permutation(len(terms)), generator.random(len(terms)) < 0.5
    ordered = [terms[row][::-1] if reverse[row] else terms[row] for row in order]
    return ordered, np.where(reverse[:, None], targets[:, MIRROR], targets)[order]


def train(
    student: Student,
    reader: PairReader,
    data: tuple[list[tuple[str, str]], np.ndarray],
    settings: StudentSettings,
    rate: Callable[[float], float],
) -> None:
    """Train for one pass, which resumes if it is killed.

    `rate` maps the share of the pass that is done to a factor for the learning rate.
    """
    (pairs, targets), size = data, settings.batch_size
    new = [*student.hint.parameters(), *student.head.parameters()]
    groups = [{"params": [*student.upper.parameters()]}, {"params": new}]
    optimizer = torch.optim.AdamW(groups, fused=True)
    key = digest(pairs, targets.tobytes(), settings.model_dump(), save(student.state_dict()))
    checkpoint, first, losses = cache_folder() / "distilling" / f"{key}.pt", 0, []
    if checkpoint.exists():
        first, weights, moments = torch.load(checkpoint, weights_only=True)
        student.load_state_dict(weights)
        optimizer.load_state_dict(moments)
    steps = len(pairs) // size
    for step in track(range(first, steps), "training", steps - first):
        scale = settings.learning_rate * min((step + 1) / _WARM_UP_STEPS, rate(step / steps))
        for group, factor in zip(optimizer.param_groups, (1, _HEAD_RATE), strict=True):
            group["lr"] = scale * factor
        batches = list(reader.batches(pairs[step * size : (step + 1) * size], 10**6))
        expected = torch.tensor(targets[[step * size + row for rows, _ in batches for row in rows]])
        with torch.autocast("cpu", torch.bfloat16, enabled=settings.precision == "bfloat16"):
            logits = student.logits(*([*map(torch.from_numpy, batch)] for _, batch in batches))
            loss = torch.nn.functional.cross_entropy(logits, expected, label_smoothing=_SMOOTHING)
        loss.backward()
        if not torch.nn.utils.clip_grad_norm_(student.parameters(), 1.0).isfinite():
            raise Diverged("training diverged; lower student.learning_rate")
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if (step + 1) % _STEPS_BETWEEN_SAVES == 0:
            notify(f"step {step + 1:,}: loss {np.mean(losses[-_STEPS_BETWEEN_SAVES:]):.3f}")
            with atomic(checkpoint) as draft:
                torch.save((step + 1, student.state_dict(), optimizer.state_dict()), draft)
    checkpoint.unlink(missing_ok=True)


def _labelled(pairs: pl.DataFrame, settings: StudentSettings) -> pl.DataFrame:
    """Return the pairs that have a label, with the kinds in `repeats` repeated."""
    pairs = pairs.filter(pl.col("label") != UNLABELLED)
    again = [pairs.filter(kind=k) for k, times in settings.repeats.items() for _ in range(1, times)]
    return pl.concat([pairs, *again])


def ready_practise() -> None:
    """Fine-tune the student on every labelled pair."""
    settings = load_settings()
    student, pairs = make_student(settings), _labelled(pl.read_parquet(PAIRS), settings.student)
    data = shuffle_and_reverse(pairs, _one_hot(pairs), settings.seed)
    train(student, open_reader(), data, settings.student, lambda done: 1 - (1 - _HANDOVER) * done)
    write_bytes(FINE_TUNED, save(student.state_dict()))


def ready_distil() -> None:
    """Train the student further, on the teacher's probabilities."""
    settings = load_settings()
    student, taught = make_student(settings, FINE_TUNED), pl.read_parquet(TAUGHT)
    labels = _one_hot(taught) * (1 - settings.lessons.teacher_share)
    soft = labels + (1 - labels.sum(axis=1, keepdims=True)) * taught.select(FINE).to_numpy()
    replayed = clearest(pl.read_parquet(PAIRS), settings.lessons.recalled_share)
    replayed = pl.concat([_labelled(replayed, settings.student), pl.read_parquet(EVERYDAY)])
    pairs = pl.concat([part.select("left", "right") for part in (taught, taught, replayed)])
    targets = np.concatenate([soft, soft, _one_hot(replayed)], dtype=np.float32)
    data = shuffle_and_reverse(pairs, targets, settings.seed + 1)
    train(student, open_reader(), data, settings.student, lambda done: _HANDOVER * (1 - done))
    write_bytes(DISTILLED, save(student.state_dict()))
