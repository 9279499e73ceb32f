"""Train on a user's pairs, and hold some out to say how good the result is."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from statistics import stdev
from typing import Any, cast

import numpy as np

from lexrel.api.arguments import labelled_pairs
from lexrel.api.judge_settings import JudgeSettings
from lexrel.api.labels import deduplicate, infer_task, with_known_inverses
from lexrel.api.language import look_english
from lexrel.api.relator import Relator
from lexrel.api.splitting import hold_out, split_without_test
from lexrel.api.trained_judge import TrainedJudge
from lexrel.api.vector_sources import open_features, pin_sources, read_sources
from lexrel.encoders.device import check_device
from lexrel.encoders.settings import CrossEncoderSettings
from lexrel.errors import LexrelError
from lexrel.evaluation.gold import Answers, Gold
from lexrel.evaluation.scores import Scores
from lexrel.models.core.base import Model
from lexrel.models.core.features import Features, Sources
from lexrel.models.core.registry import create
from lexrel.models.core.task import Task
from lexrel.pairs.label_names import FULL_NAMES
from lexrel.pairs.reader import Columns
from lexrel.pairs.table import Pairs, Split, concat_unique, vocabulary
from lexrel.progress import first_few, notify, track
from lexrel.ready.shipped import FUSION, MULTILINGUAL, READY

MIN_COVERAGE = 0.5


@dataclass(frozen=True)
class Trained:
    """What `train` returns: the model, and its scores on the pairs that were held out."""

    model: Relator
    scores: Scores
    # The scores of always answering with the commonest training label, or with the same rating.
    baseline: Scores
    # Each fold's own scores. The two above are then of all the folds' pairs together.
    folds: tuple[Scores, ...] = ()

    @property
    def spread(self) -> dict[str, float]:
        """Each score's standard deviation over the folds."""
        names = self.scores.headline if self.folds else ()
        return {name: stdev(fold.headline[name] for fold in self.folds) for name in names}


def _create(
    arch: str,
    task: Task,
    spaces: list[str],
    settings: Mapping[str, Any],
    device: str | None,
    cross_encoder: CrossEncoderSettings | None,
) -> Model:
    """Make the model, passing on the spaces, the device and the transformer if it takes them."""
    fields = create(arch, task, settings).settings_type.model_fields.keys()
    if len(spaces) > 1 and not {"spaces", "contexts"} & fields:
        raise LexrelError(
            f"{arch} reads one vector source; fusion, cenn and the siamese family read several"
        )
    offered: dict[str, Any] = {"spaces": spaces, "contexts": spaces}
    if device:
        offered["device"] = device
    if cross_encoder and "model" not in settings:
        offered["model"] = cross_encoder.model
    return create(arch, task, {**settings, **{k: v for k, v in offered.items() if k in fields}})


def _check_coverage(features: Features, words: list[str]) -> None:
    """Refuse vectors that lack most of the words, and say so if they lack some."""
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


def _judge_settings(task: Task, multilingual: bool, default_vectors: bool) -> JudgeSettings:
    # A model with no label for unrelated terms takes many of them for synonyms. If it has the
    # shipped multilingual model's encoder, that model's limits on the cosine keep them apart.
    lacks_other = all(FULL_NAMES.get(label, "other") != "other" for label in task.labels)
    if multilingual and default_vectors and lacks_other:
        limits = JudgeSettings.of(READY / MULTILINGUAL).nearness
        return JudgeSettings(english=False, nearness=limits)
    return JudgeSettings(english=not multilingual)


def _scores(task: Task, splits: list[Split], decisions: np.ndarray) -> tuple[Scores, Scores]:
    """Score the model's decisions and the baseline's, on the splits' test pairs together."""
    import polars as pl  # Imported here, so that the ready model starts without it.

    gold = Gold(pl.concat(parts.test for parts in splits), "graded" if task.graded else "labels")
    if task.graded:
        return gold.score(Answers(scores=decisions)), gold.baseline()
    commonest = ([part.train["label"].mode().sort()[0]] * len(part.test) for part in splits)
    predicted = [task.labels[decision] for decision in decisions]
    return gold.score(Answers(predicted)), gold.baseline([*chain(*commonest)])


def train(
    pairs: "str | PathLike[str] | Pairs | Iterable[tuple[str, str, str]]",
    *,
    arch: str = "fusion",
    vectors: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    cross_encoder: CrossEncoderSettings | None = None,
    split: str = "random",
    folds: int | None = None,
    refit: bool = False,
    symmetric: bool | None = None,
    graded: bool | None = None,
    drop_conflicts: bool = False,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    device: str | None = None,
    multilingual: bool | None = None,
    left: str | int | None = None,
    right: str | int | None = None,
    label: str | int | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    all_rows: bool = False,
) -> Trained:
    """Train and score a model on `pairs`: a file, a frame or (left, right, label) rows.

    The vectors and the cross-encoder default to the shipped fusion's. With `multilingual` they
    default to the multilingual model's, and no rule about English applies. If it is not given, the
    pairs' words decide.

    With `folds` the scores are cross-validated, and the model is the first fold's. With `refit` it
    is fitted anew, on all the pairs. `graded` says whether labels that are numbers are ratings. The
    arguments from `left` on are the command's column options.
    """
    left, right, label = (None if given is None else str(given) for given in (left, right, label))
    table, spellings = labelled_pairs(
        pairs, Columns(left, right, label, header, encoding, all_rows)
    )
    task = infer_task(table, symmetric, graded)
    table = deduplicate(table, task, drop_conflicts)
    if multilingual is None and (multilingual := not look_english(table)):
        notify(
            "note: the pairs do not look like English, so the model is trained as with "
            "--multilingual; if they are, give --english"
        )
    defaults = read_sources(READY / (MULTILINGUAL if multilingual else FUSION))
    if multilingual and not cross_encoder:
        [cross_encoder] = defaults.cross_encoders
    given = [vectors] if isinstance(vectors, str | PathLike) else vectors
    given = given or list(defaults.spaces.values())
    names = {f"words-{n + 1}" if n else "words": str(name) for n, name in enumerate(given)}
    settings = settings or {}
    device = (device and check_device(device)) or settings.get("device")
    if symmetric is None and create(arch, task, settings).tuned_models:
        task = with_known_inverses(task)
    model = _create(arch, task, list(names), settings, device, cross_encoder)
    if vectors and model.tuned_models and not model.spaces:
        raise LexrelError(f"{arch} reads no vectors; name its transformer with --set model=NAME")
    splits = hold_out(table, model, split, seed, folds)
    refit_splits = [split_without_test(table, model, seed)] if refit else []
    for parts in (*splits, *refit_splits):
        model.check(parts.train, parts.validation)
    encoders = (cross_encoder,) if cross_encoder else defaults.cross_encoders
    wanted = Sources(
        spaces=names, cross_encoders=encoders, own_pooling=bool(vectors) or defaults.own_pooling
    )
    used = concat_unique(chain(*splits, *refit_splits))
    all_features = open_features(model, wanted, device)
    features = all_features.precompute(used)
    # If the encoders took the mean token state, record that, so that loading the model never has to
    # look up their pooling settings.
    own_pooling = any(getattr(s, "pools_its_own_way", False) for s in all_features.spaces.values())
    sources = pin_sources(features.sources(table)).model_copy(update={"own_pooling": own_pooling})
    _check_coverage(features, vocabulary(used))

    judge_settings = _judge_settings(task, bool(multilingual), default_vectors=not vectors)

    def fit(parts: Split) -> Relator:
        fresh = type(model)(model.architecture, model.settings, task)
        fresh.fit(parts.train, parts.validation, features, seed)
        return Relator(TrainedJudge(fresh, sources, device, judge_settings), parts.train, spellings)

    # Only the first fold's model is kept, to save memory.
    first, decisions = None, []
    for parts in track(splits, "folds", len(splits)) if folds else splits:
        relator = fit(parts)
        first, judge = first or relator, cast(TrainedJudge, relator.judge)
        decisions.append(judge.model.decide(judge.model.probabilities(parts.test, features)))
    if unread := sorted(judge.unreadable(vocabulary(used))):
        notify(f"warning: the encoders cannot read the script of {first_few(unread)}")
    by_fold = zip(splits, decisions, strict=True) if folds else ()
    return Trained(
        fit(*refit_splits) if refit else cast(Relator, first),
        *_scores(task, splits, np.concatenate(decisions)),
        tuple(_scores(task, [parts], decided)[0] for parts, decided in by_fold),
    )
