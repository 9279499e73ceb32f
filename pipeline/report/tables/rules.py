"""The tables that compare the ways in which the antonym paper's networks could decide."""

import json
from collections.abc import Iterator
from statistics import fmean

from pipeline import paths
from pipeline.params import Claim, Params
from pipeline.report import facts
from pipeline.report.facts import Facts
from pipeline.report.marks import starred
from pipeline.report.results import decimal, signed
from pipeline.report.table import Table

# The entry of search.choices that compares the decision rules on validation pairs.
READINGS = "activation-and-rule"
_RULES = {
    "parasiamese": "distance",
    "regions": "Table 2",
    "repelled": "Φ(p)",
    "difference": "difference",
}
_MEANINGS = (
    "The rule “distance” calls a pair antonyms if its parasiamese distance is below the margin. "
    "“Table 2” also requires its siamese distance to be above the margin. “Φ(p)” requires only "
    "that this output is below the margin."
)


def _readings(record: Facts) -> Table:
    header = ["Model"]
    columns = []
    for trial in record["trials"]:
        settings = trial["settings"]
        header.append(f"{settings['activation']}, {_RULES[settings['score']]}")
        by_split = trial["models"].values()
        columns.append({m: fmean(s[m] for s in by_split) for m in next(iter(by_split))})
    # A choice records four decimals. Showing three would round the scores twice.
    rows = [[starred(m), *(decimal(column[m], 4) for column in columns)] for m in columns[0]]
    rows.append(["mean", *(decimal(fmean(column.values()), 4) for column in columns)])
    note = (
        "This is F1 with the layers and margins of the paper's Table 5. It is measured on pairs "
        "that are held out of Nguyen's training and validation sets and occur in no test set. All "
        "scores are lower than in Table 3, because the networks learn from under half of the "
        f"training pairs and are tested on none of them reversed. {_MEANINGS} A network without "
        f"repelling has only one distance. Our vectors: {record['vectors']}."
    )
    title = "Antonyms: Table 5's settings under each activation and decision rule"
    return Table(title, header, rows, note, 1, [len(rows) - 1])


def _rescored(claim: Claim, found: Facts) -> Table:
    f1, rules = found["f1"], ["own", *_RULES]
    rows = [[starred(model), *(decimal(f1[model][rule]) for rule in rules)] for model in f1]
    leads = (
        fmean(f1[model][rule] - f1[rival][rule] for model, rival in claim.compare.items())
        for rule in rules
    )
    if f1.keys() >= set(claim.models):
        rows.append(["lead of repelling", *map(signed, leads)])
    matches = "; ".join(f"{model} over {rival}" for model, rival in claim.compare.items())
    note = (
        "Each row is the test F1 of one set of trained weights, as a mean over datasets and seeds. "
        f"{_MEANINGS} “Difference” compares the parasiamese minus the siamese distance with the "
        "margin. Each of these four rules takes the margin that is best on validation. The last "
        f"row is the mean lead of {matches}. When both sides use the same rule, that lead is due "
        "to the loss alone. Settings and epochs were chosen under each model's own rule, which "
        f"favours that rule. Our vectors: {', '.join(found['vectors'])}."
    )
    title = f"The trained networks under each decision rule: {claim.group}, {claim.single_split}"
    header = ["Model", "as trained", *_RULES.values()]
    return Table(title + found["stale"], header, rows, note, 1, [len(f1)])


def rule_tables(params: Params) -> Iterator[tuple[str, Table]]:
    if READINGS in params.search.choices and (file := paths.CHOICES / f"{READINGS}.json").exists():
        yield "readings", _readings(json.loads(file.read_bytes()))
    for claim, found in facts.rules(params):
        yield f"rules-{claim.group}-{claim.single_split}", _rescored(claim, found)
