"""The tables of a group that is neither paper's: its scores by label, and its confusions."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from lexrel.evaluation.metrics import ClassScores, class_scores
from pipeline.evaluation.scored import Scored
from pipeline.report.marks import run_marks
from pipeline.report.papers import starred
from pipeline.report.results import decimal
from pipeline.report.table import Table


def _by_label(scored: Scored) -> ClassScores:
    labels = len(scored.record.labels)
    cells = np.repeat(np.arange(labels**2), np.ravel(scored.record.confusion))
    return class_scores(cells // labels, cells % labels, labels)


def _confusion(scored: Scored, where: str) -> Table:
    record = scored.record
    rows = [
        [label, *map(decimal, scores), *(f"{count:,}" for count in counts)]
        for label, counts, *scores in zip(
            record.labels, record.confusion, *_by_label(scored)[:3], strict=True
        )
    ]
    header = ["True label", "Precision", "Recall", "F1", *(f"as {name}" for name in record.labels)]
    note = (
        f"Summed over {len(record.seeds)} seeds' test decisions. Vectors: {record.origin.vectors}."
    )
    title = f"{where}: confusion matrix of {scored.run.model}{run_marks(scored)}"
    return Table(title, header, rows, note)


def class_tables(scored: list[Scored]) -> Iterator[tuple[str, Table]]:
    for (dataset, split), grouped in groupby(scored, lambda each: each.run[2:4]):
        some, where = list(grouped), f"{dataset}, {split}"
        f1 = [dict(zip(s.record.labels, map(decimal, _by_label(s).f1), strict=True)) for s in some]
        labels = list(dict.fromkeys(label for by_label in f1 for label in by_label))
        rows = [[label, *(by_label.get(label, "") for by_label in f1)] for label in labels]
        names = (starred(each.run.model) + run_marks(each) for each in some)
        header, note = ["Label", *names], "From the confusion matrices."
        yield f"classes-{dataset}-{split}", Table(f"{where}: F1 by label", header, rows, note)
        for each in some:
            yield f"confusion-{dataset}-{split}-{each.run.model}", _confusion(each, where)
