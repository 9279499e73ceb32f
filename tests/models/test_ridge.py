import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import rbf_kernel

from lexrel.models.fusion_parts.calibration import apply_head, expected_best_threshold, fit_head
from lexrel.models.fusion_parts.ridge import Ridge

POINTS = np.random.default_rng(0).normal(size=(40, 5)).astype(np.float32)
KERNEL, TARGETS = rbf_kernel(POINTS, gamma=0.3), np.sign(POINTS[:, :2])


def test_with_every_example_a_landmark_it_is_kernel_ridge_regression():
    ridge = Ridge(KERNEL.copy(), np.arange(40), TARGETS, 0.1)
    exact = np.linalg.solve(KERNEL + 0.1 * np.eye(40), TARGETS)
    assert_allclose(KERNEL @ ridge.coefficients, KERNEL @ exact, atol=0.01)


@pytest.mark.parametrize("left_out", [[30], [25, 31, 39]])
def test_held_out_predictions_equal_a_fit_without_those_rows(left_out):
    kernel, landmarks = KERNEL[:, :20], np.arange(20)
    held_out = Ridge(kernel.copy(), landmarks, TARGETS, 0.1).held_out([np.array(left_out)])
    refit = Ridge(np.delete(kernel, left_out, 0), landmarks, np.delete(TARGETS, left_out, 0), 0.1)
    assert_allclose(held_out[0], kernel[left_out[0]] @ refit.coefficients, atol=1e-4)


def test_the_head_recovers_observed_shares():
    inputs = np.repeat([[-1.0], [1.0]], 100, axis=0)
    targets = np.repeat([0, 1, 0, 1], [90, 10, 30, 70])
    probabilities = apply_head(fit_head(inputs, np.eye(2)[targets]), np.array([[-1.0], [1.0]]))
    assert_allclose(probabilities[:, 1], [0.1, 0.7], atol=0.01)


def test_the_best_threshold_for_f1_is_half_the_f1_reached():
    # For uniform probabilities F1(t) = 2(1 - t²) / (3 - 2t), which peaks at t = (3 - √5) / 2.
    assert expected_best_threshold(np.linspace(0, 1, 2001), "f1") == pytest.approx(0.382, abs=0.01)
