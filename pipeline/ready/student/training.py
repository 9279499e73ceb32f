"""The student's two phases: it practises on the labelled pairs, and then follows the teacher."""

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
from pipeline.ready.material.drawing import UNLABELLED, clearest
from pipeline.ready.settings import (
    DISTILLED,
    EVERYDAY,
    PAIRS,
    PRACTISED,
    TAUGHT,
    ReadySettings,
    StudentSettings,
    load_settings,
)
from pipeline.ready.student.network import Student
from pipeline.ready.student.tokens import open_reader

_SMOOTHING = 0.02
# The new parts learn this much faster than the pretrained ones.
_HEAD_RATE = 6
_WARM_UP_STEPS = 100
_STEPS_BETWEEN_SAVES = 200
# The share of the learning rate at which the first phase ends, and the second begins.
_HANDOVER = 0.45


def make_student(settings: ReadySettings, weights: Path | None = None) -> Student:
    torch.manual_seed(settings.seed)
    stock, chosen = Backbone(settings.base, "cpu").transformer.network, settings.student
    student = Student(stock, chosen.layers, chosen.frozen_layers, settings.words.dimensions)
    if weights:
        student.load_state_dict(load_file(weights))
    return student


def _one_hot(pairs: pl.DataFrame) -> np.ndarray:
    return (pairs["label"].to_numpy()[:, None] == np.array(FINE)).astype(np.float32)


def shuffled(
    pairs: pl.DataFrame, targets: np.ndarray, seed: int
) -> tuple[list[tuple[str, str]], np.ndarray]:
    """Return the pairs and their targets in a random order, with about half of them reversed."""
    generator, terms = np.random.default_rng(seed), sides(pairs)
    order, turned = generator.permutation(len(terms)), generator.random(len(terms)) < 0.5
    asked = [terms[row][::-1] if turned[row] else terms[row] for row in order]
    return asked, np.where(turned[:, None], targets[:, MIRROR], targets)[order]


def learn(
    student: Student,
    reader: PairReader,
    lesson: tuple[list[tuple[str, str]], np.ndarray],
    settings: StudentSettings,
    rate: Callable[[float], float],
) -> None:
    """Train for one pass, which resumes if it is killed.

    `rate` maps the share of the pass that is done to a factor for the learning rate.
    """
    (pairs, targets), size = lesson, settings.batch_size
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
        read = list(reader.batches(pairs[step * size : (step + 1) * size], 10**6))
        wanted = torch.tensor(targets[[step * size + row for rows, _ in read for row in rows]])
        with torch.autocast("cpu", torch.bfloat16, enabled=settings.precision == "bfloat16"):
            logits = student.logits(*([*map(torch.from_numpy, batch)] for _, batch in read))
            loss = torch.nn.functional.cross_entropy(logits, wanted, label_smoothing=_SMOOTHING)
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
    pairs = pairs.filter(pl.col("label") != UNLABELLED)
    again = [pairs.filter(kind=k) for k, times in settings.repeats.items() for _ in range(1, times)]
    return pl.concat([pairs, *again])


def ready_practise() -> None:
    """Fine-tune the student on every labelled pair."""
    settings = load_settings()
    student, pairs = make_student(settings), _labelled(pl.read_parquet(PAIRS), settings.student)
    lesson = shuffled(pairs, _one_hot(pairs), settings.seed)
    learn(student, open_reader(), lesson, settings.student, lambda done: 1 - (1 - _HANDOVER) * done)
    write_bytes(PRACTISED, save(student.state_dict()))


def ready_distil() -> None:
    """Train the student further, on the teacher's probabilities."""
    settings = load_settings()
    student, taught = make_student(settings, PRACTISED), pl.read_parquet(TAUGHT)
    labels = _one_hot(taught) * (1 - settings.lessons.teacher_share)
    soft = labels + (1 - labels.sum(axis=1, keepdims=True)) * taught.select(FINE).to_numpy()
    recalled = clearest(pl.read_parquet(PAIRS), settings.lessons.recalled_share)
    recalled = pl.concat([_labelled(recalled, settings.student), pl.read_parquet(EVERYDAY)])
    pairs = pl.concat([part.select("left", "right") for part in (taught, taught, recalled)])
    targets = np.concatenate([soft, soft, _one_hot(recalled)], dtype=np.float32)
    lesson = shuffled(pairs, targets, settings.seed + 1)
    learn(student, open_reader(), lesson, settings.student, lambda done: _HANDOVER * (1 - done))
    write_bytes(DISTILLED, save(student.state_dict()))
