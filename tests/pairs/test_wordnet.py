from collections import Counter
from pathlib import Path

import pytest

from lexrel.errors import LexrelError
from lexrel.pairs.table import vocabulary
from lexrel.pairs.wordnet.pairs import derive_pairs
from tests import toy_wordnet

STARTER = Path(__file__).parents[2] / "data/starter/wordnet-pairs.tsv"


@pytest.fixture(scope="module")
def wordnet(tmp_path_factory):
    return toy_wordnet.write(tmp_path_factory.mktemp("wordnet"))


def labels_by_pair(rows):
    """Each pair in both orders."""
    back = {"hypernym": "hyponym", "hyponym": "hypernym"}
    return {(left, right): label for left, right, label in rows} | {
        (right, left): back.get(label, label) for left, right, label in rows
    }


def test_relations(wordnet):
    labels = labels_by_pair(derive_pairs(wordnet, size=500).rows())
    expected = {
        ("hot", "cold"): "antonym",
        ("boiling", "cold"): "antonym",
        ("purchase", "sell"): "antonym",
        ("sofa", "couch"): "synonym",
        ("boiling", "hot"): "synonym",
        ("dog", "pet"): "hypernym",
        ("dog", "animal"): "hypernym",
        ("dessert", "ice cream"): "hyponym",
        ("dog", "cat"): "other",
        ("paw", "dog"): "other",
        ("bench", "seat"): None,  # a synonym in one sense and a hypernym in another
    }
    assert {pair: labels.get(pair) for pair in expected} == expected


def test_names_abbreviations_insults_and_vacuous_words_are_left_out(wordnet):
    assert {"rex", "Rex", "kg", "cur", "entity"}.isdisjoint(vocabulary(derive_pairs(wordnet, 500)))


@pytest.mark.parametrize("seed", range(5))
def test_the_seed_never_changes_a_label(wordnet, seed):
    pairs = derive_pairs(wordnet, 15, seed)
    assert pairs.equals(derive_pairs(wordnet, 15, seed))
    assert set(Counter(pairs["label"]).values()) == {3}
    everything = labels_by_pair(derive_pairs(wordnet, 500).rows())
    assert all(
        everything.get((left, right), "other") == label for left, right, label in pairs.rows()
    )


def test_a_missing_or_damaged_database_is_named(tmp_path):
    with pytest.raises(LexrelError, match=r"lacks data\.noun"):
        derive_pairs(tmp_path)
    (tmp_path / "data.noun").write_text("00000001 05 n\n")
    with pytest.raises(LexrelError, match="damaged"):
        derive_pairs(tmp_path)


def test_the_starter_table_is_balanced_and_holds_each_pair_once():
    header, *rows = (line.split("\t") for line in STARTER.read_text("utf-8").splitlines())
    labels = labels_by_pair(rows)
    assert header == ["left", "right", "label"]
    assert list(Counter(label for _, _, label in rows).values()) == [4000] * 5
    assert len(labels) == 2 * len(rows)
    assert labels["hot", "cold"] == "antonym"
    assert labels["dog", "animal"] == "hypernym"
    assert labels["dog", "cat"] == "other"
