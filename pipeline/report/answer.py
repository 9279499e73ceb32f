"""The report's first screen: a small table of the chief claims, and three sentences on each paper.

The sentences' wording is in templates/sentences.yaml.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from lexrel.evaluation.significance import UNCLEAR
from pipeline.evaluation.verdicts import NOT_AS_LARGE
from pipeline.papers import Paper, read_papers
from pipeline.params import Params
from pipeline.report import facts
from pipeline.report.cells import decimal
from pipeline.report.facts import Verdict
from pipeline.report.ranges import MEAN, Ranges, ranges
from pipeline.report.rendering import sentence
from pipeline.report.reproduction import Agreement, agreements, outcome
from pipeline.report.results import METRICS
from pipeline.report.table import Table
from pipeline.report.tables.scores import ScoreTables

# The words that lead up to a verdict in a sentence, where they are not just "that".
_OPENINGS = {UNCLEAR: "that is", NOT_AS_LARGE: "we find"}
# A split is not said to leak if at most this share of its test pairs occur in training.
_NEGLIGIBLE_LEAK = 0.01


class Answer(NamedTuple):
    """What the report concludes about one paper, and the comparisons of scores behind that."""

    about: str
    paper: Paper
    agreements: list[Agreement]
    ranges: list[Ranges]
    # A sentence that gives the main claim and its verdict.
    outcome: str
    # A sentence on how the main claim's lead varies from split to split; it may be empty.
    on_splits: str
    # A sentence on how our scores compare with the paper's; it may be empty.
    on_scores: str

    @property
    def details(self) -> str:
        """The two sentences that follow the verdict."""
        return f"{self.on_splits} {self.on_scores}".strip()


def any_stale(grounds: Iterable[Agreement | Ranges | Verdict]) -> str:
    """Return the stale mark for a sentence that sums up several figures, if any of them has it."""
    return max((each.stale for each in grounds), default="")


def _main_verdict(paper: Paper, mains: list[Verdict]) -> str:
    """State a paper's main claim and its verdict. Benchmarks are named only if they disagree."""
    names = {benchmark.group: name for name, benchmark in paper.benchmarks.items()}
    verdicts = {}
    for each in mains:
        benchmark = names.get(each.claim.group, each.claim.group)
        verdicts[benchmark] = f"{_OPENINGS.get(each.outcome, 'that')} {each.outcome}"
    if len(set(verdicts.values())) == 1:
        verdicts = {"": verdicts[benchmark]}
    about, stale = mains[0].claim.about, any_stale(mains)
    return sentence("outcome", about=about, claim=paper.main_claim, verdicts=verdicts, stale=stale)


def _lead_over_splits(params: Params, main: Verdict) -> str:
    """Compare a claim's lead over our repeated splits with its lead on the published split."""
    if not main.facts["repeats"]:
        return ""
    leaked, pairs = facts.leaked_pairs(params, main.claim.group, main.claim.single_split)
    leak = leaked / pairs if leaked > _NEGLIGIBLE_LEAK * pairs else 0
    single = main.facts["on_published_split"]
    return sentence("lead over splits", **main.facts, single=single, leak=leak, stale=main.stale)


def _whose_vectors(paper: Paper, vectors: list[str]) -> str:
    """Open a sentence by saying whether we ran on the paper's own vectors."""
    own = [name in paper.vectors for name in vectors]
    if all(own):
        return f"With its {paper.vectors_in_words}"
    return f"{'With some of' if any(own) else 'Without'} its {paper.vectors_in_words}"


def _distance_from_paper(paper: Paper, found: list[Agreement]) -> str:
    return sentence(
        "distance from the paper",
        vectors=_whose_vectors(paper, found[0].vectors),
        outcome=outcome(found),
        metric=METRICS[found[0].metric],
        table=paper.table,
        distances=[f"{decimal(each.distance)} on {each.benchmark}" for each in found],
        stale=any_stale(found),
    )


def _position_in_range(paper: Paper, found: list[Ranges]) -> str:
    """Count the paper's scores that lie within, below and above the range of our repeats."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for benchmark in found:
        for score in benchmark.scores:
            if score.dataset != MEAN:
                counts[score.kind][score.position] += 1
    vectors = _whose_vectors(paper, found[0].vectors)
    return sentence("position in our range", vectors=vectors, counts=counts, stale=any_stale(found))


def _answer(scores: ScoreTables, paper: Paper, mains: list[Verdict]) -> Answer:
    by_distance = list(agreements(scores.params, scores.results, paper))
    by_range = list(ranges(scores.params, scores.results, paper))
    on_scores = ""
    if by_distance:
        on_scores = _distance_from_paper(paper, by_distance)
    elif by_range:
        on_scores = _position_in_range(paper, by_range)
    verdict, on_splits = _main_verdict(paper, mains), _lead_over_splits(scores.params, mains[0])
    return Answer(mains[0].claim.about, paper, by_distance, by_range, verdict, on_splits, on_scores)


def answers(scores: ScoreTables, verdicts: list[Verdict]) -> list[Answer]:
    """Return an answer for each paper whose main claim has been tested."""
    found = []
    for about, paper in read_papers().items():
        if mains := [v for v in verdicts if v.pooled and v.claim.main and v.claim.about == about]:
            found.append(_answer(scores, paper, mains))
    return found


def answer_table(scores: ScoreTables, verdicts: list[Verdict]) -> Table:
    """Tabulate the claims that claims.yaml marks as `main` or `headline`."""
    shown = [each for each in verdicts if each.pooled and (each.claim.main or each.claim.headline)]
    rows = [[v.name + v.origin, v.outcome + v.stale, *v.lead_cells()] for v in shown]
    return scores.claims_table("answer", shown, rows)
