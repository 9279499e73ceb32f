"""The tables that compare rules for turning an antonym network's distances into a decision.

The antonym paper can be read as meaning any of several rules, so each of them is scored.
"""

import json
from statistics import fmean

from pipeline import paths
from pipeline.params import Claim, Params
from pipeline.report import facts
from pipeline.report.cells import decimal, signed
from pipeline.report.facts import Facts
from pipeline.report.marks import starred
from pipeline.report.rendering import make_table
from pipeline.report.table import Table

# The entry of search.choices that compares the decision rules on validation pairs.
_CHOICE = "activation-and-rule"
# How the report names each value of a network's `score` setting.
_RULES = {
    "parasiamese": "distance",
    "regions": "Table 2",
    "repelled": "Φ(p)",
    "difference": "difference",
}


def _on_validation(choice: Facts) -> Table:
    """Tabulate the recorded choice, with a column for each activation and rule that it tried."""
    headings, columns = [], []
    for trial in choice["trials"]:
        headings.append(f"{trial['settings']['activation']}, {_RULES[trial['settings']['score']]}")
        by_split = list(trial["models"].values())
        columns.append({model: fmean(each[model] for each in by_split) for model in by_split[0]})
    # A choice records four decimals. Showing three would round the scores twice.
    rows = [[starred(m), *(decimal(column[m], 4) for column in columns)] for m in columns[0]]
    rows.append(["mean", *(decimal(fmean(column.values()), 4) for column in columns)])
    mean_row = len(rows) - 1
    return make_table("readings", rows, headings, [mean_row], vectors=choice["vectors"])


def _on_test(claim: Claim, found: Facts) -> Table:
    """Tabulate the test F1 of a claim's trained networks under each rule, and the claim's lead."""
    f1, rules = found["f1"], ["own", *_RULES]
    rows = [[starred(model), *(decimal(f1[model][rule]) for rule in rules)] for model in f1]
    if f1.keys() >= set(claim.models):
        pairs = claim.compare.items()
        leads = (fmean(f1[model][r] - f1[rival][r] for model, rival in pairs) for r in rules)
        rows.append(["lead of repelling", *map(signed, leads)])
    return make_table("rules", rows, _RULES.values(), [len(f1)], claim=claim, **found)


def rule_tables(params: Params) -> dict[str, Table]:
    """Return those tables of decision rules whose scores have been recorded, by name."""
    tables, file = {}, paths.CHOICES / f"{_CHOICE}.json"
    if _CHOICE in params.search.choices and file.exists():
        tables["readings"] = _on_validation(json.loads(file.read_bytes()))
    for claim, found in facts.rules(params):
        tables[f"rules-{claim.group}-{claim.single_split}"] = _on_test(claim, found)
    return tables
