"""The committed scores of the runs that params.yaml asks for."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import polars as pl

from lexrel.errors import LexrelError
from lexrel.fingerprint import digest
from pipeline.evaluation.scope import benchmark_groups
from pipeline.papers import claimed_datasets
from pipeline.params import Claim, Params, Probe
from pipeline.tables import read_gold
from pipeline.training.records import STALE, Record, differences, read_records, tested_pairs
from pipeline.training.runs import Run, how_to_train, plan, stage_of

COLUMNS = ["dataset", "split", "model", "vectors", "seed", "metric", "value"]
COLLAPSE = 0.99


class Scored(NamedTuple):
    run: Run
    record: Record
    # The parts of the run's key that have changed since it was scored.
    stale: list[str]

    @property
    def collapsed(self) -> bool:
        """Whether the model gives nearly every test pair one label, which weighted F1 can hide."""
        said = [sum(column) for column in zip(*self.record.confusion, strict=True)]
        return bool(said) and max(said) >= COLLAPSE * sum(said)

    @property
    def name(self) -> str:
        return self.run.model + STALE * bool(self.stale)


def scored_runs(
    params: Params, group: str, models: Iterable[str], split: str | None = None
) -> list[Scored]:
    return [
        Scored(run, record, differences(params, run, record))
        for model in models
        for records in [read_records(group, model)]
        for run in plan(params, group, model)
        if split in (None, run.split) and (record := records.get((run.dataset, run.split)))
    ]


def _on_claimed_datasets(
    params: Params, claim: Claim, models: Iterable[str], split: str
) -> list[Scored]:
    datasets = claimed_datasets(params, claim, split)
    return [s for s in scored_runs(params, claim.group, models, split) if s.run.dataset in datasets]


def runs_of_claim(params: Params, claim: Claim) -> list[Scored]:
    """Return the runs of the claim's models, on its split and on the published one."""
    splits = dict.fromkeys((claim.split, claim.single_split))
    return [s for split in splits for s in _on_claimed_datasets(params, claim, claim.models, split)]


def runs_for_rules(params: Params, claim: Claim) -> list[Scored]:
    """Return the runs of the claim's models and of all repelling networks, on its single split."""
    named = params.models[claim.group].items()
    repelling = {n for n, block in named if n.startswith("repelling-") and not block.like}
    models = [name for name, _ in named if name in {*claim.models, *repelling}]
    return _on_claimed_datasets(params, claim, models, claim.single_split)


def shared_runs(params: Params, group: str, models: Sequence[str]) -> list[Scored]:
    """Return the models' runs on the test sets on which all of them were scored."""
    scored = scored_runs(params, group, models)
    counts = Counter((each.run.dataset, each.run.split) for each in scored)
    return [each for each in scored if counts[each.run.dataset, each.run.split] == len(models)]


def runs_of_copies(params: Params, group: str) -> list[Scored]:
    both = shared_runs(params, group, params.evaluation.copies.get(group, ()))
    return [each for each in both if each.run.repeated]


def runs_for_switched_pairs(params: Params, group: str, dataset: str, split: str) -> list[Scored]:
    scored = scored_runs(params, group, params.evaluation.switched_pairs.get(group, ()), split)
    return [each for each in scored if each.run.dataset == dataset and not each.run.repeated]


def all_scored(params: Params) -> list[Scored]:
    """Return the scored runs of all benchmark groups, ordered by test set."""
    by_test_set: dict[tuple[str, str], list[Scored]] = {}
    for group in benchmark_groups(params):
        for scored in scored_runs(params, group, params.models.get(group, {})):
            by_test_set.setdefault((scored.run.dataset, scored.run.split), []).append(scored)
    return [scored for some in by_test_set.values() for scored in some]


def outdated_stages(
    params: Params, scored: list[Scored], groups: list[str] | None = None
) -> dict[str, str]:
    """Map each stage whose scores are stale or missing to a message that says why."""
    stale = {each.run: each.stale for each in scored}
    found = {}
    for group in benchmark_groups(params, groups):
        for runs in (plan(params, group, model) for model in params.models.get(group, {})):
            changed = dict.fromkeys(kind for run in runs for kind in stale.get(run, ()))
            faults = [f"stale: its {' and '.join(changed)} changed since it ran"] * bool(changed)
            if missing := sum(run not in stale for run in runs):
                faults.append(f"no scores on {missing} of its {len(runs)} test sets")
            if faults:
                found[stage_of(params, group, runs[0].model)] = "; ".join(faults)
    return found


def predictions_key(scored: list[Scored]) -> str | None:
    """Hash the predictions that an analysis is based on, or return None if any run is stale."""
    if any(each.stale for each in scored):
        return None
    return digest([[s.run, [seed.decisions for seed in s.record.seeds.values()]] for s in scored])


def gold_of(scored: Scored) -> pl.DataFrame:
    """Return the labelled test pairs, after checking that the run was scored on just these."""
    run = scored.run
    gold = tested_pairs(read_gold(run.group, run.dataset, run.split), len(scored.record.seeds))
    if digest(gold.write_csv()) != scored.record.test_key:
        remedy = how_to_train(run.group, run.model)
        raise LexrelError(f"{run.model} was scored on other test pairs; run {remedy}")
    return gold


def probe_key(params: Params, probe: Probe) -> str | None:
    return predictions_key(scored_runs(params, probe.group, [probe.model], probe.split))


def stale_mark(then: str | None, now: str | None) -> str:
    """Return the stale mark if an analysis's stored `basis` is not the current one, else ""."""
    return STALE * (then is None or then != now)


def results_table(scored: list[Scored]) -> pl.DataFrame:
    rows = [
        (each.run.dataset, each.run.split, each.name, each.record.origin.vectors, seed, *value)
        for each in scored
        for seed, scores in each.record.seeds.items()
        for value in scores.test.items()
    ]
    return pl.DataFrame(rows, schema=COLUMNS, orient="row")
