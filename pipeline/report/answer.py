"""The verdicts in plain words: whether each paper reproduces, on what, and what beats it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pipeline.report.marks import PRETRAINED
from pipeline.report.papers import PAPERS_MODELS, Paper, read_papers
from pipeline.report.results import Column
from pipeline.report.table import escaped
from pipeline.report.tables.scores import METRICS, ScoreTables
from pipeline.report.verdicts import FAILS, HOLDS, OF_MAIN_CLAIM, UNCLEAR, Verdict
from pipeline.training.records import STALE

_OUTCOMES = {HOLDS: "reproduces", FAILS: "does not reproduce", UNCLEAR: "is not confirmed"}
_PLAIN_NAMES = {
    "moe-asd-paper": "MoE-ASD",
    "distiller-paper": "Distiller",
    "svm-diff": "an SVM on vector differences",
    "svm-concat": "an SVM on joined vectors",
    "fusion": "our fusion",
    "spacy-lg": "spaCy's vectors",
}


class Answer(NamedTuple):
    about: str
    paper: Paper
    outcome: str
    grounds: str
    # Of its claims other than the main one.
    rest: str
    # The picture's bars: by label, a mean score on new words.
    heading: str
    published: float | None
    scores: dict[str, float]

    def markdown(self) -> str:
        paper = self.paper
        text = escaped(f"{self.grounds} {self.rest}".strip())
        return (
            f"**{escaped(self.outcome)}** {text}\n"
            f"[*{escaped(paper.title)}*]({paper.link}), {escaped(paper.source)}.\n"
        )


def listed(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def _plain(model: str) -> str:
    return _PLAIN_NAMES.get(model, model)


def _vectors(paper: Paper, used: str) -> str:
    sources = used.split("+")
    named = dict.fromkeys(
        "ours from a small corpus" if name.startswith("corpus-") else _PLAIN_NAMES.get(name, name)
        for name in sources
    )
    own = [name in paper.vectors for name in sources]
    share = "as in" if all(own) else "partly as in" if any(own) else ""
    relation = f"{share} the paper" if share else f"not the paper's {paper.vectors_in_words}"
    return f"On {listed(named)} ({relation})"


def _stronger(group: str, model: str, verdicts: list[Verdict]) -> dict[str, str]:
    """The models that a verdict puts above this one, each with its marks in that verdict."""
    found = {}
    for verdict in verdicts:
        if verdict.claim.group == group and len(verdict.claim.compare) == 1:
            [match] = verdict.claim.compare.items()
            winner, loser = match if verdict.outcome == HOLDS else match[::-1]
            if verdict.outcome != UNCLEAR and loser == model:
                found[winner] = PRETRAINED * (winner in verdict.pretrained) + verdict.stale
    return found


def _defeats(as_written: dict[str, str], tuned: dict[str, str]) -> str:
    def names(winners: dict[str, str]) -> str:
        return listed(_plain(model) + marks for model, marks in winners.items())

    if not tuned:
        return f" Its best model loses to {names(as_written)}." if as_written else ""
    if not as_written:
        return f" Even tuned, its best model loses to {names(tuned)}."
    return f" Its best model loses to {names(as_written)} and, even tuned, to {names(tuned)}."


def _rest(paper: Paper, main: Verdict, verdicts: list[Verdict]) -> Iterator[str]:
    if others := [v for v in verdicts if v.claim.about == main.claim.about and v is not main]:
        counts = Counter(verdict.outcome for verdict in others)
        yield (
            f"Of {len(others)} other tests of it, {counts[HOLDS]} came out for it, {counts[FAILS]} "
            f"against, and {counts[UNCLEAR]} too close to tell."
        )
    if again := [v.outcome for v in verdicts if v.claim.about == paper.retested_as]:
        yield (
            "With other vectors or another reading of the paper, the main idea helps in "
            f"{again.count(HOLDS)} of {len(again)} tests."
        )


def _answer(scores: ScoreTables, paper: Paper, main: Verdict, verdicts: list[Verdict]) -> Answer:
    results, group = scores.results, main.claim.group
    datasets, metric = tuple(scores.params.datasets[group]), main.facts["metric"]
    vectors = _vectors(paper, results.vectors(next(iter(main.claim.compare)), datasets[0]))
    written, tuned = PAPERS_MODELS[group]
    stronger = [_stronger(group, model, verdicts) for model in (written, tuned)]
    claim = f"It claims that {paper.main_claim}. {vectors}, that {OF_MAIN_CLAIM[main.outcome]}."
    column = Column("", datasets, "lexical", metric)
    labels = {written: "run here, as written", tuned: "run here, tuned"}
    labels |= {model: _plain(model) for winners in stronger for model in winners}
    return Answer(
        main.claim.about,
        paper,
        f"{main.claim.about} {_OUTCOMES[main.outcome]} here{main.stale}.",
        claim + _defeats(*stronger),
        " ".join(_rest(paper, main, verdicts)),
        f"{paper.question} ({METRICS[metric]})",
        results.published_mean(written, column),
        {
            label
            + PRETRAINED * results.is_pretrained(model, column)
            + STALE * results.is_stale(model, column): score
            for model, label in labels.items()
            if (score := results.mean(model, column)) is not None
        },
    )


def answers(scores: ScoreTables, verdicts: list[Verdict]) -> list[Answer]:
    """One for each paper whose main claim has a verdict."""
    papers = read_papers()
    return [
        _answer(scores, papers[main.claim.about], main, verdicts)
        for main in verdicts
        if main.claim.main and main.claim.about in papers and main.claim.group in PAPERS_MODELS
    ]
