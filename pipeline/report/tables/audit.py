"""The tables that describe the data."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from pipeline import paths
from pipeline.evaluation.scope import benchmark_groups
from pipeline.evaluation.scored import basis, stale_mark, switched_runs
from pipeline.params import Params
from pipeline.receipts import has_facts, read_facts
from pipeline.report.marks import add_model_column
from pipeline.report.results import Column, decimal
from pipeline.report.table import Table
from pipeline.report.tables.scores import ScoreTables

_LEAKY = ("antonymy", "random")


def datasets(params: Params) -> Iterator[tuple[str, Table]]:
    published = pl.read_csv(paths.PUBLISHED / "counts.csv").rows_by_key("dataset", unique=True)
    counts = []
    for group in filter(lambda group: has_facts(f"pairs/{group}"), benchmark_groups(params)):
        labels = params.groups[group].task.labels
        for name, facts in read_facts(f"pairs/{group}")["datasets"].items():
            positive = facts["labels"].get(labels[-1], 0)
            ours = (facts["pairs"], positive, facts["pairs"] - positive, facts["words"])
            both = zip(ours, published.get(name, [None] * len(ours)), strict=True)
            counts.append([name, *(f"{a:,} ({b:,})" if b else f"{a:,}" for a, b in both)])
            if len(labels) > 2:
                counts[-1][2:4] = "", ""
            if "dropped" in facts:
                rows = [[reason, f"{count:,}"] for reason, count in facts["dropped"].items()]
                note = f"From {facts['entries']:,} entries. docs/downloads.md gives the rules."
                title = f"What the {name} parser dropped"
                yield f"dropped-{name}", Table(title, ["Reason", "Count"], rows, note)
    note = (
        "Published counts are in parentheses. The antonym paper gives no filter for Fallows, and "
        "the Turney2014 that Levy distributes is larger than the entailment paper says."
    )
    header = ["Dataset", "Pairs", "Positive", "Negative", "Words"]
    yield "table1", Table("Table 1: the datasets", header, counts, note)


def _audited(params: Params) -> list[dict[str, Any]]:
    groups = benchmark_groups(params)
    return [facts for facts in read_facts("audit") if facts["group"] in groups]


def _vectors(params: Params) -> str:
    return " or ".join(dict.fromkeys(facts["vectors"] for facts in _audited(params)))


def contents(params: Params) -> Table:
    rows = []
    for facts in _audited(params):
        labels, dropped = params.groups[facts["group"]].task.labels, facts["dropped"]
        parts = [
            f"{part['pairs']:,}"
            + f" ({part['labels'].get(labels[-1], 0) / part['pairs']:.0%})" * (len(labels) == 2)
            for part in facts["parts"].values()
        ]
        counts = [
            f"{n:,}" for n in (dropped, *map(facts["whole"].get, ("duplicates", "conflicts")))
        ]
        rows.append([facts["dataset"], facts["split"], *parts, *counts, f"{facts['coverage']:.1%}"])
    header = ["Dataset", "Split", "Train", "Validation", "Test"]
    header += ["Dropped", "Duplicates", "Conflicts", "Coverage"]
    note = (
        "Pairs, with the positive share in parentheses. Dropped pairs straddle two parts of our "
        "word partition. A conflict is an ordered pair with two labels. Coverage is the share of "
        f"words that {_vectors(params)} has; the others get the subword back-off."
    )
    return Table("What each split holds", header, rows, note, 2)


def leak(scores: ScoreTables) -> str:
    """The leak in the antonym pairs' random split, as a warning; empty if there is none."""
    audited = _audited(scores.params) if has_facts("audit") else []
    tests = {f["dataset"]: f["leakage"] for f in audited if (f["group"], f["split"]) == _LEAKY}
    pairs, same, turned = (
        sum(test[kind] for test in tests.values())
        for kind in ("test_pairs", "same_order", "reversed")
    )
    if not same + turned:
        return ""
    lookup = scores.results.ours("lookup", Column("", tuple(tests), _LEAKY[1], "f1"))
    return (
        f"The antonyms' random split leaks: {same + turned:,} of its {pairs:,} test pairs "
        f"({(same + turned) / pairs:.0%}) also stand in train, {turned:,} of them reversed."
        + f" Looking them up there scores F1 {lookup}." * bool(lookup)
        + " The lexical split is the fairer test."
    )


def leaks(params: Params) -> Table:
    rows = []
    for facts in _audited(params):
        test, validation = facts["leakage"], facts["validation_leakage"]
        pairs = [f"{test[kind]:,}" for kind in ("test_pairs", "same_order", "reversed")]
        pairs.insert(2, f"{test['other_label']:,}")
        words = [f"{part['shared_words'] / part['test_words']:.0%}" for part in (test, validation)]
        rows.append(
            [facts["dataset"], facts["split"], *pairs, *words, f"{facts['validation_in_test']:,}"]
        )
    header = [
        "Dataset",
        "Split",
        "Test pairs",
        "In train",
        "Of those, under another label",
        "In train, reversed",
    ]
    header += ["Test words in train", "Validation words in train", "Validation pairs in test"]
    note = (
        "Validation pairs that stand in test, in either order, are left out when a model is fitted."
    )
    return Table("What leaks from train", header, rows, note, 2)


def overlap() -> Table:
    rows = [
        [
            row["tuning"],
            f"{row['group']}: {', '.join(row['meets'])}",
            "not checked" if row["shared"] is None else f"{row['shared']:,}",
        ]
        for row in read_facts("overlap", "audit")
    ]
    note = (
        "Test pairs that stand, in either order, among the training or validation pairs of a "
        "recorded search or choice. One is not checked if its data are no longer there."
    )
    header = ["Record", "Tests that its winner meets", "Shared pairs"]
    return Table("Did a test pair tune a setting?", header, rows, note, 2)


def ceiling() -> Table:
    rows = [
        [row["dataset"], row["split"], row["model"]]
        + [f"{row[count]:,}" for count in ("pairs", "errors", "of_dataset")]
        + [decimal(row["score"]), decimal(row["ceiling"])]
        for row in read_facts("ceiling", "evaluate-ceiling")
    ]
    header = ["Dataset", "Split", "Model", "Validation pairs", "Errors", "The dataset's own"]
    note = (
        "Model-labelled: a language model read each validation error of the first seed, and called "
        "it the dataset's own if the answer given is at least as fair as the label. The ceiling is "
        "the validation score with every other error put right. No person has checked this, the "
        "reader saw both labels, and the pairs are few: it is a rough estimate."
    )
    return Table("How high could a score go?", [*header, "Score", "Ceiling"], rows, note, 3)


def baselines(params: Params) -> Table:
    audited = _audited(params)
    names = list(max((facts["baselines"] for facts in audited), key=len, default=()))
    rows = [
        [facts["dataset"], facts["split"]]
        + [decimal(facts["baselines"][n]) if n in facts["baselines"] else "" for n in names]
        for facts in audited
    ]
    note = (
        "In each group's own metric. majority gives the commonest training label, but for "
        'entailment always "no". '
        "lr-left and lr-right are Levy's one-word probe: logistic regression that sees one "
        f"word of the pair, on {_vectors(params)}. None has a random part."
    )
    return Table("What trivial baselines score", ["Dataset", "Split", *names], rows, note, 2)


def switched(params: Params) -> Table:
    audited = [facts for facts in _audited(params) if facts["switched"]]
    probed = [switched_runs(params, f["group"], f["dataset"], f["split"]) for f in audited]
    header = ["Dataset", "Split"]
    rows = [
        [facts["dataset"], facts["split"] + stale_mark(facts["basis"], basis(runs))]
        for facts, runs in zip(audited, probed, strict=True)
    ]
    for model in dict.fromkeys(name for facts in audited for name in facts["switched"]):
        cells = [
            (
                " / ".join(f"{share:.0%}" for share in facts["switched"].get(model, ())),
                any(each.run.model == model and each.record.origin.pretrained for each in runs),
            )
            for facts, runs in zip(audited, probed, strict=True)
        ]
        add_model_column([header, *rows], model, cells)
    note = (
        "The shares of true test pairs / of switched pairs that a model's first seed accepts. A "
        "switched pair joins the left word of one true pair to the right word of another, and is "
        "not known to be true. Where the two shares are close, the model judges the words one by "
        "one, or, for antonyms, takes whatever is no synonym for an antonym."
    )
    return Table("Switched pairs", header, rows, note, 2)
