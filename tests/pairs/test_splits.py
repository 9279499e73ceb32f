from collections import Counter
from itertools import combinations

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexrel.errors import LexrelError
from lexrel.pairs.splits import lexical_split, random_split
from lexrel.pairs.table import make_pairs, vocabulary

WORDS = st.sampled_from("abcdefghij")
ROWS = st.lists(st.tuples(WORDS, WORDS, st.sampled_from("xyz")), max_size=60)
SEEDS = st.integers(0, 1000)
BUILDERS = pytest.mark.parametrize("build", [random_split, lexical_split])


@given(ROWS, SEEDS)
def test_random_split_keeps_every_row_and_parts_no_pair_from_its_reverse(rows, seed):
    split = random_split(make_pairs(rows), seed, 0.2, 0.3)
    assert Counter(pl.concat(split).rows()) == Counter(rows)
    keys = [{frozenset(row[:2]) for row in part.rows()} for part in split]
    assert all(one.isdisjoint(other) for one, other in combinations(keys, 2))


@given(ROWS, SEEDS)
def test_lexical_split_shares_no_word_and_drops_only_pairs_that_straddle(rows, seed):
    split = lexical_split(make_pairs(rows), seed)
    words = [set(vocabulary(part)) for part in split]
    assert all(one.isdisjoint(other) for one, other in combinations(words, 2))
    for part, its_words in zip(split, words, strict=True):
        assert part.rows() == sorted(row for row in rows if set(row[:2]) <= its_words)


@BUILDERS
@given(rows=ROWS, seed=SEEDS)
def test_row_order_does_not_matter(build, rows, seed):
    forward, backward = build(make_pairs(rows), seed), build(make_pairs(rows[::-1]), seed)
    assert [part.rows() for part in forward] == [part.rows() for part in backward]


def test_random_split_is_stratified():
    pairs = make_pairs((f"a{n}", f"b{n}", "rare" if n < 20 else "common") for n in range(220))
    counts = [Counter(part["label"]) for part in random_split(pairs, 3)]
    assert [(count["rare"], count["common"]) for count in counts] == [(14, 140), (1, 10), (5, 50)]


def test_lexical_shares_are_shares_of_the_vocabulary():
    pairs = make_pairs((a, b, "x") for a, b in combinations("abcdefghij", 2))
    assert [len(vocabulary(part)) for part in lexical_split(pairs, 0)] == [5, 2, 3]


def test_a_seed_names_one_split_for_good():
    pairs = make_pairs((a, b, "x") for a, b in combinations("abcdefghij", 2))
    assert vocabulary(lexical_split(pairs, 0).test) == ["c", "g", "i"]
    assert vocabulary(lexical_split(pairs, 1).test) == ["c", "f", "i"]


@BUILDERS
@pytest.mark.parametrize("shares", [(0.5, 0.5), (-0.1, 0.2), (0.1, float("nan"))])
def test_impossible_shares_are_refused(build, shares):
    with pytest.raises(LexrelError, match="shares"):
        build(make_pairs([("a", "b", "x")]), 0, *shares)
