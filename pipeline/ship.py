from pathlib import Path
from string import Template

import numpy as np
import polars as pl

from lexrel.api.inputs import Inputs, Sources
from lexrel.api.neighbours import WordIndex
from lexrel.api.relator import WORD_INDEX, Relator
from lexrel.errors import LexrelError
from lexrel.evaluation.metrics import calibration_error, class_scores
from lexrel.files import atomic, write_text
from lexrel.models.core.storage import load_model
from lexrel.pairs.table import Pairs
from lexrel.reporting.results import decimal
from lexrel.reporting.table import Table
from pipeline import paths
from pipeline.features import Tables
from pipeline.params import GroupName, load_params, pick
from pipeline.runs import Run, plan
from pipeline.tables import read_gold, read_split

READY = Path("lexrel/ready")
CARD = Path("docs/model-card.md")
MAX_BYTES = 5_000_000
INDEX_DIMENSIONS = 56
_CONFIDENCE_BANDS = ((0.0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.0))


def _refit(run: Run, pairs: Pairs) -> Relator:
    model = load_model(run.folder())
    tables = Tables.of(model, run.group)
    model.fit(pairs, pairs.clear(), tables.features, run.seeds[0])
    spaces = {space: table.source for space, table in tables.spaces.items()}
    sources = Sources(spaces=spaces, cross_encoders=tuple(tables.cross_encoders), lowercase=True)
    return Relator(model, Inputs(sources), pairs)


def _held_out_figures(run: Run, labels: tuple[str, ...], targets: np.ndarray) -> str:
    predictions, probabilities = run.predictions()
    scores = class_scores(targets, predictions, len(labels))
    by_label = [
        [label, *(decimal(values[n]) for values in scores[:3]), str(scores.support[n])]
        + [str(((targets == n) & (predictions == other)).sum()) for other in range(len(labels))]
        for n, label in enumerate(labels)
    ]
    header = [
        "True label",
        "Precision",
        "Recall",
        "F1",
        "Pairs",
        *(f"as {name}" for name in labels),
    ]
    confidence, right = probabilities.max(axis=1), predictions == targets
    bands = [
        [
            f"{low} to {high}",
            str(inside.sum()),
            decimal(confidence[inside].mean()),
            decimal(right[inside].mean()),
        ]
        for low, high in _CONFIDENCE_BANDS
        if (inside := (confidence > low) & (confidence <= high)).any()
    ]
    return "\n".join(
        [
            f"### {run.model}\n",
            f"Macro-F1 is {decimal(scores.f1.mean())}, and the expected calibration error over ten "
            f"bins is {decimal(calibration_error(targets, probabilities))}.\n",
            Table("", header, by_label).grid(),
            Table(
                "", ["Probability given", "Pairs", "Mean probability", "Share right"], bands
            ).grid(),
        ]
    )


def _probe_table(relators: dict[str, Relator]) -> str:
    probes = pl.read_csv(Path(__file__).with_name("probes.tsv"), separator="\t")
    answers = [
        [
            f"{p.relation} {p.probability:.2f}"
            for p in relator.predict_many(probes.select("left", "right").rows())
        ]
        for relator in relators.values()
    ]
    rows = [
        [kind, f"{a} / {b}", label, *said]
        for (kind, a, b, label), *said in zip(probes.rows(), *answers, strict=True)
    ]
    return Table("", ["Kind", "Pair", "Expected", *relators], rows, text_columns=5).grid()


def ship(group: GroupName) -> None:
    """Fit the ready models on all of a group's pairs, package them and write their card."""
    params = load_params()
    runs = [plan(params, group, name)[0] for name in pick(params.models, group, "group")]
    task, first = params.groups[group].task, runs[0]
    pairs = pl.read_parquet(paths.PAIRS / group / first.dataset / "*.parquet")
    relators = {run.model: _refit(run, pairs) for run in runs}
    with atomic(READY) as folder:
        for name, relator in relators.items():
            relator.save(folder / name)
        words = next(iter(Tables.of(relators["fusion"].model, group).spaces.values()))
        WordIndex.of(words, INDEX_DIMENSIONS).save(folder / WORD_INDEX)
        write_text(
            folder / "WORDNET-LICENSE.txt",
            Path("data/starter/WORDNET-LICENSE.txt").read_text("utf-8"),
        )
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        if size > MAX_BYTES:
            raise LexrelError(
                f"the ready models take {size:,} bytes; lower landmarks or components"
            )
    gold = read_gold(group, first.dataset, first.split)
    sources = relators["fusion"].inputs.sources
    card = Template(
        Path(__file__).with_name("model_card.md").read_text(encoding="utf-8")
    ).substitute(
        pairs=f"{len(pairs):,}",
        test_pairs=f"{len(gold):,}",
        train_pairs=f"{len(read_split(group, first.dataset, first.split).train):,}",
        megabytes=f"{size / 1e6:.1f}",
        encoder=next(iter(sources.spaces.values())).removeprefix("hf:"),
        cross_encoder=sources.cross_encoders[0].model,
        figures="\n".join(_held_out_figures(run, task.labels, task.targets(gold)) for run in runs),
        probes=_probe_table(relators),
    )
    write_text(CARD, card)
