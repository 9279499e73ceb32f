import os
import subprocess
import sys

import pytest

CORPUS = "the hot tea is warm\nthe cold ice is cool\nice_cream is cold and sweet\n" * 50
TRAIN = """
import fasttext
for name, maxn in ("model.bin", 6), ("whole-words.bin", 0):
    fasttext.train_unsupervised(
        "corpus.txt", dim=8, bucket=40, maxn=maxn, minCount=1, t=1, thread=1, verbose=0
    ).save_model(name)
"""


@pytest.fixture(autouse=True)
def isolated_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXREL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv("LEXREL_MIRROR", raising=False)
    monkeypatch.delenv("LEXREL_CATALOG", raising=False)


@pytest.fixture(scope="session")
def fasttext_bin(tmp_path_factory):
    """A real, tiny model. Beside it lies whole-words.bin, which has no subwords."""
    folder = tmp_path_factory.mktemp("fasttext")
    (folder / "corpus.txt").write_text(CORPUS)
    # On one thread fastText initialises only a tenth of its matrix; this has malloc zero the rest.
    environment = os.environ | {"MALLOC_PERTURB_": "255"}
    subprocess.run([sys.executable, "-c", TRAIN], cwd=folder, env=environment, check=True)
    return folder / "model.bin"
