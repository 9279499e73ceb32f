"""All that the report reads from reports/data.

Each function returns nothing until its stage has run. Facts that were computed from trained models
come with a `stale` entry, which is the mark to show beside them.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from pipeline.evaluation.scope import benchmark_groups
from pipeline.evaluation.scored import (
    runs_for_rules,
    runs_for_switched_pairs,
    runs_of_claim,
    runs_of_copies,
    scored_runs,
)
from pipeline.params import Claim, Params, load_claims
from pipeline.report.marks import origin, stale_since
from pipeline.tables import has_facts, read_facts

Facts: TypeAlias = dict[str, Any]


class Verdict(NamedTuple):
    """The test of one claim, on one dataset or pooled over its group's."""

    facts: Facts
    claim: Claim
    # The marks to show beside it, or empty strings.
    stale: str
    origin: str

    @property
    def name(self) -> str:
        return self.facts["claim"]

    @property
    def pooled(self) -> bool:
        return self.facts["dataset"] == "all"

    @property
    def outcome(self) -> str:
        return self.facts["verdict"]


def rows(name: str) -> list[Facts]:
    """The rows of a file that holds a list: level, copies, ceiling or overlap."""
    return read_facts(name) if has_facts(name) else []


def datasets(group: str) -> dict[str, Facts]:
    """The counts of pairs, labels and words in each of the group's datasets."""
    return read_facts(f"pairs/{group}")["datasets"] if has_facts(f"pairs/{group}") else {}


def audit(params: Params) -> list[Facts]:
    """A row for each split of each dataset."""
    return [row for row in rows("audit") if row["group"] in benchmark_groups(params)]


def switched(params: Params) -> Iterator[Facts]:
    """The audit's rows in which models were asked about switched pairs, with those `runs`."""
    for row in audit(params):
        if row["switched"]:
            runs = runs_for_switched_pairs(params, row["group"], row["dataset"], row["split"])
            yield row | {"runs": runs, "stale": stale_since(row["basis"], runs)}


def verdicts(params: Params) -> list[Verdict]:
    found = []
    tested = rows("verdicts")
    for name, claim in load_claims(params).items() if tested else ():
        runs = runs_of_claim(params, claim)
        for row in (row for row in tested if row["claim"] == name):
            shown = (each for each in runs if row["dataset"] in ("all", each.run.dataset))
            found.append(Verdict(row, claim, stale_since(row["basis"], runs), origin(shown)))
    return found


def copies(params: Params) -> list[Facts]:
    """The tests of two copies of one model against each other."""
    return [
        row | {"stale": stale_since(row["basis"], runs_of_copies(params, row["group"]))}
        for row in rows("copies")
    ]


def rules(params: Params) -> Iterator[tuple[Claim, Facts]]:
    """The claims whose networks were scored again under each decision rule, with those scores."""
    claims = load_claims(params)
    for name, found in read_facts("rules").items() if has_facts("rules") else ():
        if claim := claims.get(name):
            yield (
                claim,
                found | {"stale": stale_since(found["basis"], runs_for_rules(params, claim))},
            )


def probe(params: Params, name: str) -> Facts:
    """What was measured inside one trained model: `triangles` or `gates`."""
    if not has_facts(name):
        return {}
    found, probed = read_facts(name), getattr(params.evaluation, name)
    runs = scored_runs(params, probed.group, [probed.model], probed.split)
    return found | {"stale": stale_since(found["basis"], runs)}
