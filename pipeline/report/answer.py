"""The first screen: a small table of the chief claims, and three sentences on each paper."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from lexrel.evaluation.significance import UNCLEAR
from pipeline.evaluation.verdicts import NOT_AS_LARGE
from pipeline.papers import Paper, read_papers
from pipeline.report.facts import Verdict
from pipeline.report.ranges import ABOVE, BELOW, MEAN, WITHIN, Ranges, ranges
from pipeline.report.reproduction import Agreement, agreements, outcome
from pipeline.report.results import METRICS, decimal, listed, signed, span
from pipeline.report.table import Table
from pipeline.report.tables.audit import leaked_pairs
from pipeline.report.tables.scores import ScoreTables

# The words that lead up to a verdict in a sentence, where they are not just "that".
_OPENINGS = {UNCLEAR: "that is", NOT_AS_LARGE: "we find"}
# A split is not said to leak if at most this share of its test pairs stand in training.
_NEGLIGIBLE_LEAK = 0.01


class Answer(NamedTuple):
    about: str
    paper: Paper
    agreements: list[Agreement]
    ranges: list[Ranges]
    # The main claim and its verdict.
    outcome: str
    # How the lead on our repeats compares with that on one split, and our scores with the paper's.
    details: str


def _stale(grounds: Iterable[Agreement | Ranges | Verdict]) -> str:
    """The mark for a sentence that sums up several figures."""
    return max((each.stale for each in grounds), default="")


def _outcome(paper: Paper, mains: list[Verdict]) -> str:
    """The benchmarks are named only if their verdicts differ."""
    names = {benchmark.group: name for name, benchmark in paper.benchmarks.items()}
    clauses = {}
    for each in mains:
        benchmark = names.get(each.claim.group, each.claim.group)
        clauses[benchmark] = f"{_OPENINGS.get(each.outcome, 'that')} {each.outcome}"
    said = "; ".join(f"on {benchmark} {clause}" for benchmark, clause in clauses.items())
    if len(set(clauses.values())) == 1:
        said = next(iter(clauses.values()))
    return f"{mains[0].claim.about} claims that {paper.main_claim}; {said}{_stale(mains)}."


def _splits(scores: ScoreTables, main: Verdict) -> str:
    claim, repeats, single = main.claim, main.facts["repeats"], main.facts["on_published_split"]
    if not repeats:
        return ""
    said = (
        f"Our lead is the mean over {main.facts['seeds']} splits of the data, and single ones give "
        f"{span(repeats['lowest'], repeats['highest'])}"
    )
    if single:
        leaked, pairs = leaked_pairs(scores.params, claim.group, claim.single_split)
        leaks = leaked > _NEGLIGIBLE_LEAK * pairs
        where = (
            f", which leaks {leaked / pairs:.0%} of its test pairs into training," if leaks else ""
        )
        said += (
            f"; on the data's published split{where} it is {signed(single['difference'])} "
            f"({span(single['low'], single['high'])})"
        )
    return f"{said}{main.stale}."


def _with_vectors(paper: Paper, vectors: list[str]) -> str:
    own = [name in paper.vectors for name in vectors]
    words = "With" if all(own) else "With some of" if any(own) else "Without"
    return f"{words} its {paper.vectors_in_words}"


def _distances(paper: Paper, found: list[Agreement]) -> str:
    distances = listed(f"{decimal(each.distance)} on {each.benchmark}" for each in found)
    return (
        f"{_with_vectors(paper, found[0].vectors)}, its scores are {outcome(found)}: our "
        f"{METRICS[found[0].metric]} differs from its {paper.table} by a mean of {distances}"
        f"{_stale(found)}."
    )


def _positions(paper: Paper, found: list[Ranges]) -> str:
    by_kind: dict[str, Counter[str]] = {}
    for each in (each for some in found for each in some.scores if each.dataset != MEAN):
        by_kind.setdefault(each.kind, Counter())[each.position] += 1
    counts = []
    for kind, positions in by_kind.items():
        sides = {"below": positions[BELOW], "above": positions[ABOVE]}
        outside = " and ".join(f"{count} {side} it" for side, count in sides.items() if count)
        count = f"{positions[WITHIN]} of its {positions.total()} scores for {kind}"
        counts.append(f"{count}, with {outside}" if outside else count)
    return (
        f"{_with_vectors(paper, found[0].vectors)}, the range of our splits takes in "
        f"{', and '.join(counts)}{_stale(found)}."
    )


def _answer(scores: ScoreTables, paper: Paper, mains: list[Verdict]) -> Answer:
    near = list(agreements(scores.params, scores.results, paper))
    placed = list(ranges(scores.params, scores.results, paper))
    numbers = _distances(paper, near) if near else _positions(paper, placed) if placed else ""
    details = " ".join(filter(None, (_splits(scores, mains[0]), numbers)))
    return Answer(mains[0].claim.about, paper, near, placed, _outcome(paper, mains), details)


def answers(scores: ScoreTables, verdicts: list[Verdict]) -> list[Answer]:
    """An answer for each paper whose main claim has been tested."""
    mains = [each for each in verdicts if each.pooled and each.claim.main]
    return [
        _answer(scores, paper, own)
        for about, paper in read_papers().items()
        if (own := [each for each in mains if each.claim.about == about])
    ]


def answer_table(scores: ScoreTables, verdicts: list[Verdict]) -> Table:
    shown = [each for each in verdicts if each.pooled and (each.claim.main or each.claim.headline)]
    rows = [
        [
            each.name + each.origin,
            each.outcome + each.stale,
            "" if each.facts["published"] is None else signed(each.facts["published"]),
            signed(each.facts["difference"]),
            f"({span(each.facts['low'], each.facts['high'])})",
        ]
        for each in shown
    ]
    return Table(
        "The papers' chief claims",
        ["Claim", "Verdict", "Published lead", "Our lead", "95% interval"],
        rows,
        "A lead is a model's score minus its rival's, and each of ours links to its scores. Except "
        "for the main claims, the intervals are widened to allow for the number of claims tested.",
        2,
        [number for number, each in enumerate(shown) if each.claim.main],
        [scores.table_with(each.claim.group, each.claim.split) for each in shown],
        3,
    )
