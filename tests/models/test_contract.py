"""What every architecture must do."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from lexrel.errors import LexrelError
from lexrel.models.core.features import Sources
from lexrel.models.core.neural import NeuralModel
from lexrel.models.core.registry import architectures, create
from lexrel.models.core.storage import load_model, save_model
from lexrel.models.core.task import Task
from lexrel.pairs.table import reverse
from tests import toy

NAMES = sorted(architectures())
NEURAL = [name for name in NAMES if issubclass(architectures()[name].model, NeuralModel)]
# Whether two poles differ is beyond a model that is linear in the two words.
CANNOT_LEARN = {"majority", "lookup", "snn", "scenn", "cenn"} | {n for n in NAMES if "lr-" in n}
CANNOT_LEARN |= {"finetuned"}  # A tiny one, that is; test_finetuned.py gives it an easier rule.
SYMMETRIC = {"siamese", "moe-asd", "distiller", "cosine", "nli-zero-shot", "fusion", "fusion-lite"}
SYMMETRIC |= {"finetuned", "best"}
SMALL = {"hidden": [32], "experts": 8, "learning_rate": 0.02, "max_epochs": 12, "pulls": "synonyms"}
TRAIN, VALIDATION, TEST = toy.split()


@pytest.fixture(autouse=True)
def tiny_model_to_tune(tiny_cross_encoder, monkeypatch):
    monkeypatch.setitem(SMALL, "model", str(tiny_cross_encoder))


def untrained(name, **changes):
    known = architectures()[name].model.settings_type.model_fields
    changes |= {"max_epochs": 1} if "model" in known else {}
    return create(name, toy.ANTONYMY, {k: v for k, v in (SMALL | changes).items() if k in known})


def fitted(name, seed=0, **changes):
    model = untrained(name, **changes)
    model.fit(TRAIN, VALIDATION, toy.features(), seed)
    return model


def answers(model, pairs=TEST):
    return model.probabilities(pairs.drop("label"), toy.features())


@pytest.mark.parametrize("name", NAMES)
def test_fits_scores_saves_and_repeats(name, tmp_path):
    model = fitted(name)
    probabilities = answers(model)
    assert probabilities.shape == (len(TEST), 2) and probabilities.min() >= 0
    assert_allclose(probabilities.sum(axis=1), 1)
    assert_allclose(answers(model, TEST[3:4]), probabilities[3:4], atol=1e-4)
    assert_array_equal(answers(fitted(name)), probabilities)
    if name not in CANNOT_LEARN:
        assert toy.accuracy(model, TEST) > 0.9
    if name in SYMMETRIC or "-sym" in name:
        assert_allclose(answers(model, reverse(TEST)), probabilities, atol=1e-4)
    if not model.seeded:
        assert_array_equal(answers(fitted(name, seed=1)), probabilities)

    save_model(model, Sources(spaces={}), TRAIN, tmp_path / "model")
    assert_array_equal(answers(load_model(tmp_path / "model")), probabilities)


@pytest.mark.parametrize("name", ["parasiamese", "repelling-pair", "repelling-triplet-twin"])
def test_plain_variants_depend_on_order_and_seed(name):
    model = fitted(name)
    assert not np.allclose(answers(model, reverse(TEST)), answers(model), atol=1e-6)
    assert not np.allclose(answers(fitted(name, seed=1)), answers(model), atol=1e-6)


@pytest.mark.parametrize("name", NEURAL)
def test_stacked_seeds_equal_separate_training(name):
    # Adam would blow up the rounding noise in a gradient that is exactly zero.
    settings = {"optimizer": "sgd", "patience": 2}
    stacked = untrained(name, **settings).fit_seeds(TRAIN, VALIDATION, toy.features(), [4, 5, 6])
    for seed, member in zip([4, 5, 6], stacked, strict=True):
        alone = fitted(name, seed, **settings)
        assert member.state.keys() == alone.state.keys()
        for key in (key for key in alone.state if key.startswith(("network.", "history"))):
            assert_allclose(member.state[key], alone.state[key], atol=1e-4)


def test_stacked_seeds_equal_separate_training_with_adam():
    name = "repelling-pair-sym-twin"
    stacked = untrained(name).fit_seeds(TRAIN, VALIDATION, toy.features(), [0, 1])
    for seed, member in enumerate(stacked):
        assert_allclose(answers(member), answers(fitted(name, seed)), atol=1e-3)


@pytest.mark.parametrize("name", ["repelling-pair-sym-twin", "moe-asd"])
def test_learns_in_bfloat16(name):
    model = fitted(name, precision="bfloat16")
    assert toy.accuracy(model, TEST) > 0.9
    assert not np.array_equal(answers(model), answers(fitted(name)))


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("siamse", {}, "did you mean 'siamese'"),
        ("siamese", {"hiden": [3]}, "unknown setting 'hiden'; did you mean 'hidden'"),
        ("siamese", {"learning_rate": -1}, "learning_rate"),
        ("siamese", {"positive_margin": 9}, "negative_margin must be above"),
        ("siamese", {"symmetric": True}, "must be False for siamese"),
    ],
)
def test_bad_settings_are_named(name, settings, message):
    with pytest.raises(LexrelError, match=message):
        create(name, toy.ANTONYMY, settings)


@pytest.mark.parametrize("name", ["lr-concat", "lr-diff", "svm-concat", "svm-diff"])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_classic_models_take_more_labels(name, kernel, tmp_path):
    train, validation, test = toy.split(toy.directed_pairs())
    model = create(name, Task(labels=("hypernym", "hyponym", "other")), {"kernels": [kernel]})
    model.fit(train, validation, toy.features(), 0)
    assert toy.accuracy(model, test) > 0.9
    assert_allclose(answers(model, test).sum(axis=1), 1)
    save_model(model, Sources(spaces={}), train, tmp_path / "model")
    assert_array_equal(answers(load_model(tmp_path / "model"), test), answers(model, test))


@pytest.mark.parametrize("name", [n for n in NAMES if architectures()[n].model.takes_ratings])
def test_ratings_come_back_on_their_scale_and_in_the_models_order(name, tmp_path):
    train, validation, test = toy.split(toy.directed_pairs())
    rated = [toy.rated_pairs().join(p, ["left", "right"], "semi") for p in (train, validation)]
    model = create(name, Task(objective="spearman"))
    model.fit(*rated, toy.features(), 0)
    save_model(model, Sources(spaces={}), train, tmp_path / "model")
    probabilities = answers(loaded := load_model(tmp_path / "model"), test)
    scores = loaded.decide(probabilities)
    assert_array_equal(scores.argsort(kind="stable"), probabilities[:, 1].argsort(kind="stable"))
    assert 0 < scores.min() < 3 < scores.max() < 6


def test_two_label_models_refuse_more():
    with pytest.raises(LexrelError, match="fusion and fusion-lite take any number"):
        create("cenn", Task(labels=("a", "b", "c")))
