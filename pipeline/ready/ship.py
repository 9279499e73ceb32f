import shutil
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

import polars as pl

from lexrel.api.inputs import carry_sources, open_features
from lexrel.api.judge_settings import JudgeSettings, Nearness
from lexrel.errors import LexrelError
from lexrel.files import atomic, write_text
from lexrel.models.core.base import Model
from lexrel.models.core.features import Features
from lexrel.models.core.storage import save_model
from lexrel.pairs.table import Pairs, vocabulary
from lexrel.ready.neighbours import WordIndex
from lexrel.ready.shipped import FUSION, MULTILINGUAL, WORD_INDEX
from pipeline import paths
from pipeline.params import GroupName, Params, load_params, pick
from pipeline.ready.fusion_card import held_out_figures, probe_table
from pipeline.ready.multilingual_card import language_table
from pipeline.tables import read_gold
from pipeline.training.models import create_model, stored_features, stored_space
from pipeline.training.runs import Run, plan

READY = Path("lexrel/ready")
# The name under which each group's model is shipped.
NAMES = {"relations": FUSION, "multilingual": MULTILINGUAL}
# The multilingual model is seldom sure of a synonym. So it merges from a low probability, but only
# the pairs that its encoder singles out too. docs/languages.md says how these limits were set.
JUDGES = {
    FUSION: JudgeSettings(english=True),
    MULTILINGUAL: JudgeSettings(
        english=False,
        merge_probability=0.3,
        nearness=Nearness(
            merge_cosine=0.8, merge_margin=0.2, review_cosine=0.7, review_margin=0.05
        ),
    ),
}
MAX_BYTES = 5_000_000
INDEX_DIMENSIONS = 56


def _fitted(params: Params, run: Run, pairs: Pairs) -> tuple[Model, Features]:
    model = create_model(params, run.group, run.model, split=run.split)
    features = stored_features(run.group, model)
    model.fit(pairs, pairs.clear(), features, run.seeds[0])
    return model, features


def ship(group: GroupName) -> None:
    """Fit fusion on all of a group's pairs, put it in the package and write its card."""
    params, name = load_params(), pick(NAMES, group, "shipped group")
    english = JUDGES[name].english
    run = plan(params, group, "fusion")[0]
    pairs = pl.read_parquet(
        paths.made_by(f"parse@{group}", paths.PAIRS / group / run.dataset) / "*.parquet"
    )
    model, features = _fitted(params, run, pairs)
    sources = features.sources(pairs).model_copy(update={"lowercase": True})
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (saved := folder / name).mkdir()
        save_model(model, carry_sources(sources, saved), pairs, saved)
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
            with atomic(READY / part.name) as draft:
                shutil.move(part, draft)
    gold = read_gold(group, run.dataset, run.split)
    # Fusion needs no validation part, so the copy that is measured may learn from those words too.
    apart = pairs.filter(~pl.any_horizontal(pl.col("left", "right").is_in(vocabulary(gold))))
    measured, _ = _fitted(params, run, apart)
    template = Path(__file__).with_name(f"{name}_card.md").read_text(encoding="utf-8")
    opened = open_features(model, sources)
    card = Template(template).substitute(
        pairs=f"{len(pairs):,}",
        test_pairs=f"{len(gold):,}",
        train_pairs=f"{len(apart):,}",
        megabytes=f"{size / 1e6:.1f}",
        encoder=next(iter(sources.spaces.values())).removeprefix("hf:"),
        cross_encoder=sources.cross_encoders[0].model,
        figures=held_out_figures(measured, gold, features),
        probes=probe_table(model, opened) if english else "",
        languages="" if english else language_table(params, model, opened),
    )
    write_text(Path(f"docs/{name}-card.md"), card)
