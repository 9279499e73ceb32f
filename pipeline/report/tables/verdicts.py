"""The tables of verdicts: on the papers' scores, on each claim, and on the test itself."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean

from lexrel.evaluation.simulation import GAP, SCORE
from pipeline.evaluation.verdicts import VERDICTS
from pipeline.params import Params
from pipeline.report import facts
from pipeline.report.answer import Answer
from pipeline.report.facts import Verdict
from pipeline.report.marks import COLLAPSED
from pipeline.report.reproduction import RULE
from pipeline.report.results import decimal, listed, signed, span
from pipeline.report.table import Table
from pipeline.report.tables.scores import ScoreTables

_HEADER = ["Claim", "Verdict", "About", "Data", "Published lead", "Our lead", "95% interval"]
_HEADER += ["Corrected p", "Our lead on the published split"]
_TEXT_COLUMNS = 4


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


def _ranges(answers: list[Answer]) -> Table:
    found = [some for answer in answers for some in answer.ranges]
    rows = [
        [each.model, each.dataset, each.position + some.stale]
        + [decimal(x) for x in (each.published, each.ours, min(each.repeats), max(each.repeats))]
        for some in found
        for each in some.scores
    ]
    header = ["Model", "Dataset", "The published score is", "Published", "Our mean"]
    note = (
        "The paper's split is not published, so each of its scores is set against our lowest and "
        "highest over the repeats. If it came from the same model and a split of the same kind, it "
        "would lie between those in all but 2 of (repeats + 1) cases. Our vectors: "
        f"{', '.join(name for some in found for name in some.vectors)}."
    )
    title = "Published scores against the range of our repeats"
    return Table(title, [*header, "Our lowest", "Our highest"], rows, note, 3)


def _cells(verdict: Verdict) -> list[str]:
    found, single = verdict.facts, verdict.facts["on_published_split"]
    data = f"{found['group'] if verdict.pooled else found['dataset']}, {found['split']}"
    return [
        verdict.name + verdict.origin,
        verdict.outcome + " on one seed" * (found["seeds"] == 1) + verdict.stale,
        verdict.claim.about,
        data + COLLAPSED * bool(found["collapsed"]),
        "" if found["published"] is None else signed(found["published"]),
        signed(found["difference"]),
        f"({span(found['low'], found['high'])})",
        "<.001" if found["corrected_p"] < 0.001 else decimal(found["corrected_p"]),
        signed(single["difference"]) if single else "",
    ]


def _by_subject(verdicts: list[Verdict]) -> dict[str, list[Verdict]]:
    found: dict[str, list[Verdict]] = {}
    for each in (each for each in verdicts if each.pooled):
        found.setdefault(each.claim.about, []).append(each)
    return found


def tally(verdicts: list[Verdict]) -> str:
    """A sentence for each subject, which counts the verdicts in its rows of the table."""
    sentences = []
    for about, some in _by_subject(verdicts).items():
        counts = Counter(each.outcome for each in some)
        said = listed(f"{counts[name]} “{name}”" for name in VERDICTS if counts[name])
        sentences.append(f"{about}: {said}{max(each.stale for each in some)}.")
    return " ".join(sentences)


def _pooled(scores: ScoreTables, verdicts: list[Verdict]) -> Table:
    note = (
        "The lead is a model's score minus its rival's, averaged over the datasets and the claim's "
        "comparisons, in each group's own metric. A claim holds if its interval lies above zero, "
        "and does not hold if it lies below. An interval that ends short of the published lead "
        "makes the verdict “smaller than published” or, if it holds zero, “no lead as large as "
        "published”. The intervals allow for pairs that share a word, and for the seeds or the "
        "repeats. The papers' main claims are in bold on the page. For the others, the p-values "
        "and intervals have Bonferroni's correction over the claims about one subject. “Data” "
        "links to the scores."
    )
    main = [number for number, each in enumerate(verdicts) if each.claim.main]
    links = [scores.table_with(each.claim.group, each.claim.split) for each in verdicts]
    rows = list(map(_cells, verdicts))
    return Table(
        "Which claims hold", _HEADER, rows, note, _TEXT_COLUMNS, main, links, _HEADER.index("Data")
    )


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
        "The p-values and intervals are corrected over the tests in this table. The leads in the "
        "last three columns are not tested here."
    )
    return Table(
        "Which claims hold, by dataset", [*_HEADER, *beside.values()], rows, note, _TEXT_COLUMNS
    )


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
        "first dataset. The made-up test sets are scored by macro-F1."
    )
    return Table("How often is the significance test wrong?", header, rows, note, 2)


def _copies(params: Params) -> Table:
    rows = [
        [
            row["model"] + row["stale"],
            row["group"],
            signed(row["difference"]),
            f"({span(row['low'], row['high'])})",
            decimal(row["p_value"]),
            f"{row['false_alarms']:.1%} of {row['draws']:,}",
            f"{row['false_alarms_alone']:.1%} of {row['repeats']:,}",
        ]
        for row in facts.copies(params)
    ]
    header = ["Model", "Data", "Lead over its copy", "95% interval", "p"]
    header += ["Told apart, with the copies shuffled", "Told apart on one repeat alone"]
    note = (
        "The two copies have the same settings and were really trained, with other seeds, so a "
        "test at the 5% level should seldom tell them apart. To shuffle them, each repeat of each "
        "dataset gives their decisions to either side at random. The last column tests one repeat "
        "as if it were the only split, with one seed, and so counts no noise but the words'."
    )
    return Table("Does the test tell two copies of one model apart?", header, rows, note, 2)


def verdict_tables(
    scores: ScoreTables, answers: list[Answer], verdicts: list[Verdict]
) -> Iterator[tuple[str, Table]]:
    pooled = [each for some in _by_subject(verdicts).values() for each in some]
    yield "verdicts", _pooled(scores, pooled)
    yield "reproduction", _reproduction(answers)
    yield "ranges", _ranges(answers)
    yield "caveats", _caveats(pooled)
    yield "verdicts-by-dataset", _by_dataset([each for each in verdicts if not each.pooled])
    yield "level", _level()
    yield "copies", _copies(scores.params)
