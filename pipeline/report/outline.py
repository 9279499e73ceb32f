"""What the report holds, in which order, and what is folded away."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pipeline.evaluation.scored import outdated_stages
from pipeline.report.answer import Answer, answer_table
from pipeline.report.facts import Verdict
from pipeline.report.figures import Picture
from pipeline.report.glossary import Glossary, Term
from pipeline.report.table import Table
from pipeline.report.tables.audit import audit_tables, leak, tuning_overlap
from pipeline.report.tables.costs import cost_tables
from pipeline.report.tables.networks import network_tables
from pipeline.report.tables.rules import rule_tables
from pipeline.report.tables.scores import ScoreTables
from pipeline.report.tables.verdicts import tally, verdict_tables

# Tables and figures by name. A name is used for the block's files and for its anchor on the page.
Contents = Mapping[str, Table | Picture]

# The blocks that are open from the start, along with each `scores-<group>`. The rest are folded.
_OPEN = {"stale", "reproduction", "verdicts", "answer-drawn", "ranges-drawn", "headline", "field"}
_OPEN |= {"table3-repeated", "table3-random", "table2-repeated"}


class Block(NamedTuple):
    name: str
    content: Table | Picture
    folded: bool
    # The terms that the reader first meets in this block.
    terms: Sequence[Term]


class Section(NamedTuple):
    title: str
    lede: str
    terms: Sequence[Term]
    blocks: Sequence[Block]


class Report(NamedTuple):
    answers: Sequence[Answer]
    # The first screen's table. It has no rows if no chief claim has been tested.
    chief_claims: Table
    terms: Sequence[Term]
    sections: Sequence[Section]

    def tables(self) -> dict[str, Table]:
        blocks = (block for section in self.sections for block in section.blocks)
        tables = {b.name: b.content for b in blocks if isinstance(b.content, Table)}
        return ({"answer": self.chief_claims} if self.chief_claims.rows else {}) | tables


def _stale(scores: ScoreTables) -> Table:
    faults = list(outdated_stages(scores.params, scores.scored).items())
    note = "Run dvc repro with a stage's name to bring it up to date."
    if scores.params.finetune:
        note += " For a model under finetune in params.yaml, run make finetune."
    return Table("Stale or missing scores", ["Stage", "Fault"], faults, note, 2)


def _contents(
    scores: ScoreTables, verdicts: list[Verdict], answers: list[Answer], drawn: Contents
) -> Iterator[tuple[str, str, Contents]]:
    """Each section's title, opening paragraph and blocks."""
    params = scores.params
    yield "Stale", "", {"stale": _stale(scores)}
    lede = "Each claim is tested by comparing models with their rivals on the same test pairs."
    compared = {f"{name}-drawn": drawn[name] for name in ("answer", "ranges") if name in drawn}
    tables = dict(verdict_tables(scores, answers, verdicts))
    yield "Verdicts", f"{lede} {tally(verdicts)}", {**tables, **compared}
    lede = "The papers' best models, as published and as run here, stand beside our own."
    headline = scores.beside_published(["fusion-lite", "fusion"], by_dataset=True)
    yield "Scores", lede, {"headline": headline, "overview": scores.overview()}
    lede = "These tables set each model's score beside its cost, so that you can pick a model."
    yield "Cost", lede, dict(cost_tables(scores))
    lede = f"Are two words opposite or alike? Tables are numbered as in the paper. {leak(scores)}"
    antonyms = [*scores.antonymy(), *rule_tables(params), *network_tables(params)]
    yield "Antonyms", lede, dict(antonyms)
    lede = "Is one word a kind of the other? Tables and figures are numbered as in the paper."
    gates = {name: picture for name, picture in drawn.items() if name.startswith("figure")}
    yield "Entailment", lede, {**dict(scores.entailment()), **gates}
    lede = "Neither paper uses these datasets. The task is to say which relation a pair has, or "
    lede += "in HyperLex to rate how far the left word is a kind of the right one."
    yield "Benchmarks", lede, dict(scores.other_groups())
    lede = "What do the datasets hold, and what can a model score without understanding a pair?"
    yield "Audit", f"{lede} {tuning_overlap()}", dict(audit_tables(scores))


def section(title: str, lede: str, contents: Contents, glossary: Glossary) -> Section:
    """Put the open blocks before the folded ones, and leave out tables that have no rows."""
    texts = {
        name: content.markdown() if isinstance(content, Table) else " ".join(content[:2])
        for name, content in contents.items()
        if isinstance(content, Picture) or content.rows
    }
    folded = {name: name not in _OPEN and not name.startswith("scores-") for name in texts}
    terms = glossary.new_in(lede) if texts else []
    blocks = [
        Block(name, contents[name], folded[name], glossary.new_in(texts[name], folded[name]))
        for name in sorted(texts, key=folded.__getitem__)
    ]
    return Section(title, lede.strip(), terms, blocks)


def outline(
    scores: ScoreTables,
    verdicts: list[Verdict],
    answers: list[Answer],
    drawn: Mapping[str, Picture],
) -> Report:
    glossary, chief = Glossary(), answer_table(scores, verdicts)
    opening = [text for each in answers for text in (each.outcome, each.details)]
    terms = glossary.new_in(" ".join([*opening, *(row[0] for row in chief.rows)]))
    sections = [section(*each, glossary) for each in _contents(scores, verdicts, answers, drawn)]
    return Report(answers, chief, terms, [each for each in sections if each.blocks])
