"""The verdicts, as tables and as the README's summary."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from lexrel.evaluation.simulation import GAP, SCORE
from pipeline.evaluation.scored import Scored, basis, claimed_runs, stale_mark
from pipeline.params import Claim, Params, load_claims
from pipeline.receipts import read_facts
from pipeline.report.marks import COLLAPSED, PRETRAINED, legend
from pipeline.report.results import decimal, signed
from pipeline.report.table import Table, escaped

HOLDS, FAILS, UNCLEAR = "holds", "does not hold", "too close to tell"
OF_MAIN_CLAIM = {HOLDS: "holds", FAILS: "fails", UNCLEAR: "is too close to tell"}


class Verdict(NamedTuple):
    """A row of verdicts.json."""

    facts: dict[str, Any]
    claim: Claim
    stale: str
    # The models whose runs behind it used a transformer.
    pretrained: frozenset[str]

    @property
    def name(self) -> str:
        return self.facts["claim"]

    @property
    def pooled(self) -> bool:
        return self.facts["dataset"] == "all"

    @property
    def outcome(self) -> str:
        return self.facts["verdict"]

    @property
    def word(self) -> str:
        return self.outcome + " on one seed" * (self.facts["seeds"] == 1) + self.stale

    @property
    def mark(self) -> str:
        return PRETRAINED * bool(self.pretrained)

    @property
    def interval(self) -> str:
        return f"({signed(self.facts['low'])} to {signed(self.facts['high'])})"

    @property
    def lead(self) -> str:
        return f"{signed(self.facts['difference'])} {self.interval}{self.mark}"

    def cells(self) -> list[str]:
        facts = self.facts
        data = f"{facts['group'] if self.pooled else facts['dataset']}, {facts['split']}"
        corrected = "<.001" if facts["corrected_p"] < 0.001 else decimal(facts["corrected_p"])
        return [
            self.name + self.mark,
            self.word,
            data + COLLAPSED * bool(facts["collapsed"]),
            signed(facts["difference"]),
            self.interval,
            corrected,
        ]


def _pretrained(facts: dict[str, Any], runs: list[Scored]) -> frozenset[str]:
    """Of the claim's runs, only those on this verdict's datasets count."""
    return frozenset(
        each.run.model
        for each in runs
        if each.record.origin.pretrained and facts["dataset"] in ("all", each.run.dataset)
    )


def _compared(claim: Claim) -> str:
    return "; ".join(f"{model} with {rival}" for model, rival in claim.compare.items())


class Verdicts:
    def __init__(self, params: Params) -> None:
        self.claims = load_claims(params)
        runs = {name: claimed_runs(params, claim) for name, claim in self.claims.items()}
        now = {name: basis(some) for name, some in runs.items()}
        self._every = [
            Verdict(
                row,
                claim,
                stale_mark(row["basis"], now[row["claim"]]),
                _pretrained(row, runs[row["claim"]]),
            )
            for row in read_facts("verdicts", "evaluate-claims")
            if (claim := self.claims.get(row["claim"]))
        ]
        self.pooled = [each for each in self._every if each.pooled]

    def _main(self, verdict: Verdict) -> str:
        return (
            f'Its main claim, "{verdict.name}", {OF_MAIN_CLAIM[verdict.outcome]} here'
            f"{verdict.stale}: the lead is {verdict.lead}."
        )

    def _lines(self, verdicts: list[Verdict]) -> Iterator[tuple[str, list[str]]]:
        others = [each for each in verdicts if each.pooled and not each.claim.main]
        for word in OF_MAIN_CLAIM:
            shown = [each for each in others if each.outcome == word]
            yield word.capitalize(), [f"{v.name}{v.stale}, {v.lead}" for v in shown]
        behind = [
            v
            for v in verdicts
            if not v.pooled and (v.facts["high"] < 0 or v.facts["difference"] <= -GAP)
        ]
        yield (
            f"Rivals ahead on one dataset, by {GAP} or by more than its noise",
            [
                f"{', '.join(v.claim.compare.values())} on {v.facts['dataset']}, {v.lead}"
                for v in behind
            ],
        )
        collapsed: dict[str, dict[str, None]] = {}
        for model, dataset in (run for each in verdicts for run in each.facts["collapsed"]):
            if model != "majority":  # It is meant to.
                collapsed.setdefault(dataset, {})[model] = None
        yield (
            "Nearly always one answer",
            [f"{', '.join(models)} on {dataset}" for dataset, models in collapsed.items()],
        )

    def summary(self) -> str:
        """Markdown. It names every claim, so that it cannot pick the kind ones."""
        parts = []
        for about in dict.fromkeys(each.claim.about for each in self._every):
            verdicts = [each for each in self._every if each.claim.about == about]
            main = [escaped(self._main(v)) for v in verdicts if v.pooled and v.claim.main]
            lines = [
                f"- *{heading}:* {escaped('; '.join(items))}.\n"
                for heading, items in self._lines(verdicts)
                if items
            ]
            parts.append(" ".join([f"**{escaped(about)}.**", *main]) + "\n\n" + "".join(lines))
        meanings = " ".join(legend("".join(parts)))
        return "\n".join(parts + [f"{meanings}\n"] * bool(meanings))

    def tables(self) -> Iterator[tuple[str, Table]]:
        header = ["Claim", "Verdict", "Data", "Lead", "95% interval", "Corrected p"]
        rows = [each.cells() for each in self.pooled]
        note = (
            "The lead is in F1 for antonyms and in weighted F1 elsewhere, averaged over the "
            "datasets and the claim's comparisons. Intervals count seeds and shared words as "
            "noise, and are not corrected. "
            "When the p-value is below .05 after Holm's correction over the claims about one "
            "subject, a claim holds if the lead is positive and does not if it is negative."
        )
        title = "Which claims hold"
        main = [number for number, each in enumerate(self.pooled) if each.claim.main]
        yield "verdicts", Table(title, header, rows, note, 3, main)
        rows = [[name, _compared(claim), claim.caveat] for name, claim in self.claims.items()]
        note = "docs/papers.md lists every difference, with its reason."
        columns = ["Claim", "Compares", "Differences from the paper's set-up"]
        yield "caveats", Table("What each claim compares, and its caveats", columns, rows, note, 3)
        beside = {"f1": "Lead in positive-class F1", "average_precision": "In average precision"}
        rows = [
            each.cells()
            + [signed(each.facts["leads"][m]) if each.facts["leads"] else "" for m in beside]
            for each in self._every
            if not each.pooled
        ]
        note = "Corrected among themselves. The last two columns are untested."
        yield (
            "verdicts-by-dataset",
            Table(f"{title}, by dataset", [*header, *beside.values()], rows, note, 3),
        )


def level() -> Table:
    simulated = read_facts("level", "evaluate-level")
    rows = [
        [row["data"], row["split"], *(f"{row[key]:,}" for key in ("labels", "seeds", "draws"))]
        + [f"{row[key]:.1%}" for key in ("false_alarms", "found", "covered")]
        for row in simulated
    ]
    header = ["Test pairs", "Split", "Labels", "Seeds", "Draws", "Equal models told apart"]
    header += [f"A gap of {decimal(GAP)} found", "Intervals that cover"]
    note = (
        f"Made-up models that score {decimal(SCORE)} in the long run, on the real test pairs, at "
        "the 5% level. Their errors depend on the words of a pair and on the seed. A group's row "
        "is for the mean over its datasets, and its coverage for the first of them."
    )
    return Table("Does the test hold its level?", header, rows, note, 2)
