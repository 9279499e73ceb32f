"""The `evaluate-level` stage, which checks by simulation that the paired test holds its level."""

from collections.abc import Iterator
from typing import Any

from lexrel.evaluation.ranking import SPEARMAN
from lexrel.evaluation.simulation import Sample, rare_label_sample, simulate
from lexrel.fanout import fan_out
from pipeline.data.tuning_pairs import tunable_splits
from pipeline.evaluation.scope import benchmark_groups
from pipeline.params import Params, load_params
from pipeline.tables import read_gold, write_facts

# The size of the small synthetic test sets, and how many pairs of each have the rare label.
_FEW_PAIRS, _RARE = 60, (1, 2, 5)


def _seeds(params: Params, group: str) -> int:
    """Return the number of seeds to simulate, which must be above 1 to show their variation.

    It is the group's number, or else the smallest above 1 among its models, or else 3.
    """
    blocks = params.models.get(group, {}).values()
    counts = [len(params.groups[group].seeds), *sorted(len(block.seeds or ()) for block in blocks)]
    return next((count for count in counts if count > 1), 3)


def _row(
    data: str, split: str, samples: list[Sample], labels: int, metric: str, seeds: int, draws: int
) -> dict[str, Any]:
    """Simulate the test on these test sets, and return the row for level.json."""
    shown = None if metric == SPEARMAN else labels
    row = {"data": data, "split": split, "labels": shown, "seeds": seeds, "draws": draws}
    return row | simulate(samples, labels, metric, seeds, draws)._asdict()


def _real_test_sets(params: Params, group: str) -> Iterator[tuple[str, str, list[Sample]]]:
    """Yield the pooled test sets of each split that is not repeated, with a name and the split.

    On the first of those splits, each dataset is also yielded by itself.
    """
    task = params.groups[group].task
    splits = [s for s in params.groups[group].splits if not params.is_repeated(group, s)]
    for split in splits:
        samples = {}
        for _, dataset, _ in tunable_splits(params, group, [split]):
            gold = read_gold(group, dataset, split)
            samples[dataset] = Sample(task.targets(gold), gold.select("left", "right").to_numpy())
        if len(samples) > 1:
            yield group, split, list(samples.values())
        if len(samples) == 1 or split == splits[0]:
            yield from ((dataset, split, [sample]) for dataset, sample in samples.items())


def evaluate_level() -> None:
    """Run the paired test on made-up models of known scores, over the real test pairs."""
    params = load_params()
    draws, jobs = params.evaluation.resamples, []
    for group in benchmark_groups(params):
        task, seeds = params.groups[group].task, _seeds(params, group)
        for test_sets in _real_test_sets(params, group):
            jobs.append((*test_sets, len(task.labels), task.metric, seeds, draws))
    # These stand for `lexrel evaluate` on few pairs: a single run, scored by macro-F1, in which a
    # rare label weighs as much as any other.
    for rare in _RARE:
        data = f"{_FEW_PAIRS} pairs, {rare} with a rare label"
        sample = rare_label_sample(_FEW_PAIRS, rare)
        jobs.append((data, "made up", [sample], 2, "macro_f1", 1, draws))
    write_facts("level", list(fan_out(_row, jobs, "simulating")))
