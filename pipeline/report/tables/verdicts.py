"""The tables of verdicts: on the papers' scores, on each claim, and on the test itself."""

from collections.abc import Iterator
from statistics import fmean

from lexrel.evaluation.simulation import GAP, SCORE
from pipeline.report import facts
from pipeline.report.answer import Answer
from pipeline.report.facts import Verdict
from pipeline.report.marks import COLLAPSED
from pipeline.report.reproduction import RULE
from pipeline.report.results import decimal, signed
from pipeline.report.table import Table

_HEADER = ["Claim", "Verdict", "Data", "Lead", "95% interval", "Corrected p"]


def _reproduction(answers: list[Answer]) -> Table:
    rows = [
        [
            answer.about,
            each.benchmark + each.stale,
            "+".join(each.vectors),
            str(len(each.rows)),
            decimal(each.distance),
            signed(fmean(row.ours - row.published for row in each.rows)),
            decimal(max(max(row.distances) for row in each.rows)),
            decimal(each.correlation, 2),
        ]
        for answer in answers
        for each in answer.agreements
    ]
    header = ["Paper", "Benchmark", "Our vectors", "Models", "Mean distance"]
    header += ["Ours minus published", "Largest distance", "Rank correlation"]
    note = (
        "This covers the models that each paper ran itself, in the paper's metric. A distance is "
        f"the absolute difference between our score and the published one on one dataset. {RULE}"
    )
    return Table("Are the papers' scores reproduced?", header, rows, note, 3)


def _cells(verdict: Verdict) -> list[str]:
    found = verdict.facts
    data = f"{found['group'] if verdict.pooled else found['dataset']}, {found['split']}"
    return [
        verdict.name + verdict.origin,
        verdict.outcome + " on one seed" * (found["seeds"] == 1) + verdict.stale,
        data + COLLAPSED * bool(found["collapsed"]),
        signed(found["difference"]),
        f"({signed(found['low'])} to {signed(found['high'])})",
        "<.001" if found["corrected_p"] < 0.001 else decimal(found["corrected_p"]),
    ]


def _pooled(verdicts: list[Verdict]) -> Table:
    note = (
        "The lead is a model's score minus its rival's, averaged over the datasets and the claim's "
        "comparisons. It is in each group's own metric, as in the overview. The p-values have "
        "Holm's correction over the claims about one subject. Below .05, a claim holds if its lead "
        "is positive and does not hold if it is negative. The intervals allow for the seeds and "
        "for pairs that share a word. They are not corrected, so one may exclude zero although its "
        "claim is too close to tell. The papers' main claims are in bold on the page."
    )
    main = [number for number, each in enumerate(verdicts) if each.claim.main]
    return Table("Which claims hold", _HEADER, list(map(_cells, verdicts)), note, 3, main)


def _caveats(verdicts: list[Verdict]) -> Table:
    rows = [
        [each.name, "; ".join(map(" with ".join, each.claim.compare.items())), each.claim.caveat]
        for each in verdicts
    ]
    header = ["Claim", "Compares", "Differences from the paper's set-up"]
    note = "docs/papers.md lists every difference, with its reason."
    return Table("What each claim compares, and its caveats", header, rows, note, 3)


def _by_dataset(verdicts: list[Verdict]) -> Table:
    beside = {"f1": "Lead in positive-class F1", "average_precision": "In average precision"}
    rows = [
        _cells(each)
        + [signed(each.facts["leads"][m]) if each.facts["leads"] else "" for m in beside]
        for each in verdicts
    ]
    note = (
        "The p-values are corrected over the tests in this table. The leads in the last two "
        "columns are not tested."
    )
    return Table("Which claims hold, by dataset", [*_HEADER, *beside.values()], rows, note, 3)


def _level() -> Table:
    rows = [
        [row["data"], row["split"], str(row["labels"] or "graded")]
        + [f"{row[key]:,}" for key in ("seeds", "draws")]
        + [f"{row[key]:.1%}" for key in ("false_alarms", "found", "covered")]
        for row in facts.rows("level")
    ]
    header = ["Test pairs", "Split", "Labels", "Seeds", "Draws", "Equal models told apart"]
    header += [f"A gap of {decimal(GAP)} found", "Intervals that hold the true score"]
    note = (
        f"We simulate models whose true score is {decimal(SCORE)}, and test them at the 5% level "
        "on the real test pairs. Their errors depend on a pair's words and on the seed. In a "
        "group's row the test is of the mean over its datasets, and the intervals are those of its "
        "first dataset."
    )
    return Table("How often is the significance test wrong?", header, rows, note, 2)


def verdict_tables(answers: list[Answer], verdicts: list[Verdict]) -> Iterator[tuple[str, Table]]:
    pooled = [each for each in verdicts if each.pooled]
    yield "reproduction", _reproduction(answers)
    yield "verdicts", _pooled(pooled)
    yield "caveats", _caveats(pooled)
    yield "verdicts-by-dataset", _by_dataset([each for each in verdicts if not each.pooled])
    yield "level", _level()
