"""The tables in which an antonym network has one thing changed from row to row."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline.params import Params
from pipeline.report.results import Column, Results, signed
from pipeline.report.score_tables import is_variant
from pipeline.report.table import Table


def _changes(
    results: Results, title: str, changes: dict[str, str], columns: list[Column], note: str
) -> Table:
    table = results.table(title, list(changes), columns, note)
    by_name = {results.name(model): change for model, change in changes.items()}
    rows = [[name, by_name[name], *cells] for name, *cells in table.rows]
    return replace(table, header=["Model", "Change", *table.header[1:]], rows=rows, text_columns=2)


def _steps(results: Results, steps: dict[str, str], columns: list[Column]) -> Table:
    note = (
        "Mean F1 over the word classes. Each row keeps the changes above it, so another order "
        "would share out the gain otherwise. A gain no larger than the seeds' spread may be noise."
    )
    table = _changes(results, "From the paper's model to ours", steps, columns, note)
    columns = [column for column in columns if column.heading in table.header]
    shown = [model for model in steps if any(row[0] == results.name(model) for row in table.rows)]
    rows = []
    for row, before, model in zip(table.rows, ["", *shown], shown, strict=False):
        means = [(results.mean(before, c), results.mean(model, c)) for c in columns]
        rows.append([*row, *("" if a is None or b is None else signed(b - a) for a, b in means)])
    header = [*table.header, *(f"Gain, {column.heading}" for column in columns)]
    return replace(table, header=header, rows=rows)


def change_tables(params: Params, results: Results) -> Iterator[tuple[str, Table]]:
    datasets = tuple(params.datasets.get("antonymy", {}))
    means = [Column(split, datasets, split, "f1") for split in ("random", "lexical")]
    yield "steps", _steps(results, params.evaluation.steps, means)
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
    yield "variants", results.table(title, others, means, "Mean F1 over the word classes.")
