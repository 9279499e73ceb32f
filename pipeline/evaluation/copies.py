"""The `evaluate-copies` stage, which measures the paired test's false alarms on real training.

Two copies of one model differ only in their seeds, so the test should not tell them apart.
"""

from typing import Any

import numpy as np

from lexrel.evaluation.significance import LEVEL, Contest, paired_test
from lexrel.fanout import fan_out
from pipeline.evaluation.leads import Lead
from pipeline.evaluation.scored import predictions_key, runs_of_copies
from pipeline.params import Params, load_params
from pipeline.tables import write_facts


def _swap_copies(contest: Contest, random: np.random.Generator) -> Contest:
    """Exchange the two copies in a random half of the repeats, as other seeds might have done."""
    assert contest.repeats is not None
    swaps = random.integers(2, size=contest.repeats.max() + 1).astype(bool)[contest.repeats]
    (_, first), (_, second) = contest.models
    sides = [(1, np.where(swaps, second, first)), (-1, np.where(swaps, first, second))]
    return contest._replace(models=sides)


def _one_repeat(contest: Contest, repeat: int) -> Contest:
    """Cut a contest down to one repeat, as if that were the only split."""
    rows = contest.repeats == repeat
    models = [(weight, decisions[:, rows]) for weight, decisions in contest.models]
    return Contest(contest.targets[rows], contest.words[rows], models)


def _number_words(contests: list[Contest]) -> list[Contest]:
    """Number the words once, since sorting them as text would take most of each test's time."""
    words = np.concatenate([each.words for each in contests])
    numbers = np.unique(words, return_inverse=True)[1].reshape(-1, 2)
    parts = np.split(numbers, np.cumsum([len(each.words) for each in contests])[:-1])
    return [each._replace(words=part) for each, part in zip(contests, parts, strict=True)]


def _row(params: Params, group: str) -> dict[str, Any]:
    """Test a group's two copies, and count false alarms on all the repeats and on each alone."""
    (model, copy), scored = params.evaluation.copies[group], runs_of_copies(params, group)
    lead = Lead(params.groups[group].task, {model: copy}, scored)
    contests, repeats = _number_words(lead.contests()), lead.trainings
    random, draws = np.random.default_rng(0), params.evaluation.resamples

    def is_significant(some: list[Contest]) -> bool:
        return paired_test(some, lead.task.metric, len(lead.task.labels)).p_value < LEVEL

    alarms = sum(
        is_significant([_swap_copies(each, random) for each in contests]) for _ in range(draws)
    )
    alone = sum(is_significant([_one_repeat(each, n) for each in contests]) for n in range(repeats))
    return {
        "group": group,
        "model": model,
        "basis": predictions_key(scored),
        **lead.effect()._asdict(),
        "draws": draws,
        "false_alarms": alarms / draws,
        "repeats": repeats,
        "false_alarms_alone": alone / repeats,
    }


def evaluate_copies() -> None:
    """Test two copies of one model against each other, on the repeated splits. Reads no model."""
    params = load_params()
    jobs = [(params, group) for group in params.evaluation.copies if runs_of_copies(params, group)]
    write_facts("copies", list(fan_out(_row, jobs, "testing copies")))
