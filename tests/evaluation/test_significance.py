import numpy as np
import pytest
from scipy.stats import binomtest, ttest_1samp, ttest_ind
from sklearn.metrics import confusion_matrix, f1_score

from lexrel.evaluation.metrics import NO_RANDOM, linearised
from lexrel.evaluation.significance import Contest, holm, interval, paired_test, verdict
from lexrel.evaluation.simulation import Sample, rare_label_sample, simulate, simulate_models

TARGETS = np.arange(1000) % 2
APART = np.arange(2000).reshape(-1, 2)
AVERAGES = {"f1": "binary", "macro_f1": "macro", "weighted_f1": "weighted"}


def model(*error_rates, seed=0):
    draws = np.random.default_rng(seed).random((len(error_rates), len(TARGETS)))
    return TARGETS ^ (draws < np.array(error_rates)[:, None])


def lead(ours, rival, targets=TARGETS, words=APART):
    return paired_test([Contest(targets, words, [(1, ours), (-1, rival)])], "f1", 2)


def sample(labels, hubs, seed=0, pairs=1200):
    """With hubs, every pair has one of that many words on its left, as in BLESS."""
    random = np.random.default_rng(seed)
    shares = np.arange(labels, 2 * labels) / np.arange(labels, 2 * labels).sum()
    words = [random.integers(hubs or pairs, size=pairs), pairs + random.integers(pairs, size=pairs)]
    return Sample(random.choice(labels, pairs, p=shares), np.column_stack(words))


@pytest.mark.parametrize(
    ("metric", "labels"), [("f1", 2), ("macro_f1", 4), ("weighted_f1", 4), (NO_RANDOM, 4)]
)
def test_the_influences_are_the_metrics_derivatives(metric, labels):
    truth, said = np.random.default_rng(0).integers(labels, size=(2, 300))
    confusion = confusion_matrix(truth, said).astype(float)
    value, influence = linearised(confusion, metric)
    counted = range(metric == NO_RANDOM, labels)
    average = AVERAGES.get(metric, "weighted")
    assert value == pytest.approx(f1_score(truth, said, labels=counted, average=average))
    steps = 1e-4 * np.eye(labels**2).reshape(-1, labels, labels)
    slopes = [(linearised(confusion + step, metric)[0] - value) / 1e-4 for step in steps]
    assert influence.ravel() == pytest.approx(slopes, abs=1e-7)


@pytest.mark.parametrize("metric", ["macro_f1", "weighted_f1"])
def test_without_shared_words_an_interval_is_that_of_a_plain_bootstrap(metric):
    random = np.random.default_rng(0)
    targets = random.choice(4, 400, p=[0.5, 0.3, 0.1, 0.1])
    said = np.where(random.random(400) < 0.7, targets, random.integers(4, size=400))
    _, *ends = interval(targets, APART[:400], said[None], metric, 4)
    draws = random.integers(400, size=(400, 400))
    plain = [f1_score(targets[rows], said[rows], average=AVERAGES[metric]) for rows in draws]
    assert ends == pytest.approx(np.quantile(plain, [0.025, 0.975]), abs=0.012)


def test_a_pair_counts_once_however_often_and_whichever_way_round_it_stands():
    twice = np.tile(TARGETS, 2), np.vstack([APART, APART[:, ::-1]]), np.tile(model(0.2), 2)
    assert interval(*twice, "f1", 2) == pytest.approx(interval(TARGETS, APART, model(0.2), "f1", 2))


def test_pairing_finds_a_lead_that_two_intervals_would_hide():
    ours, rival = model(0.18), model(0.2)
    effect = lead(ours, rival)
    expected = f1_score(TARGETS, ours[0]) - f1_score(TARGETS, rival[0])
    assert effect.difference == pytest.approx(expected)
    assert 0 < effect.low < effect.difference < effect.high and effect.p_value < 0.01
    assert interval(TARGETS, APART, ours, "f1", 2)[1] < interval(TARGETS, APART, rival, "f1", 2)[2]


def test_a_lead_on_the_pairs_of_one_word_is_not_significant():
    rival = model(0.2)
    ours = np.where(np.arange(1000) < 150, TARGETS, rival)
    hub = APART.copy()
    hub[:150, 0] = -1
    assert lead(ours, rival).p_value < 1e-3 and lead(ours, rival, words=hub).p_value > 0.05


def test_where_the_seeds_are_all_the_noise_it_is_welchs_test():
    sides = model(0.0, 0.1, 0.3), model(0.2, 0.3, 0.45, seed=1)
    scores = [[f1_score(TARGETS, said) for said in side] for side in sides]
    welch = ttest_ind(*scores, equal_var=False).pvalue
    assert lead(*sides).p_value == pytest.approx(welch, abs=0.01)


def test_a_p_value_has_no_floor_and_equal_decisions_are_a_tie():
    assert lead(model(0.05), model(0.3, seed=1)).p_value < 1e-20
    assert lead(model(0.2), model(0.2)) == (0, 0, 0, 1)


@pytest.mark.parametrize(
    ("metric", "labels", "hubs"),
    [("f1", 2, 0), ("weighted_f1", 2, 100), ("macro_f1", 5, 0), ("weighted_f1", 7, 100)],
)
def test_equal_models_are_seldom_told_apart_and_a_gap_is_usually_found(metric, labels, hubs):
    rates = simulate([sample(labels, hubs, seed) for seed in range(3)], labels, metric, 3, 300)
    assert rates.false_alarms <= 0.07 and rates.found >= 0.8 and rates.covered >= 0.92


@pytest.mark.parametrize("ignored", ["seeds", "words"])
def test_the_simulated_noise_fools_a_test_that_ignores_either_kind(ignored):
    random, alarms = np.random.default_rng(0), []
    targets, words = tested = sample(2, 10 if ignored == "words" else 0, pairs=6000)
    for _ in range(100):
        sides = simulate_models(random, tested, 2, 3, [1.0, 1.0])
        blind = (
            lead(*(side[:1] for side in sides), targets, words)
            if ignored == "seeds"
            else lead(*sides, targets, np.arange(12000).reshape(-1, 2))
        )
        alarms.append([blind.p_value < 0.05, lead(*sides, targets, words).p_value < 0.05])
    blind_rate, our_rate = np.mean(alarms, axis=0)
    assert blind_rate > 0.15 and our_rate <= 0.07


def test_holm_and_the_verdict_rule():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    verdicts = [verdict(*each, "better", "worse") for each in ((1, 0.04), (-1, 0.04), (1, 0.05))]
    assert verdicts == ["better", "worse", "too close to tell"]


@pytest.mark.parametrize(
    ("right", "pairs"), [(19, 20), (59, 60), (20, 20), (10, 20), (1, 20), (950, 1000)]
)
def test_the_interval_of_an_accuracy_is_near_the_exact_one(right, pairs):
    said = TARGETS[:pairs] ^ (np.arange(pairs) >= right)
    _, *ends = interval(TARGETS[:pairs], APART[:pairs], said[None], "accuracy", 2)
    assert ends == pytest.approx(binomtest(right, pairs).proportion_ci(), abs=0.04)


@pytest.mark.parametrize("differing", range(1, 11))
def test_a_few_differing_pairs_are_judged_as_by_the_exact_sign_test(differing):
    sides = [(1, TARGETS[None]), (-1, (TARGETS ^ (np.arange(1000) < differing))[None])]
    p_value = paired_test([Contest(TARGETS, APART, sides)], "accuracy", 2).p_value
    assert (p_value < 0.05) == (binomtest(differing, differing).pvalue < 0.05)


@pytest.mark.parametrize("metric", ["f1", "macro_f1", "weighted_f1", "average_precision"])
@pytest.mark.parametrize("rare", [1, 2, 3])
def test_finding_a_rare_labels_few_pairs_proves_nothing(metric, rare):
    targets, words = rare_label_sample(60, rare)
    sides = [(1, targets[None]), (-1, 0 * targets[None])]
    effect = paired_test([Contest(targets, words, sides)], metric, 2)
    assert effect.difference > 0 > effect.low and effect.p_value > 0.05


@pytest.mark.parametrize("metric", ["f1", "macro_f1"])
@pytest.mark.parametrize("rare", [1, 2, 5, 10])
def test_equal_systems_are_seldom_told_apart_on_a_rare_label(metric, rare):
    targets, words = rare_label_sample(100, rare)
    random, alarms = np.random.default_rng(0), 0
    for _ in range(200):
        # Each finds half of the rare label's pairs, and gets hardly any other pair wrong.
        first, second = targets ^ (random.random((2, 1, 100)) < np.where(targets, 0.5, 0.005))
        contest = Contest(targets, words, [(1, first), (-1, second)])
        alarms += paired_test([contest], metric, 2).p_value < 0.05
    assert alarms <= 10
    rates = simulate([Sample(targets, words)], 2, metric, 1, 200)
    assert rates.false_alarms <= 0.05 and rates.covered >= 0.93


def repeated(ours, rival, repeats):
    """Each repeat tests the same pairs, and has a row of decisions for each side."""
    sides = [(1, np.reshape(ours, (1, -1))), (-1, np.reshape(rival, (1, -1)))]
    numbers = np.repeat(np.arange(repeats), len(TARGETS))
    contest = Contest(np.tile(TARGETS, repeats), np.tile(APART, (repeats, 1)), sides, numbers)
    return paired_test([contest], "f1", 2)


def test_repeats_of_the_same_pairs_and_decisions_add_no_evidence():
    ours, rival = model(0.18), model(0.2, seed=1)
    assert repeated([ours] * 30, [rival] * 30, 30) == pytest.approx(lead(ours, rival))


def test_where_the_repeats_are_all_the_noise_it_is_the_paired_t_test():
    rates = np.random.default_rng(0).uniform(0, 0.4, (2, 8))
    ours, rival = model(*rates[0]), model(*rates[1] + 0.1, seed=1)
    leads = [f1_score(TARGETS, a) - f1_score(TARGETS, b) for a, b in zip(ours, rival, strict=True)]
    effect, plain = repeated(ours, rival, 8), ttest_1samp(leads, 0).confidence_interval()
    assert effect.difference == pytest.approx(np.mean(leads))
    assert (effect.low, effect.high) == pytest.approx(plain, abs=0.005)
