"""The tables of verdicts: on the papers' scores, on each claim, and on the significance test."""

from collections import Counter, defaultdict
from statistics import fmean

from lexrel.evaluation.simulation import GAP, SCORE
from pipeline.evaluation.verdicts import VERDICTS
from pipeline.params import Params
from pipeline.report import facts
from pipeline.report.answer import Answer, any_stale
from pipeline.report.cells import (
    VALUE,
    Cell,
    and_list,
    count,
    decimal,
    interval,
    percent,
    signed,
    with_part,
)
from pipeline.report.facts import Verdict
from pipeline.report.marks import COLLAPSED
from pipeline.report.rendering import make_table
from pipeline.report.reproduction import MIN_CORRELATION
from pipeline.report.table import Table
from pipeline.report.tables.scores import ScoreTables


def _reproduction(answers: list[Answer]) -> Table:
    rows = [
        [
            answer.about,
            each.benchmark + each.stale,
            "+".join(each.vectors),
            count(len(each.rows)),
            decimal(each.distance),
            signed(fmean(row.ours - row.published for row in each.rows)),
            decimal(max(max(row.distances) for row in each.rows)),
            decimal(each.correlation, 2),
        ]
        for answer in answers
        for each in answer.agreements
    ]
    return make_table("reproduction", rows, max_distance=GAP, min_correlation=MIN_CORRELATION)


def _ranges(answers: list[Answer]) -> Table:
    rows, vectors = [], []
    for benchmark in (each for answer in answers for each in answer.ranges):
        vectors += benchmark.vectors
        for each in benchmark.scores:
            position = f"{each.position} our range{benchmark.stale}"
            scores = (each.published, fmean(each.repeats), min(each.repeats), max(each.repeats))
            rows.append([each.model, each.dataset, position, *map(decimal, scores)])
    return make_table("ranges", rows, vectors=vectors)


def _verdict_row(verdict: Verdict) -> list[str]:
    test, single = verdict.facts, verdict.facts["on_published_split"]
    data = f"{test['group'] if verdict.pooled else test['dataset']}, {test['split']}"
    p_value = test["corrected_p"]
    return [
        verdict.name + verdict.origin,
        verdict.outcome + (" on one seed" if test["seeds"] == 1 else "") + verdict.stale,
        verdict.claim.about,
        data + COLLAPSED if test["collapsed"] else data,
        *verdict.lead_cells(),
        Cell("<.001", {VALUE: f"{p_value:.1e}"}) if p_value < 0.001 else decimal(p_value),
        signed(single["difference"]) if single else "",
    ]


def _by_subject(verdicts: list[Verdict]) -> dict[str, list[Verdict]]:
    """Group the pooled verdicts by what their claims are about, which is usually a paper."""
    found = defaultdict(list)
    for each in verdicts:
        if each.pooled:
            found[each.claim.about].append(each)
    return found


def tally(verdicts: list[Verdict]) -> str:
    """Write a sentence for each subject, which counts the verdicts on its claims."""
    sentences = []
    for about, some in _by_subject(verdicts).items():
        counts = Counter(each.outcome for each in some)
        totals = and_list(f"{counts[name]} “{name}”" for name in VERDICTS if counts[name])
        sentences.append(f"{about}: {totals}{any_stale(some)}.")
    return " ".join(sentences)


def _caveats(verdicts: list[Verdict]) -> Table:
    rows = [
        [each.name, "; ".join(map(" with ".join, each.claim.compare.items())), each.claim.caveat]
        for each in verdicts
    ]
    return make_table("caveats", rows)


def _by_dataset(verdicts: list[Verdict]) -> Table:
    rows = []
    for each in verdicts:
        if not each.pooled:
            leads = each.facts["leads"] or {}
            others = (signed(leads.get(metric)) for metric in ("f1", "average_precision"))
            rows.append([*_verdict_row(each), *others])
    return make_table("verdicts-by-dataset", rows)


def _level() -> Table:
    """Tabulate how often the significance test errs on simulated models."""
    rows = [
        [row["data"], row["split"], str(row["labels"] or "graded")]
        + [count(row[key]) for key in ("seeds", "draws")]
        + [percent(row[key], 1) for key in ("false_alarms", "found", "covered")]
        for row in facts.rows("level")
    ]
    return make_table("level", rows, gap=GAP, score=SCORE)


def _copies(params: Params) -> Table:
    """Tabulate how often the significance test tells two trained copies of one model apart."""
    rows = []
    for row in facts.copies(params):
        test = [signed(row["difference"]), interval(row), decimal(row["p_value"])]
        alarms = [
            with_part(percent(row[share], 1), "out of", count(row[total]), " of {}")
            for share, total in (("false_alarms", "draws"), ("false_alarms_alone", "repeats"))
        ]
        rows.append([row["model"] + row["stale"], row["group"], *test, *alarms])
    return make_table("copies", rows)


def verdict_tables(
    scores: ScoreTables, answers: list[Answer], verdicts: list[Verdict]
) -> dict[str, Table]:
    """Return the tables of the Verdicts section, by name."""
    pooled = [each for some in _by_subject(verdicts).values() for each in some]
    return {
        "verdicts": scores.claims_table("verdicts", pooled, list(map(_verdict_row, pooled))),
        "reproduction": _reproduction(answers),
        "ranges": _ranges(answers),
        "caveats": _caveats(pooled),
        "verdicts-by-dataset": _by_dataset(verdicts),
        "level": _level(),
        "copies": _copies(scores.params),
    }
