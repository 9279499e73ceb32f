"""What the report holds, in which order, and what is folded away."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pipeline.evaluation.scope import benchmark_groups
from pipeline.evaluation.scored import shortcomings
from pipeline.params import Params
from pipeline.receipts import has_facts
from pipeline.report.answer import Answer
from pipeline.report.glossary import Glossary, Term
from pipeline.report.papers import PAPERS_MODELS
from pipeline.report.pictures import Picture
from pipeline.report.reproduction import reproduction_table
from pipeline.report.table import Table
from pipeline.report.tables import audit, probes
from pipeline.report.tables.classes import class_tables
from pipeline.report.tables.costs import CostTables
from pipeline.report.tables.provenance import provenance
from pipeline.report.tables.rules import rule_tables
from pipeline.report.tables.scores import ScoreTables, title_of
from pipeline.report.tables.search import searches
from pipeline.report.verdicts import Verdicts, level

# By the name that its files and its anchor get.
Contents = Mapping[str, Table | Picture | None]

# With each other group's scores. All else is folded.
_OPEN = {"stale", "verdicts", "headline", "scores", "field", "cost"}
_OPEN |= {"reproduction", "table3-random", "rules-antonymy-random", "table2-weighted-f1"}
_LEDES = {
    "Verdicts": "Each claim is a paired test of models against their rivals, on the same pairs.",
    "Scores": "The papers' best models, as published and as run here, beside ours.",
    "Cost": "What each model's score costs, so that you can pick one.",
    "Antonyms": "Are two words opposite or alike? Table numbers are the antonym paper's.",
    "Entailment": "Is one word a kind of the other? Table and figure numbers are the paper's.",
    "EVALution": "A standard benchmark with seven relations, which neither paper takes on.",
    "CogALex-V": "A benchmark with four relations, among many more pairs of unrelated words.",
    "Intervals": "How far each score could move with other test words and other seeds.",
    "Search": "The recorded choices, on validation pairs. docs/papers.md lists those set by hand.",
    "Audit": "What the data hold, and what can be scored on them without understanding a pair.",
    "Provenance": "What the figures were made from.",
}


class Block(NamedTuple):
    name: str
    content: Table | Picture
    folded: bool
    # Those that the reader first meets here.
    terms: Sequence[Term]


class Section(NamedTuple):
    title: str
    lede: str
    terms: Sequence[Term]
    blocks: Sequence[Block]


class Report(NamedTuple):
    answers: Sequence[Answer]
    picture: Picture | None
    terms: Sequence[Term]
    sections: Sequence[Section]

    def tables(self) -> dict[str, Table]:
        blocks = (block for section in self.sections for block in section.blocks)
        return {b.name: b.content for b in blocks if isinstance(b.content, Table)}


def _stale(scores: ScoreTables) -> Table:
    faults = list(shortcomings(scores.params, scores.scored).items())
    note = "Run dvc repro with a stage's name to bring it up to date."
    note += " Blocks under finetune are for make finetune." * bool(scores.params.finetune)
    return Table("Stale or missing scores", ["Stage", "Fault"], faults, note, 2)


def _audit(params: Params) -> Contents:
    audited = dict(audit.datasets(params))
    if has_facts("audit"):
        audited |= {
            "splits": audit.contents(params),
            "leaks": audit.leaks(params),
            "overlap": audit.overlap(),
            "baselines": audit.baselines(params),
            "switched": audit.switched(params),
        }
    return audited | {"ceiling": audit.ceiling() if has_facts("ceiling") else None}


def _contents(
    scores: ScoreTables, verdicts: Verdicts | None, drawn: Mapping[str, Picture]
) -> Iterator[tuple[str, Contents]]:
    """The verdicts, the probes and the audit are left out until their stages have run."""
    params, costs = scores.params, CostTables(scores)
    yield "Stale", {"stale": _stale(scores)}
    if verdicts:
        simulated = level() if has_facts("level") else None
        numbers = reproduction_table(params, scores.results)
        yield "Verdicts", {"reproduction": numbers, **dict(verdicts.tables()), "level": simulated}
    overall = {"overview": scores.overview(), "fusion-ablation": scores.ablation()}
    yield "Scores", {"headline": scores.headline(), "scores": drawn.get("scores"), **overall}
    detail = {"blends": costs.blends(), **dict(costs.by_benchmark())}
    yield "Cost", {"field": costs.field(), "cost": drawn.get("cost"), **detail}
    probed = probes.triangles(params) if has_facts("triangles") else ()
    yield "Antonyms", dict([*scores.antonymy(), *rule_tables(params), *probed])
    gates: Contents = {name: drawn.get(name) for name in ("figure3", "figure4", "figure5")}
    spaces = probes.spaces() if has_facts("gates") else None
    yield "Entailment", {**dict(scores.entailment()), "contexts": spaces, **gates}
    for group in (group for group in benchmark_groups(params) if group not in PAPERS_MODELS):
        runs = [each for each in scores.scored if each.run.group == group]
        by_class = class_tables(runs)
        yield title_of(group), {f"scores-{group}": scores.group(group), **dict(by_class)}
    yield "Intervals", dict(scores.intervals())
    yield "Search", dict(searches(params))
    yield "Audit", _audit(params)
    yield "Provenance", dict(provenance(params))


def section(title: str, lede: str, contents: Contents, glossary: Glossary) -> Section:
    """The open blocks come first. Empty tables are left out."""
    texts = {
        name: (content, content.markdown() if isinstance(content, Table) else " ".join(content[:2]))
        for name, content in contents.items()
        if content and (isinstance(content, Picture) or content.rows)
    }
    folded = {name: name not in _OPEN and not name.startswith("scores-") for name in texts}
    terms = glossary.new_in(lede) if texts else []
    blocks = [
        Block(name, texts[name][0], folded[name], glossary.new_in(texts[name][1], folded[name]))
        for name in sorted(texts, key=folded.__getitem__)
    ]
    return Section(title, lede, terms, blocks)


def outline(
    scores: ScoreTables,
    verdicts: Verdicts | None,
    answers: list[Answer],
    drawn: Mapping[str, Picture],
) -> Report:
    glossary, picture = Glossary(), drawn.get("answer")
    opening = [
        text for each in answers for text in (each.numbers, each.claim, each.rest, each.ours)
    ]
    terms = glossary.new_in(" ".join([*opening, picture.caption if picture else ""]))
    ledes = _LEDES | {"Antonyms": f"{_LEDES['Antonyms']} {audit.leak(scores)}".strip()}
    sections = [
        section(title, ledes.get(title, ""), contents, glossary)
        for title, contents in _contents(scores, verdicts, drawn)
    ]
    return Report(answers, picture, terms, [each for each in sections if each.blocks])
