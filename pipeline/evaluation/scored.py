"""The committed scores of the runs that params.yaml asks for."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import polars as pl

from lexrel.errors import LexrelError
from lexrel.fingerprint import digest
from pipeline.data.tuning_pairs import pairs_digest
from pipeline.evaluation.scope import benchmark_groups
from pipeline.papers import claimed_datasets
from pipeline.params import Claim, Params, Probe
from pipeline.tables import read_gold
from pipeline.training.records import STALE, Record, differences, first_repeats, read_records
from pipeline.training.runs import Run, how_to_train, plan, stage_of

# A model has collapsed if it gives one label to at least this share of the test pairs.
COLLAPSE = 0.99


class Scored(NamedTuple):
    """A run that params.yaml asks for, with its committed record."""

    run: Run
    record: Record
    # The parts of the run's key that have changed since it was scored.
    stale: list[str]

    @property
    def collapsed(self) -> bool:
        """Whether the model gives nearly every test pair one label, which weighted F1 can hide."""
        predicted = [sum(column) for column in zip(*self.record.confusion, strict=True)]
        return bool(predicted) and max(predicted) >= COLLAPSE * sum(predicted)

    @property
    def name(self) -> str:
        """The model's name, marked if the scores are stale."""
        return self.run.model + STALE if self.stale else self.run.model


def scored_runs(
    params: Params, group: str, models: Iterable[str], split: str | None = None
) -> list[Scored]:
    """Return those of the models' runs that have a record, on one split or on all."""
    found = []
    for model in models:
        records = read_records(group, model)
        for run in plan(params, group, model):
            if split in (None, run.split) and (record := records.get(run.test_set)):
                found.append(Scored(run, record, differences(params, run, record)))
    return found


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
    """Return the runs that `evaluate-rules` scores again for a claim, on the claim's single split.

    They are the runs of the claim's own models, and of every repelling network.
    """
    named = params.models[claim.group].items()
    repelling = {n for n, block in named if n.startswith("repelling-") and not block.like}
    models = [name for name, _ in named if name in {*claim.models, *repelling}]
    return _on_claimed_datasets(params, claim, models, claim.single_split)


def shared_runs(params: Params, group: str, models: Sequence[str]) -> list[Scored]:
    """Return the models' runs on the test sets on which all of them were scored."""
    scored = scored_runs(params, group, models)
    counts = Counter((each.run.test_set) for each in scored)
    return [each for each in scored if counts[each.run.test_set] == len(models)]


def runs_of_copies(params: Params, group: str) -> list[Scored]:
    """Return the runs, on repeated splits, of the group's two models in `evaluation.copies`."""
    both = shared_runs(params, group, params.evaluation.copies.get(group, ()))
    return [each for each in both if each.run.repeated]


def runs_for_switched_pairs(params: Params, group: str, dataset: str, split: str) -> list[Scored]:
    """Return the runs on one test set of the models in `evaluation.switched_pairs`."""
    scored = scored_runs(params, group, params.evaluation.switched_pairs.get(group, ()), split)
    return [each for each in scored if each.run.dataset == dataset and not each.run.repeated]


def all_scored(params: Params) -> list[Scored]:
    """Return the scored runs of all benchmark groups, ordered by test set."""
    by_test_set: dict[tuple[str, str], list[Scored]] = {}
    for group in benchmark_groups(params):
        for scored in scored_runs(params, group, params.models.get(group, {})):
            by_test_set.setdefault(scored.run.test_set, []).append(scored)
    return [scored for some in by_test_set.values() for scored in some]


def outdated_stages(
    params: Params, scored: list[Scored], groups: list[str] | None = None
) -> dict[str, str]:
    """Map each stage whose scores are stale or missing to a message that says why."""
    stale = {each.run: each.stale for each in scored}
    found = {}
    for group in benchmark_groups(params, groups):
        for model in params.models.get(group, {}):
            runs, faults = plan(params, group, model), []
            if changed := dict.fromkeys(part for run in runs for part in stale.get(run, ())):
                faults.append(f"stale: its {' and '.join(changed)} changed since it ran")
            if missing := sum(run not in stale for run in runs):
                faults.append(f"no scores on {missing} of its {len(runs)} test sets")
            if faults:
                found[stage_of(params, group, model)] = "; ".join(faults)
    return found


def predictions_key(scored: list[Scored]) -> str | None:
    """Hash the runs' test decisions, or return None if any of the runs is stale.

    An analysis stores this as its "basis", so that the report can tell when it is out of date.
    """
    if any(each.stale for each in scored):
        return None
    return digest([[s.run, [seed.decisions for seed in s.record.seeds.values()]] for s in scored])


def gold_of(scored: Scored) -> pl.DataFrame:
    """Return the labelled test pairs, after checking that the run was scored on just these."""
    run = scored.run
    gold = first_repeats(read_gold(run.group, run.dataset, run.split), len(scored.record.seeds))
    if pairs_digest(gold) != scored.record.test_key:
        remedy = how_to_train(run.group, run.model)
        raise LexrelError(f"{run.model} was scored on other test pairs; run {remedy}")
    return gold


def probe_key(params: Params, probe: Probe) -> str | None:
    """The `predictions_key` of the runs that a probe looks into."""
    return predictions_key(scored_runs(params, probe.group, [probe.model], probe.split))


def stale_mark(then: str | None, now: str | None) -> str:
    """Return the stale mark if a stored `predictions_key` is not the current one, or else ""."""
    return STALE if then is None or then != now else ""
