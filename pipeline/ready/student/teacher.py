"""The teacher: `fusion` on the fine labels, and its probabilities for the student to learn."""

from typing import cast

import polars as pl

from lexrel.api.vector_sources import open_features, read_sources
from lexrel.files import atomic
from lexrel.models.core.features import Features
from lexrel.models.core.registry import create
from lexrel.models.core.storage import load_model
from lexrel.models.core.task import Task
from lexrel.pairs.table import pair_keys, vocabulary
from lexrel.ready.labels import FINE, INVERSES
from lexrel.ready.shipped import FUSION, READY
from lexrel.vectors.pretrained.memo import FrozenNetwork, embed_once
from pipeline.ready.material.sampler import UNLABELLED, clearest
from pipeline.ready.settings import PAIRS, TAUGHT, load_settings

# The teacher leaves out form, which the spelling decides.
LABELS = tuple(label for label in FINE if label != "form")
# The teacher's training pairs are sampled from this share of each kind, the clearest first.
_CLEAREST = 0.4


def ready_teacher() -> None:
    """Fit the teacher on a sample, and save its probabilities for that and for unlabelled pairs."""
    settings, pairs = load_settings(), pl.read_parquet(PAIRS)
    clear = clearest(pairs, _CLEAREST).filter(pl.col("label").is_in(LABELS))
    train = clear.sample(settings.teacher.pairs, seed=settings.seed)
    to_label = pl.concat([train, pairs.filter(label=UNLABELLED)])

    task = Task(labels=LABELS, inverses={label: INVERSES[label] for label in LABELS})
    shipped = load_model(READY / FUSION).settings.model_dump()
    model = create("fusion", task, shipped | {"landmarks": settings.teacher.landmarks})
    opened = open_features(model, read_sources(READY / FUSION))
    features = Features(
        {
            k: embed_once(cast(FrozenNetwork, s), vocabulary(to_label))
            for k, s in opened.spaces.items()
        },
        [embed_once(cast(FrozenNetwork, s), pair_keys(to_label)) for s in opened.cross_encoders],
    )
    model.fit(train, train.clear(), features, settings.seed)
    probabilities = pl.DataFrame(model.probabilities(to_label, features), list(LABELS))
    with atomic(TAUGHT) as draft:
        to_label.hstack(probabilities).with_columns(form=0.0).write_parquet(draft)
