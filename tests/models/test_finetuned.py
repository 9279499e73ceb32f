import pickle
import shutil
from itertools import product

import numpy as np
import pytest
import torch
import transformers
from numpy.testing import assert_allclose, assert_array_equal

from lexrel.errors import LexrelError
from lexrel.models.core.features import Features, Sources
from lexrel.models.core.registry import create
from lexrel.models.core.storage import load_model, save_model
from lexrel.models.core.task import Task
from lexrel.models.finetuned_parts import backbone
from lexrel.models.finetuned_parts.checkpoint import Checkpoint
from lexrel.models.finetuned_parts.epochs import Epochs
from lexrel.pairs.splits import random_split
from lexrel.pairs.table import make_pairs, reverse
from tests import tiny_transformers

NOTHING = Features({})
LABELS = ("kind", "whole", "other")
DIRECTED = Task(labels=LABELS, inverses={"kind": "whole", "whole": "kind", "other": "other"})
# The first letters of a pair's words give its label.
RULE = {"ab": "kind", "ba": "whole", "cc": "other"}
PAIRS = make_pairs(
    (f"{a}{m}", f"{b}{n}", label)
    for ((a, b), label), m, n in product(RULE.items(), range(7), range(7))
)
TRAIN, VALIDATION, TEST = random_split(PAIRS, 0, 0.15, 0.25)


class Killed(Exception):
    pass


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXREL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def untrained(tiny_cross_encoder):
    def make(task=DIRECTED, **changes):
        small = {"model": str(tiny_cross_encoder), "rank": 2, "learning_rate": 0.02}
        return create("finetuned", task, small | {"max_epochs": 2} | changes)

    return make


def fitted(model, train=TRAIN, validation=VALIDATION, seed=0):
    model.fit(train, validation, NOTHING, seed)
    return model


def accuracy(model, pairs=TEST):
    return (model.decide(model.probabilities(pairs, NOTHING)) == model.task.targets(pairs)).mean()


def test_learns_and_answers_a_reversed_pair_with_the_mirror_image(untrained):
    model = fitted(untrained())
    forward, backward = (model.probabilities(each, NOTHING) for each in (TEST, reverse(TEST)))
    assert accuracy(model) > 0.9
    assert_allclose(backward[:, [1, 0, 2]], forward, atol=1e-5)
    assert_array_equal(np.array([1, 0, 2])[model.decide(backward)], model.decide(forward))


def test_a_model_of_berts_own_kind_learns_too(untrained, tiny_encoder):
    assert accuracy(fitted(untrained(model=str(tiny_encoder)))) > 0.9


def test_takes_fifty_labels(untrained):
    labels = [f"{a}{b}" for a, b in product("abcde", "0123456789")]
    pairs = make_pairs((label, word, label) for label in labels for word in "vwxyz")
    model = fitted(untrained(Task(labels=labels), max_epochs=3), pairs, pairs[::5])
    assert model.probabilities(pairs, NOTHING).shape == (250, 50) and accuracy(model, pairs) > 0.2


def test_each_pair_with_an_inverse_is_shown_both_ways_round_and_no_other():
    task = Task(labels=LABELS, inverses={"kind": "whole", "whole": "kind"})
    given = make_pairs([("a", "b", "kind"), ("c", "d", "whole"), ("e", "f", "other")])
    shown = {row for n in (0, 1) for row in zip(*Epochs(given, task, 0)[n], strict=True)}
    turned = {(("b", "a"), 1), (("d", "c"), 0)}
    assert shown == {(("a", "b"), 0), (("c", "d"), 1), (("e", "f"), 2)} | turned


def test_a_dominant_labels_pairs_take_turns_and_the_logits_are_corrected_for_it():
    given = make_pairs((f"w{n}", "x", "yes" if n < 5 else "no") for n in range(20))
    epochs = Epochs(given, Task(labels=("no", "yes")), 0)
    assert [sorted(epochs[n][1]) for n in range(3)] == [[0] * 5 + [1] * 5] * 3
    assert len({pair for n in range(3) for pair in epochs[n][0]}) == 20
    assert_allclose(np.exp(epochs.correction), [1 / 3, 1])


def test_a_killed_run_resumes_and_ends_as_an_unbroken_one(untrained, cache, capsys, monkeypatch):
    unbroken = fitted(untrained(max_epochs=3))
    shutil.rmtree(cache)
    killed, resumed, save = untrained(max_epochs=3), untrained(max_epochs=3), Checkpoint.save

    def save_and_die(checkpoint, file):
        save(checkpoint, file)
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Checkpoint, "save", save_and_die)
        fitted(killed)
    capsys.readouterr()
    fitted(resumed)
    notices = capsys.readouterr().err
    assert notices.count(": validation") == 2 and resumed.resumed_cpu_seconds > 0
    assert "resuming after epoch 1" in notices
    for name, array in unbroken.state.items():
        assert_allclose(resumed.state[name], array, atol=1e-3, err_msg=name)


def test_only_the_very_same_run_is_taken_from_the_cache(untrained, cache):
    for _ in range(2):
        fitted(untrained(max_epochs=1))
    fitted(untrained(max_epochs=1), seed=1)
    fitted(untrained(max_epochs=1), TRAIN[1:])
    fitted(untrained(max_epochs=1, rank=1))
    files = list((cache / "finetuning").iterdir())
    assert len(files) == 4
    for file in files:
        file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(LexrelError, match="is damaged; remove it"):
        fitted(untrained(max_epochs=1))


def test_stops_once_validation_no_longer_gains(untrained):
    contrary = reverse(VALIDATION.filter(VALIDATION["label"] != "other"))
    model = fitted(untrained(max_epochs=30, patience=1), validation=contrary)
    assert len(model.state["history"]) < 5
    # Calibration has found that its opinion is worth nothing.
    assert model.probabilities(TEST, NOTHING).max() < 0.5


def test_saves_only_its_updates_and_leaves_the_pretrained_model_as_it_was(
    untrained, tiny_cross_encoder, tmp_path
):
    whole = backbone.Backbone(str(tiny_cross_encoder), None).transformer.network
    before = {name: weight.clone() for name, weight in whole.state_dict().items()}
    model = fitted(untrained())
    assert whole.state_dict().keys() == before.keys()
    assert all(torch.equal(whole.state_dict()[name], weight) for name, weight in before.items())
    kinds = {name.split(".")[-3] for name in model.state if ".upper." in name}
    assert kinds == {"lora_A", "lora_B"} and not [name for name in model.state if "lower" in name]
    save_model(model, Sources(spaces={}), TRAIN, tmp_path / "model")
    for copy in (load_model(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert_array_equal(copy.probabilities(TEST, NOTHING), model.probabilities(TEST, NOTHING))


def test_a_changed_or_missing_pretrained_folder_is_named(untrained, tmp_path):
    folder = tiny_transformers.save_cross_encoder(tmp_path / "base")
    model = fitted(untrained(model=str(folder), max_epochs=1))
    save_model(model, Sources(spaces={}), TRAIN, tmp_path / "model")
    tiny_transformers.save_cross_encoder(folder, seed=1)
    with pytest.raises(LexrelError, match="base has changed since"):
        accuracy(load_model(tmp_path / "model"))
    shutil.rmtree(folder)
    with pytest.raises(LexrelError, match=r"there is no folder .*base"):
        accuracy(load_model(tmp_path / "model"))


@pytest.mark.parametrize("change", [{"rank": 1}, {"frozen_layers": 1, "dropped_layers": 0}])
def test_weights_that_were_tuned_with_other_settings_are_refused(untrained, change):
    edited = untrained(**change)
    edited.state = fitted(untrained(max_epochs=1, frozen_layers=2)).state
    with pytest.raises(LexrelError, match="do not fit the model's settings"):
        accuracy(edited)


@pytest.mark.parametrize("limit", [0, backbone.CACHE_BYTES])
def test_seeds_that_share_the_frozen_states_learn_as_each_alone(
    untrained, cache, limit, monkeypatch
):
    alone = fitted(untrained(max_epochs=1), seed=1).probabilities(TEST, NOTHING)
    shutil.rmtree(cache)
    monkeypatch.setattr(backbone, "CACHE_BYTES", limit)
    first, second = untrained(max_epochs=1).fit_seeds(TRAIN, VALIDATION, NOTHING, [0, 1])
    assert_allclose(second.probabilities(TEST, NOTHING), alone, atol=1e-3)
    assert not np.allclose(first.probabilities(TEST, NOTHING), alone, atol=1e-3)


def test_faults_are_named_before_any_training(untrained, tmp_path, cache):
    config = transformers.GPT2Config(vocab_size=40, n_embd=8, n_layer=3, n_head=1)
    decoder = tiny_transformers.save(transformers.GPT2Model, config, tmp_path / "decoder")
    few = TRAIN.filter(TRAIN["label"] != "kind").vstack(TRAIN.filter(label="kind")[:4])
    for changes, parts, message in [
        ({}, (few, VALIDATION), "'kind' has 4 to train on"),
        ({}, (TRAIN, VALIDATION[:0]), "needs validation pairs"),
        ({"model": "./nowhere"}, (), "there is no folder ./nowhere"),
        ({"model": str(tmp_path)}, (), "cannot load the transformer"),
        ({"model": str(decoder)}, (), "no encoder of BERT's kind"),
        ({"frozen_layers": 2, "dropped_layers": 1}, (), "leave none of its 3 layers"),
    ]:
        with pytest.raises(LexrelError, match=message):
            fitted(untrained(**changes), *parts)
    assert not cache.exists()


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_trains_on_a_gpu_and_answers_alike_on_the_cpu(untrained):
    model = fitted(untrained(device="cuda"))
    assert model.network.centre.is_cuda and accuracy(model) > 0.9
    on_cpu = untrained(device="cpu")
    on_cpu.state = model.state
    assert_allclose(*(m.probabilities(TEST, NOTHING) for m in (model, on_cpu)), atol=1e-3)
    assert not on_cpu.network.centre.is_cuda
