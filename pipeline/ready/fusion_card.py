"""The measured parts of the shipped fusion model's card."""

from pathlib import Path

import polars as pl

from lexrel.evaluation.metrics import calibration_error, class_scores
from lexrel.models.core.base import Model
from lexrel.models.core.features import Features
from lexrel.pairs.table import Pairs
from pipeline.report.results import decimal
from pipeline.report.table import Table

_CONFIDENCE_BANDS = ((0.0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.0))


def held_out_figures(model: Model, test: Pairs, features: Features) -> str:
    labels, targets = model.task.labels, model.task.targets(test)
    probabilities = model.probabilities(test, features)
    predictions = model.decide(probabilities)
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
            f"Macro-F1 is {decimal(scores.f1.mean())}, and the expected calibration error over ten "
            f"bins is {decimal(calibration_error(targets, probabilities))}.\n",
            Table("", header, by_label).grid(),
            Table(
                "", ["Probability given", "Pairs", "Mean probability", "Share right"], bands
            ).grid(),
        ]
    )


def probe_table(model: Model, features: Features) -> str:
    probes = pl.read_csv(Path(__file__).with_name("probes.tsv"), separator="\t")
    probabilities = model.probabilities(probes.select("left", "right"), features)
    answers = zip(probes.rows(), probabilities, model.decide(probabilities), strict=True)
    rows = [
        [kind, f"{a} / {b}", label, f"{model.task.labels[best]} {row[best]:.2f}"]
        for (kind, a, b, label), row, best in answers
    ]
    return Table("", ["Kind", "Pair", "Expected", "Answer"], rows, text_columns=4).grid()
