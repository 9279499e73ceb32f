import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from lexrel.vectors.backoff import hashed_ngrams
from lexrel.vectors.sources import StoredVectors
from lexrel.vectors.table import Vectors, unit_length

NEGATED = ["kind", "fair", "safe", "true", "wise", "able", "clean", "even", "real"]
PLAIN = ["tidy", "love", "stop", "noble", "straw", "splitting", "vociferous", "give", "up"]
# Every word has an axis of its own, and the last axis stands for negation.
AXES = dict(zip([*NEGATED, *PLAIN, "not"], np.eye(19, 256, dtype=np.float32), strict=True))
ROWS = {word: 3 * AXES[word] for word in NEGATED + PLAIN}
ROWS |= {f"un{word}": 3 * unit_length(AXES[word] + AXES["not"]) for word in NEGATED}


def source(rows=ROWS):
    table = Vectors(list(rows), np.array(list(rows.values()), dtype=np.float32))
    return StoredVectors("toy", lambda: table)


def embed(word):
    return source().embed([word]).matrix[0]


def test_lookup_goes_from_exact_to_case_to_joined_forms():
    words = ["us", "US", "Paris", "ice_cream", "ice-cream", "well-off", "New_York"]
    toy = source({word: [number + 1] for number, word in enumerate(words)})
    found = toy.embed(["US", "Us", "paris", "ice cream", "ice-cream", "Well  off", "new york"])
    assert found.matrix[:, 0].tolist() == [2, 1, 3, 4, 5, 6, 7]
    assert found.unknown == frozenset()


def test_a_phrase_is_the_mean_of_its_parts_known_or_not():
    assert_allclose(embed("give up"), (ROWS["give"] + ROWS["up"]) / 2)
    assert_allclose(embed("Give-untidy"), (ROWS["give"] + embed("untidy")) / 2)


@pytest.mark.parametrize(
    ("word", "stem"),
    [
        ("tidiness", "tidy"),
        ("lovable", "love"),
        ("stopping", "stop"),
        ("nobly", "noble"),
        ("Unlovableness", "love"),
        ("vociferation", "vociferous"),
        ("strawsplitting", "splitting"),
    ],
)
def test_an_unknown_word_lies_nearest_its_stem_at_a_typical_norm(word, stem):
    vector = embed(word)
    assert max(ROWS, key=lambda known: ROWS[known] @ vector) == stem
    assert np.linalg.norm(vector) == pytest.approx(3)


def test_a_prefix_moves_a_word_as_it_moves_the_lexicons_own():
    step = np.mean([ROWS[f"un{word}"] - ROWS[word] for word in NEGATED], axis=0)
    assert_allclose(embed("untidy"), 3 * unit_length(ROWS["tidy"] + step), atol=1e-6)


def test_an_affix_without_examples_still_sets_a_word_apart():
    assert 0.7 < unit_length(embed("nontidy")) @ AXES["tidy"] < 0.95


def test_hashed_ngrams_follow_spelling_and_never_change():
    word, alike, other = (hashed_ngrams(w, 256) for w in ("zyxwvuts", "zyxwvutq", "qqjjkk"))
    assert word @ alike > 0.5 > 0.2 > abs(word @ other)
    assert_allclose(embed("zyxwvuts"), 3 * word, rtol=1e-6)
    assert_allclose(hashed_ngrams("zyx", 2), [0.36, 0.933], atol=1e-4)


def test_zeros_in_the_source_or_from_a_mean_are_replaced():
    vectors = source({"pad": [0, 0], "in": [1, 0], "out": [-1, 0]}).embed(["pad", "in out"])
    assert vectors.unknown == {"pad", "in out"}
    assert_allclose(np.linalg.norm(vectors.matrix, axis=1), 1, rtol=1e-6)


PIECES = st.sampled_from([*ROWS, "un", "ness", "ly", " ", "-", "\udc80"]) | st.text(max_size=3)


@given(st.lists(st.lists(PIECES, max_size=4).map("".join), max_size=5))
def test_any_term_gets_a_row_that_does_not_depend_on_the_others(terms):
    together = source().embed(terms)
    assert together.words == list(dict.fromkeys(terms))
    assert np.isfinite(together.matrix).all()
    assert together.matrix.any(axis=1).all()
    for term, row in zip(together.words, together.matrix, strict=True):
        assert_array_equal(embed(term), row)
