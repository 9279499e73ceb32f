"""All that the report reads from reports/data, where the evaluation stages leave their findings.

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
from pipeline.papers import main_datasets
from pipeline.params import Claim, Params, load_claims
from pipeline.report.cells import interval, signed
from pipeline.report.marks import origin, stale_since
from pipeline.tables import has_facts, read_facts

Facts: TypeAlias = dict[str, Any]


class Verdict(NamedTuple):
    """The test of one claim, on one dataset or pooled over its group's."""

    # The claim's row of verdicts.json.
    facts: Facts
    claim: Claim
    # The marks to show beside it, or empty strings.
    stale: str
    origin: str

    @property
    def name(self) -> str:
        """The claim in words, such as "CENN beats sCENN"."""
        return self.facts["claim"]

    @property
    def pooled(self) -> bool:
        """Whether the test is of the mean over all of the claim's datasets."""
        return self.facts["dataset"] == "all"

    @property
    def outcome(self) -> str:
        """The verdict in words, such as "holds"."""
        return self.facts["verdict"]

    def lead_cells(self) -> list[str]:
        """Return the published lead, our lead and its interval, as cells of a table."""
        test = self.facts
        return [signed(test["published"]), signed(test["difference"]), interval(test)]


def rows(name: str) -> list[Facts]:
    """Read a file that holds a list of rows, such as level, ceiling or overlap."""
    return read_facts(name) if has_facts(name) else []


def datasets(group: str) -> dict[str, Facts]:
    """Read the counts of pairs, labels and words in each of the group's datasets."""
    return read_facts(f"pairs/{group}")["datasets"] if has_facts(f"pairs/{group}") else {}


def audit(params: Params) -> list[Facts]:
    """Read the audit, which has a row for each split of each dataset."""
    return [row for row in rows("audit") if row["group"] in benchmark_groups(params)]


def leaked_pairs(params: Params, group: str, split: str) -> tuple[int, int]:
    """Count the test pairs of a group's main datasets: those that occur in training, and all."""
    names = main_datasets(params, group, split)
    tests = [r["leakage"] for r in audit(params) if r["dataset"] in names and r["split"] == split]
    leaked = sum(test["same_order"] + test["reversed"] for test in tests)
    return leaked, sum(test["test_pairs"] for test in tests)


def switched(params: Params) -> Iterator[Facts]:
    """Yield the audit's rows in which models were asked about switched pairs, with their `runs`."""
    for row in audit(params):
        if row["switched"]:
            runs = runs_for_switched_pairs(params, row["group"], row["dataset"], row["split"])
            yield row | {"runs": runs, "stale": stale_since(row["basis"], runs)}


def verdicts(params: Params) -> list[Verdict]:
    """Read the tests of the claims that are still listed, in the order of that list."""
    tested = rows("verdicts")
    if not tested:
        return []
    found = []
    for name, claim in load_claims(params).items():
        runs = runs_of_claim(params, claim)
        for row in (row for row in tested if row["claim"] == name):
            compared = (each for each in runs if row["dataset"] in ("all", each.run.dataset))
            found.append(Verdict(row, claim, stale_since(row["basis"], runs), origin(compared)))
    return found


def copies(params: Params) -> Iterator[Facts]:
    """Yield the tests of two copies of one model against each other."""
    for row in rows("copies"):
        yield row | {"stale": stale_since(row["basis"], runs_of_copies(params, row["group"]))}


def rules(params: Params) -> Iterator[tuple[Claim, Facts]]:
    """Yield each claim whose networks were scored under every decision rule, with those scores."""
    claims = load_claims(params)
    rescored = read_facts("rules") if has_facts("rules") else {}
    for name, found in rescored.items():
        if claim := claims.get(name):
            runs = runs_for_rules(params, claim)
            yield claim, found | {"stale": stale_since(found["basis"], runs)}


def probe(params: Params, name: str) -> Facts:
    """Read what was measured inside one trained model: `triangles` or `gates`."""
    if not has_facts(name):
        return {}
    found, probed = read_facts(name), getattr(params.evaluation, name)
    runs = scored_runs(params, probed.group, [probed.model], probed.split)
    return found | {"stale": stale_since(found["basis"], runs)}
