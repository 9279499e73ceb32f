import shutil
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

import polars as pl

from lexrel.api.relator import Relator
from lexrel.api.trained_judge import TrainedJudge
from lexrel.errors import LexrelError
from lexrel.files import atomic, write_text
from lexrel.models.core.storage import load_model
from lexrel.pairs.table import Pairs, vocabulary
from lexrel.ready.neighbours import WordIndex
from lexrel.ready.shipped import WORD_INDEX
from pipeline import paths
from pipeline.params import GroupName, load_params, pick
from pipeline.ready.fusion_card import held_out_figures, probe_table
from pipeline.tables import read_gold
from pipeline.training.models import stored_features, stored_space
from pipeline.training.runs import Run, plan

READY = Path("lexrel/ready")
CARD = Path("docs/fusion-card.md")
MAX_BYTES = 5_000_000
INDEX_DIMENSIONS = 56


def _refit(run: Run, pairs: Pairs) -> TrainedJudge:
    model = load_model(run.trained())
    features = stored_features(run.group, model)
    model.fit(pairs, pairs.clear(), features, run.seeds[0])
    return TrainedJudge(model, features.sources(pairs).model_copy(update={"lowercase": True}))


def ship(group: GroupName) -> None:
    """Fit the fusion models on all of a group's pairs, package them and write their card."""
    params = load_params()
    runs = [plan(params, group, name)[0] for name in pick(params.models, group, "group")]
    first = runs[0]
    pairs = pl.read_parquet(
        paths.made_by(f"parse@{group}", paths.PAIRS / group / first.dataset) / "*.parquet"
    )
    judges = {run.model: _refit(run, pairs) for run in runs}
    relators = {name: Relator(judge, pairs) for name, judge in judges.items()}
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, relator in relators.items():
            relator.save(folder / name)
        words = stored_space(group, judges["fusion"].model.spaces[0])
        WordIndex.of(words, INDEX_DIMENSIONS).save(folder / WORD_INDEX)
        write_text(
            folder / "WORDNET-LICENSE.txt",
            Path("data/starter/WORDNET-LICENSE.txt").read_text("utf-8"),
        )
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        if size > MAX_BYTES:
            raise LexrelError(f"the models take {size:,} bytes; lower landmarks or components")
        # One by one, since the distilled model lies beside them.
        for part in folder.iterdir():
            with atomic(READY / part.name) as draft:
                shutil.move(part, draft)
    gold = read_gold(group, first.dataset, first.split)
    # Fusion needs no validation part, so its measured twin may learn from those words too.
    apart = pairs.filter(~pl.any_horizontal(pl.col("left", "right").is_in(vocabulary(gold))))
    twins = [_refit(run, apart).model for run in runs]
    figures = [held_out_figures(twin, gold, stored_features(group, twin)) for twin in twins]
    sources = judges["fusion"].inputs
    card = Template(
        Path(__file__).with_name("fusion_card.md").read_text(encoding="utf-8")
    ).substitute(
        pairs=f"{len(pairs):,}",
        test_pairs=f"{len(gold):,}",
        train_pairs=f"{len(apart):,}",
        megabytes=f"{size / 1e6:.1f}",
        encoder=next(iter(sources.spaces.values())).removeprefix("hf:"),
        cross_encoder=sources.cross_encoders[0].model,
        figures="\n".join(figures),
        probes=probe_table(relators),
    )
    write_text(CARD, card)
