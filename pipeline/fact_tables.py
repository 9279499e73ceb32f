"""The tables that describe the data, the claims and the insides of the papers' models."""

import json
from collections.abc import Iterator
from typing import Any

import polars as pl

from lexrel.reporting.table import Table
from pipeline import paths
from pipeline.params import Params


def read_facts(name: str) -> Any:
    return json.loads((paths.FACTS / f"{name}.json").read_bytes())


def verdicts() -> Table:
    rows = [
        [
            row["claim"],
            f"{row['group'] if row['dataset'] == 'all' else row['dataset']}, {row['split']}",
            row["verdict"],
            f"{row['difference']:+.3f}",
            f"{row['low']:+.3f} to {row['high']:+.3f}",
            f"{row['corrected_p']:.3f}",
        ]
        for row in read_facts("verdicts")
    ]
    note = (
        "The lead is in F1 for antonyms and in weighted F1 for entailment, averaged over the "
        "datasets and the comparisons in params.yaml. Intervals come from a paired bootstrap over "
        "test pairs and seeds; a model with one seed adds no seed variance. A claim holds, or does "
        "not, when its p-value is below .05 after Holm's correction over this whole table."
    )
    header = ["Claim", "Data", "Verdict", "Lead", "95% interval", "Corrected p"]
    return Table("Which claims hold", header, rows, note, 3)


def triangles() -> Iterator[tuple[str, Table]]:
    facts = read_facts("triangles")
    about = f"{facts['model']} on {facts['dataset']}, with {facts['vectors']} vectors"
    rows = [
        [left, right, f"{ours_p:.2f} ({p:.2f})", f"{ours_s:.2f} ({s:.2f})"]
        for left, right, p, s, ours_p, ours_s in facts["examples"]
    ]
    rows.append(["all test triangles", "", f"{facts['triangles']:,}", ""])
    rows.append(["both antonym sides found", "", f"{facts['sides']:.1%}", ""])
    rows.append(["and the third side refused", "", f"{facts['hold']:.1%}", ""])
    note = (
        f"Distances from {about}; ours are near below {facts['margin']:.2f}. Published outputs, "
        "near below 4.0, are in parentheses. The paper's example pairs may lie in our training "
        "part. A test triangle is two antonym test pairs that share a word; the last row is the "
        "share of them that hold."
    )
    header = ["Word 1", "Word 2", "Parasiamese", "Siamese"]
    yield "table4", Table("Antonyms, Table 4: antitransitive triangles", header, rows, note, 2)
    regions = facts["regions"]
    rows = [[label, *(f"{n:,}" for n in counts.values())] for label, counts in regions.items()]
    note = f"Test pairs by which of the two distances lie below the margin, for {about}."
    header = ["True label", *next(iter(regions.values()))]
    yield "regions", Table("Antonyms, Table 2: the four regions", header, rows, note)


def spaces() -> Table:
    described = read_facts("gates")["spaces"]
    words = list(
        dict.fromkeys(word for space in described.values() for word in space["neighbours"])
    )
    rows = [
        ["source", *(space["source"] for space in described.values())],
        ["coverage", *(f"{space['coverage']:.1%}" for space in described.values())],
        *(
            [word, *(", ".join(space["neighbours"].get(word, [])) for space in described.values())]
            for word in words
        ),
    ]
    note = "Nearest words by centred cosine, among the entailment words that the space covers."
    return Table("The context spaces", ["", *described], rows, note, 1 + len(described))


def datasets(params: Params) -> Iterator[tuple[str, Table]]:
    published = pl.read_csv(paths.PUBLISHED / "counts.csv").rows_by_key("dataset", unique=True)
    counts, parts, coverage = [], [], []
    for group, described in params.groups.items():
        if not described.benchmark:
            continue
        for name, facts in read_facts(f"parse-{group}").items():
            positive = facts["labels"][described.task.labels[-1]]
            ours = (facts["pairs"], positive, facts["pairs"] - positive, facts["words"])
            theirs = published.get(name, [None] * len(ours))
            both = zip(ours, theirs, strict=True)
            counts.append([name, *(f"{a:,} ({b:,})" if b else f"{a:,}" for a, b in both)])
            if "dropped" in facts:
                rows = [[reason, f"{count:,}"] for reason, count in facts["dropped"].items()]
                note = f"From {facts['entries']:,} entries. docs/fallows.md gives the rules."
                title = f"What the {name} parser dropped"
                yield f"dropped-{name}", Table(title, ["Reason", "Count"], rows, note)
        for name, splits in read_facts(f"split-{group}").items():
            for split, facts in splits.items():
                leak = facts["leakage"]
                numbers = [facts[part]["pairs"] for part in ("train", "validation", "test")]
                numbers += [facts["dropped"], leak["same_order"] + leak["reversed"]]
                numbers += [leak["shared_words"], facts["validation_leakage"]["shared_words"]]
                parts.append([name, split, *(f"{number:,}" for number in numbers)])
        facts = read_facts(f"embed-{group}-words")
        coverage.append([group, facts["source"], f"{facts['words']:,}", f"{facts['coverage']:.1%}"])
    note = (
        "Published counts are in parentheses. The antonym paper gives no filter for Fallows, and "
        "the Turney2014 that Levy distributes is larger than the entailment paper says."
    )
    header = ["Dataset", "Pairs", "Positive", "Negative", "Words"]
    yield "table1", Table("Table 1: the datasets", header, counts, note)
    header = ["Dataset", "Split", "Train", "Validation", "Test", "Dropped"]
    header += ["Test pairs in train", "Test words in train", "Validation words in train"]
    note = "Dropped pairs straddle two parts of our word partition. A pair leaks in either order."
    yield "splits", Table("The splits, and what leaks", header, parts, note, 2)
    note = "The other words get their vectors from the subword back-off."
    header = ["Group", "Vectors", "Words", "Covered"]
    yield "coverage", Table("Vector coverage", header, coverage, note, 2)
