"""What the report holds, in which order, and what is folded away until the reader opens it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pipeline.evaluation.scored import outdated_stages
from pipeline.report.answer import Answer, answer_table
from pipeline.report.facts import Verdict
from pipeline.report.figures import Picture
from pipeline.report.glossary import Glossary, Term
from pipeline.report.rendering import make_table, sentence
from pipeline.report.table import Table
from pipeline.report.tables.audit import audit_tables, leak_warning, tuning_overlap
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
    """A table or a figure in its place in the report."""

    name: str
    content: Table | Picture
    folded: bool
    # The terms that the reader first meets in this block.
    terms: Sequence[Term]


class Section(NamedTuple):
    """A heading, its opening paragraph with the terms that are new in it, and its blocks."""

    title: str
    intro: str
    terms: Sequence[Term]
    blocks: Sequence[Block]


class Report(NamedTuple):
    """All that the page and the Markdown report show: the first screen, and then the sections."""

    answers: Sequence[Answer]
    # The first screen's table. It has no rows if no chief claim has been tested.
    chief_claims: Table
    terms: Sequence[Term]
    sections: Sequence[Section]

    def tables(self) -> dict[str, Table]:
        """Return every table that is shown, by the name of its files."""
        blocks = (block for section in self.sections for block in section.blocks)
        tables = {b.name: b.content for b in blocks if isinstance(b.content, Table)}
        return ({"answer": self.chief_claims} if self.chief_claims.rows else {}) | tables


def _contents(
    scores: ScoreTables, verdicts: list[Verdict], answers: list[Answer], pictures: Contents
) -> dict[str, Contents]:
    """Return each section's tables and figures, by the section's title."""
    params = scores.params
    faults = list(outdated_stages(params, scores.scored).items())
    compared = {f"{n}-drawn": pictures[n] for n in ("answer", "ranges") if n in pictures}
    gates = {name: picture for name, picture in pictures.items() if name.startswith("figure")}
    headline = scores.beside_published(["fusion-lite", "fusion"], by_dataset=True)
    return {
        "Stale": {"stale": make_table("stale", faults, finetune=params.finetune)},
        "Verdicts": {**verdict_tables(scores, answers, verdicts), **compared},
        "Scores": {"headline": headline, "overview": scores.overview()},
        "Cost": cost_tables(scores),
        "Antonyms": scores.antonymy() | rule_tables(params) | network_tables(params),
        "Entailment": {**scores.entailment(), **gates},
        "Benchmarks": scores.other_groups(),
        "Audit": audit_tables(scores),
    }


def section(title: str, intro: str, contents: Contents, glossary: Glossary) -> Section:
    """Lay out a section: open blocks before folded ones, and no table that has no rows."""
    texts = {}
    for name, content in contents.items():
        if isinstance(content, Picture):
            texts[name] = f"{content.title} {content.caption}"
        elif content.rows:
            texts[name] = content.markdown()
    folded = {name: name not in _OPEN and not name.startswith("scores-") for name in texts}
    terms = glossary.new_in(intro) if texts else []
    blocks = [
        Block(name, contents[name], folded[name], glossary.new_in(texts[name], folded[name]))
        for name in sorted(texts, key=lambda name: folded[name])
    ]
    return Section(title, intro, terms, blocks)


def outline(
    scores: ScoreTables, verdicts: list[Verdict], answers: list[Answer], pictures: Contents
) -> Report:
    """Build all the tables, and arrange them and the figures into a report."""
    glossary, chief_claims = Glossary(), answer_table(scores, verdicts)
    opening = [f"{each.outcome} {each.details}" for each in answers]
    terms = glossary.new_in(" ".join([*opening, *(row[0] for row in chief_claims.rows)]))
    findings = {"tally": tally(verdicts), "leak": leak_warning(scores), "overlap": tuning_overlap()}
    sections = [
        section(title, sentence(title, **findings), contents, glossary)
        for title, contents in _contents(scores, verdicts, answers, pictures).items()
    ]
    return Report(answers, chief_claims, terms, [each for each in sections if each.blocks])
