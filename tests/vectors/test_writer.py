import numpy as np
import pytest
from numpy.testing import assert_array_equal

from lexrel.errors import LexrelError
from lexrel.vectors.reader import read_vectors
from lexrel.vectors.table import Vectors
from lexrel.vectors.writer import write_word2vec


def test_gensim_and_lexrel_read_back_the_exact_values(tmp_path):
    matrix = np.random.default_rng(0).normal(size=(4, 5)).astype(np.float32)
    path = tmp_path / "out.txt"
    write_word2vec(Vectors(["give up", "a\tb\nc", "100%", "give_up"], matrix), path)
    ours = read_vectors(path)
    assert ours.words == ["give_up", "a_b_c", "100%"]
    assert_array_equal(ours.matrix, matrix[:3])
    theirs = pytest.importorskip("gensim.models").KeyedVectors.load_word2vec_format(path)
    assert theirs.index_to_key == ours.words
    assert_array_equal(theirs.vectors, matrix[:3])


@pytest.mark.parametrize(("word", "value"), [("up", np.nan), ("", 1.0)])
def test_what_could_not_be_read_back_leaves_the_old_file(tmp_path, word, value):
    (tmp_path / "out.txt").write_text("old")
    with pytest.raises(LexrelError, match="cannot write"):
        write_word2vec(Vectors([word], np.full((1, 2), value, "f4")), tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text() == "old"
