"""Fits the two fusion models that the package ships, and records their scores."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from lexrel.api.judge_settings import CosineLimits, JudgeSettings
from lexrel.api.vector_sources import copy_sources, open_features
from lexrel.errors import LexrelError
from lexrel.files import atomic, write_json
from lexrel.models.core.base import Model
from lexrel.models.core.features import Features
from lexrel.models.core.storage import save_model
from lexrel.pairs.table import Pairs, vocabulary
from lexrel.ready.neighbours import WordIndex
from lexrel.ready.shipped import FUSION, MULTILINGUAL, WORD_INDEX
from pipeline import paths
from pipeline.params import GroupName, Params, load_params, pick
from pipeline.ready.fusion_scores import cogalex_scores, held_out_scores
from pipeline.ready.probes import probe_results, read_probes
from pipeline.ready.settings import RECORDS
from pipeline.tables import read_gold
from pipeline.training.models import create_model, stored_features, stored_space
from pipeline.training.runs import Run, plan

PACKAGE = Path("lexrel/ready")
# The name under which each group's model is shipped.
NAMES = {"relations": FUSION, "multilingual": MULTILINGUAL}
# The multilingual model is seldom sure of a synonym. So it merges from a low probability, but only
# terms whose vectors are also unusually near. docs/languages.md says how these limits were set.
JUDGES = {
    FUSION: JudgeSettings(english=True),
    MULTILINGUAL: JudgeSettings(
        english=False,
        merge_probability=0.3,
        nearness=CosineLimits(
            merge_cosine=0.8, merge_margin=0.2, review_cosine=0.7, review_margin=0.05
        ),
    ),
}
MAX_BYTES = 5_000_000
INDEX_DIMENSIONS = 56


def _fit(params: Params, run: Run, pairs: Pairs) -> tuple[Model, Features]:
    model = create_model(params, run.group, run.model, split=run.split)
    features = stored_features(run.group, model)
    model.fit(pairs, pairs.clear(), features, run.seeds[0])
    return model, features


def ship(group: GroupName) -> None:
    """Fit fusion on all of a group's pairs, put it in the package and record its scores."""
    params, name = load_params(), pick(NAMES, group, "shipped group")
    english = JUDGES[name].english
    run = plan(params, group, "fusion")[0]
    pairs = pl.read_parquet(
        paths.made_by(f"parse@{group}", paths.PAIRS / group / run.dataset) / "*.parquet"
    )
    model, features = _fit(params, run, pairs)
    sources = features.sources(pairs).model_copy(update={"lowercase": True})
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (saved := folder / name).mkdir()
        save_model(model, copy_sources(sources, saved), pairs, saved)
        JUDGES[name].add_to(saved)
        if english:
            index = WordIndex.of(stored_space(group, model.spaces[0]), INDEX_DIMENSIONS)
            index.save(folder / WORD_INDEX)
            shutil.copy("data/starter/WORDNET-LICENSE.txt", folder)
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        if size > MAX_BYTES:
            raise LexrelError(f"the model takes {size:,} bytes; lower landmarks or components")
        # The parts are moved one by one, since the ready model and its code lie beside them.
        for part in folder.iterdir():
            with atomic(PACKAGE / part.name) as draft:
                shutil.move(part, draft)
    test = read_gold(group, run.dataset, run.split)
    # Fusion needs no validation part, so the copy that is tested may learn from those words too.
    train = pairs.filter(~pl.any_horizontal(pl.col("left", "right").is_in(vocabulary(test))))
    record = {
        "pairs": len(pairs),
        "bytes": size,
        "encoder": next(iter(sources.spaces.values())).removeprefix("hf:"),
        "cross_encoder": sources.cross_encoders[0].model,
        "held_out_training_pairs": len(train),
        "held_out": held_out_scores(_fit(params, run, train)[0], test, features),
    }
    encoders = open_features(model, sources)
    if english:
        probabilities = model.probabilities(read_probes().select("left", "right"), encoders)
        record["probes"] = probe_results(model.task.labels[n] for n in model.decide(probabilities))
    else:
        record["languages"] = cogalex_scores(params, model, encoders)
    write_json(RECORDS / f"ship-{name}.json", record, digits=3)
