"""The tables that describe the data, and what can be scored without understanding a pair."""

import polars as pl

from pipeline import paths
from pipeline.params import Params
from pipeline.report import facts
from pipeline.report.cells import count, decimal, percent, slashed, with_part
from pipeline.report.facts import Facts
from pipeline.report.marks import with_origin_marks
from pipeline.report.rendering import make_table, sentence
from pipeline.report.results import Column, Results, group_column
from pipeline.report.table import Table
from pipeline.report.tables.scores import ScoreTables


def _stale(results: Results, models: list[str], row: Facts) -> str:
    """Return the stale mark for these models' runs on the dataset and split that a row names."""
    return results.stale(models, Column("", (row["dataset"],), row["split"], ""))


def _vectors(audit: list[Facts]) -> str:
    """Name the vectors without their revisions, which are too long for a line of a table."""
    return " or ".join(dict.fromkeys(row["vectors"].partition("@")[0] for row in audit))


def _datasets(scores: ScoreTables) -> Table:
    """Count each dataset's pairs, positive pairs, negative pairs and words, beside the papers'."""
    published = pl.read_csv(paths.PUBLISHED / "counts.csv").rows_by_key("dataset", unique=True)
    rows = []
    for group in scores.groups:
        task = scores.params.groups[group].task
        for name, sizes in facts.datasets(group).items():
            positive = sizes["labels"].get(task.labels[-1], 0)
            ours = (sizes["pairs"], positive, sizes["pairs"] - positive, sizes["words"])
            both = zip(ours, published.get(name, [None] * len(ours)), strict=True)
            cells = [with_part(count(a), "published", count(b) if b else "") for a, b in both]
            if not task.binary:
                cells[1:3] = "", ""
            rows.append([name, *cells])
    return make_table("table1", rows)


def _splits(params: Params, audit: list[Facts]) -> Table:
    rows = []
    for row in audit:
        task, cells = params.groups[row["group"]].task, []
        for part in row["parts"].values():
            share = percent(part["labels"].get(task.labels[-1], 0) / part["pairs"])
            cells.append(with_part(count(part["pairs"]), "positive", share if task.binary else ""))
        cells += map(count, (row["dropped"], row["whole"]["duplicates"], row["whole"]["conflicts"]))
        rows.append([row["dataset"], row["split"], *cells, percent(row["coverage"], 1)])
    return make_table("splits", rows, vectors=_vectors(audit))


def _leaks(audit: list[Facts]) -> Table:
    rows = []
    for row in audit:
        test, validation = row["leakage"], row["validation_leakage"]
        cells = [count(test[k]) for k in ("test_pairs", "same_order", "other_label", "reversed")]
        cells += [percent(part["shared_words"] / part["test_words"]) for part in (test, validation)]
        rows.append([row["dataset"], row["split"], *cells, count(row["validation_in_test"])])
    return make_table("leaks", rows)


def _baselines(results: Results, audit: list[Facts]) -> Table:
    models = list(max((row["baselines"] for row in audit), key=len, default=()))
    rows = [
        [row["dataset"], row["split"] + _stale(results, models, row)]
        + [decimal(row["baselines"].get(model)) for model in models]
        for row in audit
        if row["baselines"]
    ]
    return make_table("baselines", rows, models, vectors=_vectors(audit))


def _switched(params: Params) -> Table:
    """Tabulate how often each model accepts true pairs, and pairs made by mixing two true ones."""
    tests, columns = list(facts.switched(params)), []
    for model in dict.fromkeys(name for test in tests for name in test["switched"]):
        cells = []
        for test in tests:
            shares = map(percent, test["switched"].get(model, ()))
            runs = [each for each in test["runs"] if each.run.model == model]
            cells.append((slashed(("true pairs", "switched pairs"), shares), runs))
        columns.append(with_origin_marks(model, cells))
    rows = [[test["dataset"], test["split"] + test["stale"]] for test in tests]
    return make_table("switched", rows).with_columns(columns)


def _ceiling(results: Results) -> Table:
    """Tabulate the scores that would result if only the datasets' own errors remained."""
    rows = [
        [row["dataset"], row["split"], row["model"] + _stale(results, [row["model"]], row)]
        + [count(row[key]) for key in ("pairs", "errors", "of_dataset")]
        + [decimal(row["score"]), decimal(row["ceiling"])]
        for row in facts.rows("ceiling")
    ]
    return make_table("ceiling", rows)


def audit_tables(scores: ScoreTables) -> dict[str, Table]:
    """Return the tables of the Audit section, by name."""
    audit = facts.audit(scores.params)
    return {
        "table1": _datasets(scores),
        "splits": _splits(scores.params, audit),
        "leaks": _leaks(audit),
        "baselines": _baselines(scores.results, audit),
        "switched": _switched(scores.params),
        "ceiling": _ceiling(scores.results),
    }


def leak_warning(scores: ScoreTables) -> str:
    """Warn of the antonym test pairs that also occur in training, if there are any."""
    leaked, pairs = facts.leaked_pairs(scores.params, "antonymy", "random")
    lookup = scores.results.cell("lookup", group_column(scores.params, "antonymy", "random", "f1"))
    return sentence("leak", leaked=leaked, pairs=pairs, lookup=lookup) if leaked else ""


def tuning_overlap() -> str:
    """Say whether any search, recorded choice or repeat saw a test pair while picking settings."""
    # Each check gives the number of test pairs that were seen, or None if it lacked the data.
    seen = [row["shared"] for row in facts.rows("overlap")]
    counts = {"clean": seen.count(0), "failed": sum(map(bool, seen)), "skipped": seen.count(None)}
    return sentence("tuning overlap", checks=len(seen), **counts) if seen else ""
