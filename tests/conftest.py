import os
import subprocess
import sys

import pytest
import torch
from hypothesis import settings

from tests import tiny_transformers

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
# The test networks are too small to gain from threads.
torch.set_num_threads(1)

CORPUS = "the hot tea is warm\nthe cold ice is cool\nice_cream is cold and sweet\n" * 50
TRAIN = """
import fasttext
for name, maxn in ("model.bin", 6), ("whole-words.bin", 0):
    fasttext.train_unsupervised(
        "corpus.txt", dim=8, bucket=40, maxn=maxn, minCount=1, t=1, thread=1, verbose=0
    ).save_model(name)
"""


@pytest.fixture(scope="session", autouse=True)
def new_cache(tmp_path_factory):
    """In the user's own cache, a run would find the vectors that the last one encoded."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("LEXREL_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def on_the_cpu():
    """The tests compare exact values and fork, so they use a GPU only where they ask for one."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("LEXREL_DEVICE", "cpu")
        yield


@pytest.fixture(autouse=True)
def jobs_in_this_process(monkeypatch):
    monkeypatch.setenv("LEXREL_JOBS", "1")
    monkeypatch.delenv("LEXREL_SCHEDULER", raising=False)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return tiny_transformers.save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def tiny_cross_encoder(tmp_path_factory):
    return tiny_transformers.save_cross_encoder(tmp_path_factory.mktemp("cross-encoder"))


@pytest.fixture(scope="session")
def fasttext_bin(tmp_path_factory):
    """A real, tiny model. Beside it lies whole-words.bin, which has no subwords."""
    folder = tmp_path_factory.mktemp("fasttext")
    (folder / "corpus.txt").write_text(CORPUS)
    # On one thread fastText initialises only a tenth of its matrix; this has malloc zero the rest.
    environment = os.environ | {"MALLOC_PERTURB_": "255"}
    subprocess.run([sys.executable, "-c", TRAIN], cwd=folder, env=environment, check=True)
    return folder / "model.bin"
