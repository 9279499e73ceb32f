import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score, precision_score, recall_score

from lexrel.evaluation.gold import Answers, Gold
from lexrel.evaluation.metrics import best_threshold, calibration_error, summary
from lexrel.evaluation.switched import switched_pairs
from lexrel.evaluation.triangles import triangle_shares
from lexrel.pairs.table import make_pairs

scored = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 1)), min_size=1, max_size=12)


@given(scored)
def test_metrics_equal_scikit_learns(rows):
    scores, targets = np.array(rows).T
    said = (scores > 2).astype(int)
    ours = summary(targets, said, np.stack([1 - scores / 4, scores / 4], axis=1))
    for name, metric in (
        ("precision", precision_score),
        ("recall", recall_score),
        ("f1", f1_score),
    ):
        assert ours[name] == pytest.approx(metric(targets, said, zero_division=0))
    assert ours["weighted_f1"] == pytest.approx(f1_score(targets, said, average="weighted"))


@given(scored, st.sampled_from(["f1", "weighted_f1"]))
def test_no_threshold_beats_the_best(rows, objective):
    scores, targets = np.array(rows).T
    average = "binary" if objective == "f1" else "weighted"
    threshold, value = best_threshold(scores, targets, objective)
    reached, *others = (
        f1_score(targets, scores > cut, average=average, zero_division=0)
        for cut in (threshold, *range(-1, 5))
    )
    assert value == pytest.approx(reached) == pytest.approx(max(others))


def test_calibration_error():
    probabilities = np.array([[0.95, 0.05]] * 2 + [[0.35, 0.65]] * 2)
    assert calibration_error(np.array([0, 0, 0, 1]), probabilities) == pytest.approx(0.1)


def test_a_label_that_is_never_true_counts_as_wrong_but_not_in_the_macro_mean():
    scores = Gold(make_pairs(zip("uvw", "xyz", "aab", strict=True)), "labels").score(Answers("acb"))
    assert (scores.accuracy, scores.macro_f1) == pytest.approx((2 / 3, (2 / 3 + 1) / 2))


def test_triangles():
    antonyms = make_pairs([("up", "down", ""), ("low", "up", ""), ("up", "under", "")])
    accepted = [{"up", "down"}, {"up", "low"}, {"up", "under"}, {"low", "under"}]
    shares = triangle_shares(antonyms, lambda p: np.array([set(r) in accepted for r in p.rows()]))
    assert shares == {"triangles": 3, "sides": 1, "hold": 2 / 3}


def test_switched_pairs_are_not_known_to_be_true():
    true = make_pairs([("oak", "tree", ""), ("elm", "tree", ""), ("cod", "fish", "")])
    expected = [("cod", "tree"), ("elm", "fish"), ("oak", "fish")]
    assert sorted(switched_pairs(true, true).rows()) == expected
