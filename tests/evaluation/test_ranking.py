import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import average_precision_score

from lexrel.evaluation.ranking import average_precision, spearman
from lexrel.evaluation.significance import Contest, interval, paired_test
from lexrel.evaluation.simulation import Sample, simulate
from lexrel.evaluation.student import critical_value, two_sided_p

tied = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2, max_size=12)


@given(tied)
def test_the_values_are_scipys_and_scikit_learns(rows):
    truth, scores = np.array(rows).T
    expected = stats.spearmanr(truth, scores)[0] if np.ptp(truth) and np.ptp(scores) else 0
    assert spearman(truth, scores)[0] == pytest.approx(expected)
    yes = (truth > 2).astype(int)
    expected = average_precision_score(yes, scores) if yes.any() else 0
    assert average_precision(yes, scores)[0] == pytest.approx(expected)


@pytest.mark.parametrize(("metric", "levels"), [(spearman, 5), (average_precision, 2)])
def test_an_influence_is_what_one_more_copy_of_the_pair_does(metric, levels):
    random, copies = np.random.default_rng(0), 1000
    truth = random.integers(levels, size=20)
    scores = truth + random.integers(4, size=20)
    value, influences = metric(truth, scores)
    rows = np.tile(np.arange(20), copies)
    moved = [metric(truth[np.r_[rows, n]], scores[np.r_[rows, n]])[0] - value for n in range(20)]
    assert influences == pytest.approx(copies * np.array(moved), abs=2e-4)


@pytest.mark.parametrize("freedom", [1, 1.3, 2, 7.5, 100, 1e6])
def test_students_distribution_is_scipys(freedom):
    for t in (0, 0.01, -1, 2, 12, 30):
        assert two_sided_p(t, freedom) == pytest.approx(2 * stats.t.sf(abs(t), freedom), 1e-7, 0)
    assert critical_value(0.05, freedom) == pytest.approx(stats.t.isf(0.025, freedom), 1e-7)


def test_with_no_limit_to_its_freedom_it_is_normal():
    assert critical_value(0.05, 1e290) == pytest.approx(stats.norm.isf(0.025), 1e-5)


@pytest.mark.parametrize("hubs", [0, 60])
def test_graded_models_on_fixed_pairs_are_seldom_told_apart_and_a_gap_is_found(hubs):
    random = np.random.default_rng(0)
    words = [random.integers(hubs or 650, size=650), 650 + random.integers(650, size=650)]
    sample = Sample(random.integers(25, size=650) / 4, np.column_stack(words))
    rates = simulate([sample], 2, "spearman", 3, 300)
    assert rates.false_alarms <= 0.07 and rates.found >= 0.4 and rates.covered >= 0.93


@pytest.mark.parametrize("metric", ["spearman", "average_precision"])
def test_on_fresh_pairs_an_interval_covers_and_a_test_holds_its_level(metric):
    """Here the true labels are drawn anew too, and pairs that share a word are alike in all."""
    random = np.random.default_rng(0)

    def draw(pairs):
        words = random.integers(pairs, size=(pairs, 2))
        signal, *errors = (
            0.4 * random.normal(size=pairs)[words].sum(axis=1) + random.normal(0, 0.8, pairs)
            for _ in range(3)
        )
        truth = np.round(2 * signal) if metric == "spearman" else (signal > 0.3).astype(int)
        return truth, words, *((signal + 0.6 * error)[None] for error in errors)

    true_score, outcomes = interval(*draw(300_000)[:3], metric, 2)[0], []
    for truth, words, ours, twin in (draw(270) for _ in range(600)):
        _, low, high = interval(truth, words, ours, metric, 2)
        p_value = paired_test([Contest(truth, words, [(1, ours), (-1, twin)])], metric, 2).p_value
        outcomes.append([low < true_score < high, p_value < 0.05])
    covered, false_alarms = np.mean(outcomes, axis=0)
    assert 0.93 <= covered <= 0.99 and 0.01 <= false_alarms <= 0.065
