"""The sentence encoder, and the two layers that tell synonyms where WordNet is silent."""

import numpy as np
import pytest

import lexrel
from lexrel.ready.labels import FINE
from lexrel.ready.layers.list_layer import Neighbourhoods
from lexrel.ready.layers.synonym_layer import set_synonym_probability
from lexrel.vectors.table import unit_length

UNLISTED = [("ski goggles", "snow goggles"), ("cab fare", "taxi fare"), ("soy milk", "soya drink")]


def test_the_encoder_is_loaded_only_for_a_pair_on_which_the_lexicon_is_silent():
    fresh = lexrel.load()
    list(fresh.predict_many([("hot", "cold"), ("mice", "mouse"), ("dog", "animal")]))
    assert "encoder" not in vars(fresh.judge)
    fresh.predict(*UNLISTED[0])
    assert "encoder" in vars(fresh.judge)


def test_a_vector_does_not_depend_on_the_texts_beside_it():
    texts = ["oak", "elm", "oak table", "x" * 100, "~|" * 50, "猫"]
    together = lexrel.load().judge.encoder.rows(texts)
    encoder = lexrel.load().judge.encoder
    assert np.array_equal(together, np.vstack([encoder.rows([text]) for text in texts]))
    assert np.linalg.norm(together, axis=1) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("pair", UNLISTED)
def test_a_synonym_needs_no_link_and_is_one_in_both_orders(ready, pair):
    one, other = ready.predict_many([pair, pair[::-1]], fine=True)
    assert one.relation == other.relation == "synonym"
    assert one.probability == pytest.approx(other.probability)
    assert sum(one.probabilities.values()) == pytest.approx(1)


def test_the_other_labels_keep_their_ratios_and_a_form_gains_nothing():
    before = {"synonym": 0.1, "form": 0.1, "sibling": 0.6, "other": 0.2}
    after = {"synonym": 0.5, "form": 0.1, "sibling": 0.3, "other": 0.1}
    before, after = (np.array([[each.get(label, 0) for label in FINE]]) for each in (before, after))
    assert set_synonym_probability(before, np.array([0.6])) == pytest.approx(after)


def test_a_pairs_rank_and_margin_by_hand():
    angles = {"a": 0, "b": 0.2, "c": 0.7, "outside": 0.1}

    def embed(terms):
        return unit_length(np.array([[np.cos(angles[t]), np.sin(angles[t])] for t in terms]))

    pairs = [("a", "b"), ("a", "c"), ("outside", "c")]
    features = Neighbourhoods(embed, "abc").features(pairs, np.full(3, 0.5))
    assert features["rank"] == pytest.approx(np.log([1, 2, 2]))
    margins = np.cos([0.2, 0.7, 0.6]) - np.cos([0.5, 0.2, 0.1])
    assert features["margin"] == pytest.approx(margins, abs=1e-6)


def test_a_pair_counts_less_in_a_list_with_many_terms_as_near(ready):
    pair = "hiking boots", "walking boots"
    crowd = [f"{kind} boots" for kind in ("riding", "climbing", "hunting", "work", "snow", "army")]
    alone, crowded = (
        ready.judge.list_adjuster([*pair, *others])([pair], np.array([0.8]))[0]
        for others in ([], crowd)
    )
    assert crowded < alone - 0.1
