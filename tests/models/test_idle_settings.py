"""A model calls a setting idle exactly where changing it leaves the answers as they were."""

import numpy as np
import pytest

from lexrel.models.core.registry import architectures, create
from tests import toy

TRAIN, VALIDATION, TEST = toy.split()
SMALL = {"hidden": [8], "max_epochs": 2}
LINEAR = {"layers": [8], "trees": 5, "activate_output": False}
HALVED = {"halve_every": 1, "halve_unit": "batches"}


def fitted(name, settings):
    known = architectures()[name].model.settings_type.model_fields
    model = create(name, toy.ANTONYMY, {k: v for k, v in SMALL.items() if k in known} | settings)
    model.fit(TRAIN, VALIDATION, toy.features(), 0)
    return model


@pytest.mark.parametrize(
    ("name", "others", "key", "value", "idle"),
    [
        ("siamese", {}, "pulls", "synonyms", False),
        ("half-twin", {}, "pulls", "synonyms", False),
        ("repelling-pair", {}, "pulls", "synonyms", True),
        ("siamese", {}, "score", "repelled", True),
        ("repelling-pair", {}, "score", "repelled", False),
        ("repelling-pair", {}, "directions", "after-hinge", True),
        ("repelling-triplet-sym", {"score": "repelled"}, "positive_margin", 3.9, False),
        ("siamese", {"hidden": []}, "activation", "tanh", True),
        ("siamese", {}, "activation", "tanh", False),
        ("siamese", {}, "min_learning_rate", 0.0009, True),
        ("siamese", {}, "halve_unit", "batches", True),
        ("siamese", HALVED, "min_learning_rate", 0.0009, False),
        ("repelling-pair", {}, "triplet_margin", "negative", True),
        ("repelling-triplet", {"score": "repelled"}, "triplet_margin", "negative", False),
        ("repelling-triplet", {"triplet_margin": "negative"}, "positive_margin", 1.0, True),
        ("distiller", LINEAR, "activation", "relu", True),
        ("distiller", LINEAR | {"activate_output": True}, "activation", "relu", False),
        ("cenn", {}, "learning_rate", 0.005, False),
        ("cenn", {"learning_rate": 0.05}, "halve_every", 1, True),
        ("cenn", {}, "halve_every", 1, False),
        ("cenn", {}, "dominant_only", True, True),
        ("snn", {"contexts": ["words", "encoder"]}, "dominant_only", True, True),
        ("lr-diff", {}, "gammas", [3.0], True),
        ("lr-diff", {}, "kernels", ["rbf"], True),
        ("svm-diff", {}, "penalties", ["l1"], True),
        ("svm-diff", {"kernels": ["linear"]}, "gammas", [3.0], True),
        ("svm-diff", {"kernels": ["rbf"]}, "gammas", [3.0], False),
        ("fusion-lite", {}, "state_weight", 1.0, True),
        ("fusion-lite", {}, "state_sharpness", 2.0, True),
        ("fusion", {}, "state_sharpness", 2.0, False),
        ("fusion", {"state_weight": 0}, "state_sharpness", 2.0, True),
        ("fusion", {"product_weight": 0}, "product_sharpness", 2.0, True),
        ("fusion", {"scalar_weight": 0}, "scalar_sharpness", 2.0, True),
        ("fusion", {"scalar_weight": 0}, "shape", False, True),
        ("fusion", {}, "single_weight", 1.0, True),
        ("fusion", {}, "graph", False, False),
    ],
)
def test_an_idle_setting_changes_no_answer_and_another_does(name, others, key, value, idle):
    models = fitted(name, others), fitted(name, others | {key: value})
    before, after = (model.probabilities(TEST, toy.features()) for model in models)
    assert (key in models[1].idle_settings(), np.array_equal(before, after)) == (idle, idle)
