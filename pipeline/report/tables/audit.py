"""The tables that describe the data, and what can be scored without understanding a pair."""

from collections.abc import Iterator

import polars as pl

from pipeline import paths
from pipeline.papers import main_datasets
from pipeline.params import Params
from pipeline.report import facts
from pipeline.report.facts import Facts
from pipeline.report.marks import add_model_column
from pipeline.report.results import Column, Results, decimal, group_column
from pipeline.report.table import Table
from pipeline.report.tables.scores import ScoreTables


def _test_set(row: Facts) -> Column:
    return Column("", (row["dataset"],), row["split"], "")


def _vectors(audited: list[Facts]) -> str:
    """Name the vectors without their revisions, which are too long for a line of a table."""
    return " or ".join(dict.fromkeys(row["vectors"].partition("@")[0] for row in audited))


def _datasets(scores: ScoreTables) -> Table:
    published = pl.read_csv(paths.PUBLISHED / "counts.csv").rows_by_key("dataset", unique=True)
    rows = []
    for group in scores.groups:
        task = scores.params.groups[group].task
        for name, counts in facts.datasets(group).items():
            positive = counts["labels"].get(task.labels[-1], 0)
            ours = (counts["pairs"], positive, counts["pairs"] - positive, counts["words"])
            both = zip(ours, published.get(name, [None] * len(ours)), strict=True)
            rows.append([name, *(f"{a:,} ({b:,})" if b else f"{a:,}" for a, b in both)])
            if not task.binary:
                rows[-1][2:4] = "", ""
    note = (
        "Published counts are in parentheses. The antonym paper does not say how it filtered "
        "Fallows. The Turney2014 that Levy distributes is larger than the entailment paper says."
    )
    header = ["Dataset", "Pairs", "Positive", "Negative", "Words"]
    return Table("Table 1: the datasets", header, rows, note)


def _splits(params: Params, audited: list[Facts]) -> Table:
    rows = []
    for row in audited:
        task = params.groups[row["group"]].task
        parts = [
            f"{part['pairs']:,}"
            + f" ({part['labels'].get(task.labels[-1], 0) / part['pairs']:.0%})" * task.binary
            for part in row["parts"].values()
        ]
        counts = (row["dropped"], row["whole"]["duplicates"], row["whole"]["conflicts"])
        cells = [*parts, *(f"{count:,}" for count in counts), f"{row['coverage']:.1%}"]
        rows.append([row["dataset"], row["split"], *cells])
    header = ["Dataset", "Split", "Train", "Validation", "Test"]
    header += ["Dropped", "Duplicates", "Conflicts", "Coverage"]
    note = (
        "The counts are of pairs, with the share of positive pairs in parentheses. When we split "
        "by word, a pair is dropped if its words fall in different parts. A conflict is an ordered "
        f"pair with two labels. Coverage is the share of words that {_vectors(audited)} has a "
        "vector for. The other words get one that is built from their subwords. A repeated split "
        "has the counts of its first repeat."
    )
    return Table("What each split holds", header, rows, note, 2)


def _leaks(audited: list[Facts]) -> Table:
    rows = []
    for row in audited:
        test, validation = row["leakage"], row["validation_leakage"]
        pairs = [
            f"{test[key]:,}" for key in ("test_pairs", "same_order", "other_label", "reversed")
        ]
        words = [f"{part['shared_words'] / part['test_words']:.0%}" for part in (test, validation)]
        rows.append(
            [row["dataset"], row["split"], *pairs, *words, f"{row['validation_in_test']:,}"]
        )
    header = ["Dataset", "Split", "Test pairs", "In train", "Of those, under another label"]
    header += ["In train, reversed", "Test words in train", "Validation words in train"]
    note = "A validation pair that occurs in the test set, in either order, is never used."
    note += " A repeated split has the counts of its first repeat."
    return Table("What leaks from training", [*header, "Validation pairs in test"], rows, note, 2)


def _baselines(results: Results, audited: list[Facts]) -> Table:
    names = list(max((row["baselines"] for row in audited), key=len, default=()))
    rows = [
        [row["dataset"], row["split"] + results.stale(names, _test_set(row))]
        + [decimal(row["baselines"][n]) if n in row["baselines"] else "" for n in names]
        for row in audited
        if row["baselines"]
    ]
    note = (
        "Scores are in each group's own metric. lr-left and lr-right are Levy's probe for "
        "memorised words: a logistic regression that sees only the left or the right word of a "
        f"pair, as a vector of {_vectors(audited)}. No baseline depends on a seed."
    )
    return Table("What trivial baselines score", ["Dataset", "Split", *names], rows, note, 2)


def _switched(params: Params) -> Table:
    probed = list(facts.switched(params))
    header = ["Dataset", "Split"]
    rows = [[row["dataset"], row["split"] + row["stale"]] for row in probed]
    for model in dict.fromkeys(name for row in probed for name in row["switched"]):
        cells = [
            (
                " / ".join(f"{share:.0%}" for share in row["switched"].get(model, ())),
                [each for each in row["runs"] if each.run.model == model],
            )
            for row in probed
        ]
        add_model_column([header, *rows], model, cells)
    note = (
        "Each cell has the share of true test pairs that a model's first seed accepts, and then "
        "the share of switched pairs. A switched pair joins the left word of one true pair to the "
        "right word of another, and is not known to be true. Where the two shares are close, the "
        "model judges each word by itself, or takes any pair that is not synonymous for antonyms."
    )
    return Table("Switched pairs", header, rows, note, 2)


def _ceiling(results: Results) -> Table:
    rows = [
        [row["dataset"], row["split"], row["model"] + results.stale([row["model"]], _test_set(row))]
        + [f"{row[count]:,}" for count in ("pairs", "errors", "of_dataset")]
        + [decimal(row["score"]), decimal(row["ceiling"])]
        for row in facts.rows("ceiling")
    ]
    header = ["Dataset", "Split", "Model", "Validation pairs", "Errors", "Blamed on the dataset"]
    note = (
        "The errors are model-labelled. A language model read each validation error of the first "
        "seed, and blamed the dataset if the answer given was at least as fair as the label. The "
        "ceiling is the validation score with all other errors corrected. It is a rough estimate: "
        "no person has checked it, the language model saw both labels, and the pairs are few."
    )
    return Table("How high could a score go?", [*header, "Score", "Ceiling"], rows, note, 3)


def audit_tables(scores: ScoreTables) -> Iterator[tuple[str, Table]]:
    audited = facts.audit(scores.params)
    yield "table1", _datasets(scores)
    yield "splits", _splits(scores.params, audited)
    yield "leaks", _leaks(audited)
    yield "baselines", _baselines(scores.results, audited)
    yield "switched", _switched(scores.params)
    yield "ceiling", _ceiling(scores.results)


def leaked_pairs(params: Params, group: str, split: str) -> tuple[int, int]:
    """How many test pairs of a group's main datasets stand in training, and how many there are."""
    datasets = main_datasets(params, group, split)
    audited = (row for row in facts.audit(params) if row["dataset"] in datasets)
    tests = [row["leakage"] for row in audited if row["split"] == split]
    leaked = sum(test["same_order"] + test["reversed"] for test in tests)
    return leaked, sum(test["test_pairs"] for test in tests)


def leak(scores: ScoreTables) -> str:
    """A warning about the antonym test pairs that also occur in training; empty if none does."""
    column = group_column(scores.params, "antonymy", "random", "f1")
    leaked, pairs = leaked_pairs(scores.params, "antonymy", "random")
    if not leaked:
        return ""
    lookup = scores.results.ours("lookup", column)
    return (
        f"Nguyen's random split leaks: {leaked:,} of its {pairs:,} test pairs "
        f"({leaked / pairs:.0%}) also occur in training, in one order or the other."
        + f" Looking them up there scores an F1 of {lookup}." * bool(lookup)
        + " The repeated and lexical splits have no such pair."
    )


def tuning_overlap() -> str:
    """A sentence on whether any search, choice or repeat has seen a test pair."""
    shared = [row["shared"] for row in facts.rows("overlap")]
    if not shared:
        return ""
    return (
        f"The audit makes {len(shared)} checks that a search, a choice or a repeat saw none of the "
        f"test pairs on which its settings are scored. Of these, {shared.count(0)} found no such "
        f"pair, {sum(map(bool, shared))} found some, and {shared.count(None)} lacked the data."
    )
