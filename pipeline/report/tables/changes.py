"""The tables in which an antonym network has one thing changed from row to row."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from pipeline.params import Params
from pipeline.report.marks import PRETRAINED
from pipeline.report.papers import starred
from pipeline.report.results import Column, Results, signed
from pipeline.report.table import Table
from pipeline.report.tables.scores import is_variant


def _changes(
    results: Results, title: str, changes: dict[str, str], columns: list[Column], note: str
) -> Table:
    table = results.table(title, list(changes), columns, note)
    by_name = {starred(model): change for model, change in changes.items()}
    rows = [[name, by_name[name.removesuffix(PRETRAINED)], *cells] for name, *cells in table.rows]
    return replace(table, header=["Model", "Change", *table.header[1:]], rows=rows, text_columns=2)


def _steps(results: Results, steps: dict[str, str], columns: list[Column], mean: Column) -> Table:
    scores = {m: score for m in steps if (score := results.mean(m, mean)) is not None}
    note = (
        "F1 on Nguyen's random split. Each row keeps the changes above it, so another order would "
        "share out the gain otherwise. Gains are taken before rounding. "
        "One no larger than the seeds' spread may be noise."
    )
    title = "From the paper's model to ours"
    table = _changes(results, title, {m: steps[m] for m in scores}, [*columns, mean], note)
    gains = ["", *(signed(after - before) for before, after in pairwise(scores.values()))]
    rows = [[*row, gain] for row, gain in zip(table.rows, gains, strict=False)]
    return replace(table, header=[*table.header, "Gain"], rows=rows)


def change_tables(params: Params, results: Results) -> Iterator[tuple[str, Table]]:
    datasets = tuple(params.datasets.get("antonymy", {}))
    mean = Column("mean", datasets, "random", "f1")
    by_dataset = [Column(name, (name,), "random", "f1") for name in datasets]
    yield "steps", _steps(results, params.evaluation.steps, by_dataset, mean)
    columns = [Column(name, (name,), "lexical", "f1") for name in datasets]
    columns += [
        Column(heading, datasets, "lexical", metric)
        for heading, metric in (("mean", "f1"), ("mean average precision", "average_precision"))
    ]
    note = "F1 on Xie's lexical split. The rows differ in their vectors alone."
    title = "Antonyms on new words: what the vectors do"
    yield "new-words", _changes(results, title, params.evaluation.new_words, columns, note)
    shown = {*params.evaluation.steps, *params.evaluation.new_words}
    blocks = params.models.get("antonymy", {})
    others = [
        name for name, block in blocks.items() if is_variant(name, block) and name not in shown
    ]
    title = "Antonyms: other decision rules and other vectors"
    yield (
        "variants",
        results.table(title, others, [*by_dataset, mean], "F1 on Nguyen's random split."),
    )
