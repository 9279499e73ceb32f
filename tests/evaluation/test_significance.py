import numpy as np
import pytest
from sklearn.metrics import f1_score

from lexrel.evaluation.significance import Contest, holm, intervals, paired_bootstrap, verdict

TARGETS = np.arange(1000) % 2


def model(*error_rates, seed=0):
    draws = np.random.default_rng(seed).random((len(error_rates), len(TARGETS)))
    return TARGETS ^ (draws < np.array(error_rates)[:, None])


def lead(ours, rival):
    return paired_bootstrap([Contest(TARGETS, [(ours, rival)])], "f1", 500)


def test_an_interval_has_the_width_that_theory_gives():
    [(mean, low, high)] = intervals(TARGETS, [model(0.2)], "weighted_f1", 2000)
    assert mean == pytest.approx(f1_score(TARGETS, model(0.2)[0], average="weighted"))
    assert high - low == pytest.approx(2 * 1.96 * (mean * (1 - mean) / 1000) ** 0.5, rel=0.1)


@pytest.mark.parametrize("average", ["macro", "weighted"])
def test_an_interval_for_many_labels_is_that_of_a_plain_bootstrap(average):
    random = np.random.default_rng(0)
    targets = random.choice(4, 400, p=[0.5, 0.3, 0.1, 0.1])
    said = np.where(random.random(400) < 0.7, targets, random.integers(4, size=400))
    [(mean, *ends)] = intervals(targets, [said[None]], f"{average}_f1", 2000)
    assert mean == pytest.approx(f1_score(targets, said, average=average))
    draws = random.integers(400, size=(400, 400))
    plain = [f1_score(targets[rows], said[rows], average=average) for rows in draws]
    assert ends == pytest.approx(np.quantile(plain, [0.025, 0.975]), abs=0.012)


def test_pairing_finds_a_lead_that_two_intervals_would_hide():
    ours, rival = model(0.18), model(0.2)
    effect = lead(ours, rival)
    assert effect.difference == pytest.approx(
        f1_score(TARGETS, ours[0]) - f1_score(TARGETS, rival[0])
    )
    assert 0 < effect.low < effect.difference < effect.high and effect.p_value < 0.01
    (_, our_low, _), (_, _, their_high) = intervals(TARGETS, [ours, rival], "f1", 500)
    assert our_low < their_high


def test_a_lead_from_one_lucky_seed_is_not_significant():
    assert lead(model(0.0, 0.22, 0.22), model(0.2, seed=1)).p_value > 0.05


def test_equal_models_are_a_tie():
    assert lead(model(0.2), model(0.2)) == (0, 0, 0, 1)


def test_holm_and_the_verdict_rule():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    verdicts = [verdict(0.1, 0.04), verdict(-0.1, 0.04), verdict(0.1, 0.05)]
    assert verdicts == ["holds", "does not hold", "too close to tell"]
