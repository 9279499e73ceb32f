from lexrel.pairs.audit import describe, leakage, unseen
from lexrel.pairs.table import make_pairs

TRAIN = make_pairs(
    [("hot", "cold", "antonym"), ("big", "large", "synonym"), ("up", "down", "antonym")]
)
TEST = make_pairs(
    [
        ("hot", "cold", "antonym"),
        ("big", "large", "antonym"),
        ("down", "up", "antonym"),
        ("hot", "big", "other"),
        ("hot", "warm", "synonym"),
        ("wet", "dry", "antonym"),
    ]
)


def test_describe_counts_repeats_and_conflicts():
    pairs = make_pairs([("a", "b", "x"), ("a", "b", "x"), ("a", "b", "y"), ("b", "a", "z")])
    assert describe(pairs) == {
        "pairs": 4,
        "words": 2,
        "labels": {"x": 2, "y": 1, "z": 1},
        "duplicates": 1,
        "conflicts": 1,
    }


def test_leakage():
    assert leakage(TRAIN, TEST) == {
        "test_pairs": 6,
        "same_order": 2,
        "reversed": 1,
        "other_label": 1,
        "other_case": 0,
        "test_words": 9,
        "shared_words": 6,
        "both_words_seen": 4,
        "one_word_seen": 1,
        "no_word_seen": 1,
    }


def test_unseen_looks_at_both_orders():
    assert unseen(TRAIN, TEST).tolist() == [False, False, False, True, True, True]


def test_empty_tables():
    empty = make_pairs([])
    assert unseen(empty, TEST).all()
    assert set(leakage(TRAIN, empty).values()) == {0}
    assert describe(empty)["labels"] == {}


def test_a_leak_in_another_letter_case_is_a_leak():
    test = make_pairs([("Hot", "COLD", "antonym"), ("Down", "up", "antonym"), *TRAIN.rows()[1:2]])
    leaks = leakage(TRAIN, test)
    assert [leaks[key] for key in ("same_order", "reversed", "other_case")] == [2, 1, 2]
    assert not unseen(TRAIN, test).any()
