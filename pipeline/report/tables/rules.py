"""The tables that show why the antonym paper's networks decide by their repelled output."""

import json
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from pipeline import paths
from pipeline.evaluation.scored import basis, ruled_runs, stale_mark
from pipeline.params import Claim, Params, load_claims
from pipeline.receipts import has_facts, read_facts
from pipeline.report.papers import starred
from pipeline.report.results import decimal, signed
from pipeline.report.table import Table

READINGS = "activation-and-rule"
_RULES = {
    "parasiamese": "distance",
    "regions": "Table 2",
    "repelled": "Φ(p)",
    "difference": "difference",
}
_MEANINGS = (
    "A pair is an antonym if its parasiamese distance is under the margin (distance); if that is "
    "so and its siamese distance is over it (Table 2); or if its repelled output is under the "
    "margin (Φ(p))."
)


def _readings(record: dict[str, Any]) -> Table:
    header = ["Model"]
    columns = []
    for trial in record["trials"]:
        settings = trial["settings"]
        header.append(f"{settings['activation']}, {_RULES[settings['score']]}")
        by_split = trial["models"].values()
        columns.append({m: fmean(s[m] for s in by_split) for m in next(iter(by_split))})
    # Records hold four decimals, and three would round them a second time.
    rows = [[starred(m), *(decimal(column[m], 4) for column in columns)] for m in columns[0]]
    rows.append(["mean", *(decimal(fmean(column.values()), 4) for column in columns)])
    note = (
        "F1 with the layers and margins of the paper's Table 5, on pairs held out of Nguyen's "
        "train and validation parts that stand in no test. The networks learn from under half of "
        "the published training pairs, and are asked none of them reversed, so all the scores are "
        f"lower than in Table 3. {_MEANINGS} A network without repelling has only its one "
        f"distance. Our vectors: {record['vectors']}."
    )
    title = "Antonyms: Table 5's settings under each activation and decision rule"
    return Table(title, header, rows, note, 1, [len(rows) - 1])


def _rescored(params: Params, claim: Claim, facts: dict[str, Any]) -> Table:
    f1, rules = facts["f1"], ["own", *_RULES]
    rows = [[starred(model), *(decimal(f1[model][rule]) for rule in rules)] for model in f1]
    leads = (
        fmean(f1[model][rule] - f1[rival][rule] for model, rival in claim.compare.items())
        for rule in rules
    )
    if f1.keys() >= set(claim.models):
        rows.append(["lead of repelling", *map(signed, leads)])
    matches = "; ".join(f"{model} over {rival}" for model, rival in claim.compare.items())
    note = (
        f"Test F1 of the same weights, as a mean over datasets and seeds. {_MEANINGS} Difference "
        "holds the first distance less the second against it. In those four columns the margin is "
        f"the best on validation. The last row is the mean lead of {matches}. Under one rule for "
        "both sides, it is what the loss gives. Settings and epochs were chosen under each model's "
        f"own rule, which favours that rule. Our vectors: {', '.join(facts['vectors'])}."
    )
    mark = stale_mark(facts["basis"], basis(ruled_runs(params, claim)))
    title = f"The trained networks under each decision rule: {claim.group}, {claim.split}{mark}"
    return Table(title, ["Model", "as trained", *_RULES.values()], rows, note, 1, [len(f1)])


def rule_tables(params: Params) -> Iterator[tuple[str, Table]]:
    if READINGS in params.search.choices and (file := paths.CHOICES / f"{READINGS}.json").exists():
        yield "readings", _readings(json.loads(file.read_bytes()))
    claims = load_claims(params)
    for name, facts in read_facts("rules").items() if has_facts("rules") else ():
        if claim := claims.get(name):
            yield f"rules-{claim.group}-{claim.split}", _rescored(params, claim, facts)
