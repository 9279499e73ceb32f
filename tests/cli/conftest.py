import io
import sys
from typing import NamedTuple

import pytest

import lexrel
from lexrel.cli import main
from lexrel.vectors.writer import write_word2vec
from tests import toy


class Outcome(NamedTuple):
    out: str
    notes: str
    error: str

    @property
    def rows(self):
        assert not self.error
        return [line.split("\t") for line in self.out.splitlines()]


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Runs `lexrel` in an empty folder. Any exception but a clean exit fails the test."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["lexrel", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as ended:
            main()
        return Outcome(*capsys.readouterr(), str(ended.value.code or ""))

    return command


@pytest.fixture(scope="session")
def own(tmp_path_factory):
    """A user's folder, with pairs.csv, toy.vec and a model trained on them."""
    folder = tmp_path_factory.mktemp("own")
    toy.antonym_pairs().write_csv(folder / "pairs.csv")
    write_word2vec(toy.vectors(), folder / "toy.vec")
    trained = lexrel.train(folder / "pairs.csv", arch="fusion-lite", vectors=folder / "toy.vec")
    trained.model.save(folder / "model")
    return folder
