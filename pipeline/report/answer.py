"""Each paper's verdict in plain words: do its numbers come back, and does its main claim hold?"""

from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import NamedTuple

from pipeline.report.marks import PRETRAINED
from pipeline.report.papers import PAPERS_MODELS, Paper, read_papers
from pipeline.report.reproduction import Agreement, agreements, outcome
from pipeline.report.results import Column, decimal, signed
from pipeline.report.table import escaped
from pipeline.report.tables.scores import METRICS, ScoreTables
from pipeline.report.verdicts import FAILS, HOLDS, OF_MAIN_CLAIM, UNCLEAR, Verdict
from pipeline.training.records import STALE

_PLAIN_NAMES = {
    "moe-asd": "MoE-ASD",
    "distiller": "Distiller",
    "parasiamese-pretrained": "the pre-trained parasiamese network",
    "svm-diff": "an SVM on vector differences",
    "svm-concat": "an SVM on joined vectors",
    "spacy-lg": "spaCy's vectors",
}
# The model of ours that the opening names.
_OURS = "fusion"


class Answer(NamedTuple):
    about: str
    paper: Paper
    outcome: str
    # The grounds for each half of the outcome.
    numbers: str
    claim: str
    # Of its other claims, and what beats its best model.
    rest: str
    # Of our own model, which bears on neither half.
    ours: str
    agreements: list[Agreement]

    def markdown(self) -> str:
        paper = self.paper
        cited = f"[*{escaped(paper.title)}*]({paper.link}), {escaped(paper.source)}."
        points = (self.numbers, f"{self.claim} {self.rest}".strip(), self.ours)
        listing = "".join(f"- {escaped(point)}\n" for point in points if point)
        return f"**{escaped(self.outcome)}** {cited}\n\n{listing}"


def listed(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def _plain(model: str) -> str:
    return _PLAIN_NAMES.get(model, model)


def _vectors(paper: Paper, used: str) -> str:
    sources = used.split("+")
    named = dict.fromkeys(
        "ours from a small corpus" if name.startswith("corpus-") else _plain(name)
        for name in sources
    )
    own = [name in paper.vectors for name in sources]
    share = "as in" if all(own) else "partly as in" if any(own) else ""
    relation = f"{share} the paper" if share else f"not the paper's {paper.vectors_in_words}"
    return f"With {listed(named)} ({relation})"


def _numbers(paper: Paper, found: list[Agreement]) -> str:
    if not found:
        return ""
    distances = listed(f"{decimal(each.distance)} on {each.benchmark}" for each in found)
    correlations = listed(decimal(each.correlation, 2) for each in found)
    return (
        f"{_vectors(paper, found[0].vectors)}, the {len(found[0].rows)} rows of its {paper.table} "
        f"differ from the published {METRICS[found[0].metric]} by a mean of {distances}. The rank "
        f"correlation is {correlations}."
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


def _holds(mains: dict[str, Verdict]) -> str:
    """To follow "its main claim". The benchmarks are named where they disagree."""
    if len(outcomes := {verdict.outcome for verdict in mains.values()}) == 1:
        return OF_MAIN_CLAIM[outcomes.pop()]
    return listed(f"{OF_MAIN_CLAIM[each.outcome]} on {name}" for name, each in mains.items())


def _lead(scores: ScoreTables, benchmark: str, verdict: Verdict) -> str:
    claim = verdict.claim
    column = Column(
        "", tuple(scores.params.datasets[claim.group]), claim.split, verdict.facts["metric"]
    )
    sides = [
        [scores.results.published_mean(m, column) for m in pair] for pair in claim.compare.items()
    ]
    leads = [model - rival for model, rival in sides if model and rival]
    published = f"; published {signed(fmean(leads))}" if len(leads) == len(sides) else ""
    interval = verdict.interval.strip("()") + ", on one seed" * (verdict.facts["seeds"] == 1)
    lead = signed(verdict.facts["difference"]) + verdict.mark
    return f"{lead} on {benchmark} (95% interval {interval}{published})"


def _claim(
    scores: ScoreTables, paper: Paper, mains: dict[str, Verdict], verdicts: list[Verdict]
) -> Iterator[str]:
    compared = next(iter(mains.values())).claim.compare
    yield (
        f"It claims that {paper.main_claim}. For {listed(compared)} against "
        f"{listed(dict.fromkeys(compared.values()))}, the lead is "
        f"{listed(_lead(scores, *each) for each in mains.items())}."
    )
    for verdict in verdicts:
        if said := paper.beside.get(verdict.name):
            verb = "is " * (verdict.outcome == UNCLEAR)
            yield f"That {said} {verb}{verdict.word}: {verdict.lead}."


def _rest(main: Verdict, verdicts: list[Verdict]) -> Iterator[str]:
    about = (each for each in verdicts if each.claim.about == main.claim.about)
    others = [each for each in about if each.claim.compare != main.claim.compare]
    if counts := Counter(verdict.outcome for verdict in others):
        yield (
            f"Of {len(others)} other tests of the paper, {counts[HOLDS]} came out for it, "
            f"{counts[FAILS]} against, and {counts[UNCLEAR]} too close to tell."
        )
    best = PAPERS_MODELS[main.claim.group]
    stronger = {
        _plain(verdict.claim.compare[best]) + verdict.mark + verdict.stale: None
        for verdict in others
        if verdict.outcome == FAILS and list(verdict.claim.compare) == [best]
    }
    if stronger:
        yield f"Its best model loses to {listed(stronger)}."


def _ours(scores: ScoreTables, main: Verdict) -> str:
    results, group = scores.results, main.claim.group
    column = Column("", tuple(scores.params.datasets[group]), "lexical", main.facts["metric"])
    ours, theirs = (results.ours(m, column, spread=False) for m in (_OURS, PAPERS_MODELS[group]))
    if not (ours and theirs):
        return ""
    return (
        f"Apart from reproduction: on new words our {_OURS}"
        f"{PRETRAINED * results.is_pretrained(_OURS, column)} scores {ours}, and the paper's best "
        f"model {theirs}."
    )


def _answer(scores: ScoreTables, paper: Paper, main: Verdict, verdicts: list[Verdict]) -> Answer:
    found = agreements(scores.params, scores.results, paper)
    mains = _main_verdicts(paper, main, verdicts)
    numbers = f"its numbers {outcome(found)}, and " if found else ""
    stale = STALE * any([each.stale for each in found] + [each.stale for each in mains.values()])
    return Answer(
        main.claim.about,
        paper,
        f"{main.claim.about}: {numbers}its main claim {_holds(mains)}{stale}.",
        _numbers(paper, found),
        " ".join(_claim(scores, paper, mains, verdicts)),
        " ".join(_rest(main, verdicts)),
        _ours(scores, main),
        found,
    )


def answers(scores: ScoreTables, verdicts: list[Verdict]) -> list[Answer]:
    """One for each paper whose main claim has a verdict."""
    papers = read_papers()
    return [
        _answer(scores, papers[main.claim.about], main, verdicts)
        for main in verdicts
        if main.claim.main and main.claim.about in papers and main.claim.group in PAPERS_MODELS
    ]
