"""One loaded model in many threads and processes, and while its folder changes."""

import json
import multiprocessing
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import lexrel
from lexrel.encoders.settings import CrossEncoderSettings
from lexrel.models.core.registry import architectures
from lexrel.vectors.table import Vectors
from lexrel.vectors.writer import write_word2vec
from tests import tiny_transformers, toy

ROWS = toy.antonym_pairs().rows()
ASKED = [("t0p0", "t0n0"), ("a", "b"), ("t1p0 " * 6, "t1p1"), ("never seen", "t2n0")]
FIRST_USE = """
import json, sys, threading
from concurrent.futures import ThreadPoolExecutor
import lexrel, torch

def ask(pair):
    start.wait()
    return lexrel.load(sys.argv[1]).predict(*pair).probability

pairs = json.loads(sys.argv[2])
start = threading.Barrier(len(pairs))
torch.set_num_threads(2)
with ThreadPoolExecutor(len(pairs)) as pool:
    print(json.dumps(list(pool.map(ask, pairs))))

# Enough work to start OpenMP's threads, which a forked child lacks.
torch.ones(600, 600) @ torch.ones(600, 600) + 1
import multiprocessing
def in_child(pair):
    torch.ones(600, 600) @ torch.ones(600, 600) + 1
    return lexrel.load(sys.argv[1]).predict(*pair).probability
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(json.dumps(pool.map_async(in_child, pairs).get(60)))
"""


def answers(relator):
    return [relator.predict(*pair).probability for pair in ASKED]


@pytest.fixture(scope="module")
def saved(tiny_encoder, tiny_cross_encoder, tmp_path_factory):
    reader = CrossEncoderSettings(model=str(tiny_cross_encoder), layer=1)
    folder = tmp_path_factory.mktemp("shared") / "model"
    lexrel.train(ROWS, vectors=f"hf:{tiny_encoder}", cross_encoder=reader).model.save(folder)
    return folder


@pytest.fixture
def vector_files(tmp_path):
    """Two files of one name, whose vectors differ."""
    files = tmp_path / "one" / "toy.vec", tmp_path / "two" / "toy.vec"
    write_word2vec(toy.vectors(), files[0])
    write_word2vec(Vectors(toy.WORDS, toy.vectors().matrix[::-1]), files[1])
    return files


def test_threads_get_the_answers_of_one(saved):
    relator = lexrel.load(saved)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(answers, [relator] * 16)) == [answers(relator)] * 16


def test_the_first_use_may_be_in_threads_and_a_fork_may_follow(saved):
    command = [sys.executable, "-c", FIRST_USE, saved, json.dumps(ASKED)]
    lines = subprocess.check_output(command, timeout=200).splitlines()
    assert (
        list(map(json.loads, lines)) == [pytest.approx(answers(lexrel.load(saved)), abs=1e-3)] * 2
    )


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("arch", sorted(architectures()))
def test_every_architecture_answers_in_a_forked_pool(arch, vector_files, tiny_cross_encoder):
    fields = architectures()[arch].model.settings_type.model_fields
    small = {"max_epochs": 1, "model": str(tiny_cross_encoder)}
    short = {name: value for name, value in small.items() if name in fields}
    reader = CrossEncoderSettings(model=str(tiny_cross_encoder), layer=1)
    vectors = None if arch == "finetuned" else vector_files[0]
    trained = lexrel.train(ROWS, arch=arch, vectors=vectors, cross_encoder=reader, settings=short)
    expected = answers(trained.model)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(answers, [trained.model]).get(30) == pytest.approx(
            expected, abs=1e-4
        )


@pytest.mark.parametrize("kind", ["file", "encoder"])
def test_a_loaded_model_outlasts_a_new_one_in_its_folder(kind, vector_files, tmp_path):
    sources = vector_files
    if kind == "encoder":
        folders = (tiny_transformers.save_encoder(tmp_path / f"{n}" / "e", n) for n in (0, 1))
        sources = [f"hf:{folder}" for folder in folders]
    old, new = (lexrel.train(ROWS, arch="fusion-lite", vectors=each).model for each in sources)
    old.save(tmp_path / "model")
    loaded = lexrel.load(tmp_path / "model")
    new.save(tmp_path / "model", overwrite=True)
    assert answers(loaded) == pytest.approx(answers(old), abs=1e-4) != answers(new)
    assert answers(lexrel.load(tmp_path / "model")) == pytest.approx(answers(new), abs=1e-4)
    for use in (answers, lambda relator: relator.save(tmp_path / "copy")):
        with pytest.raises(lexrel.LexrelError, match="does not match its checksum"):
            use(pickle.loads(pickle.dumps(loaded)))


def test_vectors_that_were_written_over_are_noticed(vector_files, tmp_path):
    relator = lexrel.train(ROWS, arch="fusion-lite", vectors=vector_files[0]).model
    relator.save(tmp_path / "model")
    loaded = lexrel.load(tmp_path / "model")
    for file in (vector_files[0], tmp_path / "model/vectors/space-0/toy.vec"):
        shutil.copyfile(vector_files[1], file)
    with pytest.raises(lexrel.LexrelError, match="written over"):
        answers(loaded)
    for use in (lambda: answers(relator), lambda: lexrel.load(tmp_path / "model")):
        with pytest.raises(lexrel.LexrelError, match="does not match its checksum"):
            use()


def test_a_model_keeps_the_pooling_that_it_was_trained_with(saved, tmp_path):
    folder = shutil.copytree(saved, tmp_path / "model")
    [encoder] = folder.glob("vectors/space-0/*")
    (encoder / "modules.json").write_text('[{}, {"type": "Pooling", "path": "."}]')
    config = json.loads((encoder / "config.json").read_text())
    (encoder / "config.json").write_text(json.dumps(config | {"pooling_mode": "cls"}))
    sources = json.loads((folder / "sources.json").read_text())
    del sources["checksums"]
    (folder / "sources.json").write_text(json.dumps(sources | {"own_pooling": True}))
    assert answers(lexrel.load(folder)) != answers(lexrel.load(saved))
    del sources["own_pooling"]  # as in format 1
    (folder / "sources.json").write_text(json.dumps(sources))
    assert answers(lexrel.load(folder)) == answers(lexrel.load(saved))


def test_a_model_trained_on_cuda_opens_on_a_cpu(vector_files, tmp_path):
    settings = {"max_epochs": 1, "experts": 2}
    relator = lexrel.train(
        ROWS, arch="moe-asd", vectors=vector_files[0], settings=settings, device="cpu"
    ).model
    relator.save(tmp_path / "model")
    description = tmp_path / "model/model.json"
    assert '"cpu"' in description.read_text()
    description.write_text(description.read_text().replace('"cpu"', '"cuda"'))
    for device in (None, "cpu"):
        loaded = lexrel.load(tmp_path / "model", device=device)
        assert answers(loaded) == pytest.approx(answers(relator), abs=1e-4)
