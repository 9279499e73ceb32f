from typing import Any

from lexrel.evaluation.simulation import Sample, rare_label_sample, simulate
from lexrel.fanout import fan_out
from pipeline.evaluation.scope import benchmark_groups
from pipeline.params import Params, load_params
from pipeline.tables import read_gold, write_facts

# The made-up test sets have this many pairs, of which so few have the second label.
_FEW_PAIRS, _RARE = 60, (1, 2, 5)


def _seeds(params: Params, group: str) -> int:
    """Return the number of seeds to simulate, which must be above 1 to show their variation.

    It is the group's number, or else the smallest above 1 among its models, or else 3.
    """
    blocks = params.models.get(group, {}).values()
    counts = [len(params.groups[group].seeds), *sorted(len(block.seeds or ()) for block in blocks)]
    return next((count for count in counts if count > 1), 3)


def _simulated(params: Params, group: str, split: str, datasets: list[str]) -> dict[str, Any]:
    task, seeds = params.groups[group].task, _seeds(params, group)
    tests = [read_gold(group, dataset, split) for dataset in datasets]
    samples = [Sample(task.targets(t), t.select("left", "right").to_numpy()) for t in tests]
    draws = params.evaluation.resamples
    return {
        "data": datasets[0] if len(datasets) == 1 else group,
        "split": split,
        "labels": None if task.graded else len(task.labels),
        "seeds": seeds,
        "draws": draws,
    } | simulate(samples, len(task.labels), task.metric, seeds, draws)._asdict()


def _with_rare_label(rare: int, draws: int) -> dict[str, Any]:
    """Macro-F1 weighs a rare label like any other, and `lexrel evaluate` sees a single run."""
    rates = simulate([rare_label_sample(_FEW_PAIRS, rare)], 2, "macro_f1", 1, draws)
    data = f"{_FEW_PAIRS} pairs, {rare} with a rare label"
    return {
        "data": data,
        "split": "made up",
        "labels": 2,
        "seeds": 1,
        "draws": draws,
    } | rates._asdict()


def evaluate_level() -> None:
    """Run the paired test on made-up models of known scores, over the real test pairs."""
    params, jobs = load_params(), []
    for group in benchmark_groups(params):
        datasets = params.datasets[group]
        single = (s for s in params.groups[group].splits if not params.is_repeated(group, s))
        for number, split in enumerate(single):
            names = [name for name, dataset in datasets.items() if split in dataset.splits]
            singles = [[name] for name in names if len(names) > 1 and not number]
            jobs += [(params, group, split, some) for some in (names, *singles) if some]
    rows = list(fan_out(_simulated, jobs, "simulating"))
    rows += [_with_rare_label(rare, params.evaluation.resamples) for rare in _RARE]
    write_facts("level", rows)
