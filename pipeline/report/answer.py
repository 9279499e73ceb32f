"""Each paper's verdict in plain words: are its scores reproduced, and does its main claim hold?"""

from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import NamedTuple

from pipeline.report.facts import Verdict
from pipeline.report.papers import Paper, read_papers
from pipeline.report.reproduction import Agreement, agreements, outcome
from pipeline.report.results import METRICS, decimal, group_column, listed, signed
from pipeline.report.tables.scores import ScoreTables

HOLDS, FAILS, UNCLEAR = "holds", "does not hold", "too close to tell"


class Answer(NamedTuple):
    about: str
    paper: Paper
    agreements: list[Agreement]
    # One sentence that gives both verdicts.
    outcome: str
    # How far our scores are from the paper's.
    numbers: str
    # The main claim with its lead, and the claims that qualify it.
    claim: str
    # How the paper's other claims came out.
    rest: str


def _stale(grounds: Iterable[Agreement | Verdict]) -> str:
    """The mark for a sentence that sums up several figures."""
    return max((each.stale for each in grounds), default="")


def _verb(verdict: Verdict) -> str:
    return "is " * (verdict.outcome == UNCLEAR) + verdict.outcome


def _numbers(paper: Paper, found: list[Agreement]) -> str:
    if not found:
        return ""
    distances = listed(f"{decimal(each.distance)} on {each.benchmark}" for each in found)
    correlations = listed(decimal(each.correlation, 2) for each in found)
    own = [name in paper.vectors for name in found[0].vectors]
    use = "use" if all(own) else "partly use" if any(own) else "do not use"
    return (
        f"We {use} the paper's {paper.vectors_in_words}. Over the "
        f"{len(found[0].rows)} models of its {paper.table}, our {METRICS[found[0].metric]} differs "
        f"from the published one by a mean of {distances}, with a rank correlation of "
        f"{correlations}{_stale(found)}."
    )


def _main_verdicts(paper: Paper, main: Verdict, verdicts: list[Verdict]) -> dict[str, Verdict]:
    """The main claim's comparison on each of the paper's benchmarks, by the benchmark's name."""
    return {
        name: verdict
        for name, benchmark in paper.benchmarks.items()
        for verdict in verdicts
        if (verdict.claim.group, verdict.claim.split) == (benchmark.group, benchmark.split)
        and verdict.claim.compare == main.claim.compare
    } or {main.claim.group: main}


def _lead(scores: ScoreTables, verdict: Verdict, where: str = "") -> str:
    """The lead with its interval, and the published lead if the paper has both sides' scores."""
    claim, facts = verdict.claim, verdict.facts
    column = group_column(scores.params, claim.group, claim.split, facts["metric"])
    sides = [
        [scores.results.published_mean(m, column) for m in pair] for pair in claim.compare.items()
    ]
    leads = [model - rival for model, rival in sides if model and rival]
    published = f"; published {signed(fmean(leads))}" if len(leads) == len(sides) else ""
    return (
        f"{signed(facts['difference'])}{verdict.origin}{verdict.stale}{where} (95% interval "
        f"{signed(facts['low'])} to {signed(facts['high'])}"
        f"{', on one seed' * (facts['seeds'] == 1)}{published})"
    )


def _claim(
    scores: ScoreTables, paper: Paper, mains: dict[str, Verdict], verdicts: list[Verdict]
) -> Iterator[str]:
    leads = listed(_lead(scores, verdict, f" on {name}") for name, verdict in mains.items())
    yield f"The main claim is that {paper.main_claim}. We measure a lead of {leads}."
    for verdict in verdicts:
        if said := paper.beside.get(verdict.name):
            yield f"The claim that {said} {_verb(verdict)}: the lead is {_lead(scores, verdict)}."


def _rest(main: Verdict, verdicts: list[Verdict]) -> Iterator[str]:
    about = (each for each in verdicts if each.claim.about == main.claim.about)
    others = [each for each in about if each.claim.compare != main.claim.compare]
    if counts := Counter(verdict.outcome for verdict in others):
        yield (
            f"Of our {len(others)} other tests of the paper, {counts[HOLDS]} came out for it, "
            f"{counts[FAILS]} against it, and {counts[UNCLEAR]} too close to tell{_stale(others)}."
        )
    if failed := [each for each in others if each.outcome == FAILS]:
        names = listed(f"“{each.name}”{each.origin}{each.stale}" for each in failed)
        yield f"The scores contradict {names}."


def _answer(scores: ScoreTables, paper: Paper, main: Verdict, verdicts: list[Verdict]) -> Answer:
    found = list(agreements(scores.params, scores.results, paper))
    mains = _main_verdicts(paper, main, verdicts)
    numbers = f"its scores are {outcome(found)}, and " if found else ""
    holds = _verb(main)
    if len({each.outcome for each in mains.values()}) > 1:
        holds = listed(f"{_verb(each)} on {name}" for name, each in mains.items())
    return Answer(
        main.claim.about,
        paper,
        found,
        f"{main.claim.about}: {numbers}its main claim {holds}{_stale([*found, *mains.values()])}.",
        _numbers(paper, found),
        " ".join(_claim(scores, paper, mains, verdicts)),
        " ".join(_rest(main, verdicts)),
    )


def answers(scores: ScoreTables, verdicts: list[Verdict]) -> list[Answer]:
    """An answer for each paper whose main claim has been tested."""
    papers, pooled = read_papers(), [each for each in verdicts if each.pooled]
    return [
        _answer(scores, papers[main.claim.about], main, pooled)
        for main in pooled
        if main.claim.main and main.claim.about in papers
    ]
