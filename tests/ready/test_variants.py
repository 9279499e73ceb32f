"""Misspellings, acronyms, abbreviations and equal quantities. The pairs are model-labelled."""

import random
from itertools import product

import pytest

from tests.ready.test_apart import pairs

MISSPELT = pairs(
    edit="umbrela / umbrella; giraffee / giraffe; pinaepple / pineapple; hammor / hammer",
    two_edits="dictonery / dictionary; sissors / scissors",
    sound="tomatoe / tomato; bisquit / biscuit",
    common="seperate / separate; definately / definitely",
    name="samsnug / Samsung",
    phrase="gardn hose / garden hose; 3 seater soffa / 3 seater sofa; "
    "ps5 controler / ps5 controller",
    plural="matresses / mattress",
    joined="gardenhse / garden hose",
)
SHORTENED = pairs(
    acronym="rfq / request for quotation; SLA / service level agreement; "
    "mfa / multi-factor authentication; oos alert / out of stock alert",
    abbreviation="mfr / manufacturer; wrnty / warranty; accom / accommodation; "
    "blk shirt / black shirt",
)
EQUAL = pairs(
    metric="500 mcg / 0.5 mg; 6pk cola / 6 pack cola; 2 kg / 2000 g; "
    "0.75 l / 75 cl; 1.5m cable / 150 cm cable; 2 TB / 2000 GB",
    imperial="3 ft / 1 yard; 1 lb / 16 oz; 1/2 inch / 12.7 mm; 1 gallon / 8 pints",
    time="90 min / 1.5 hours; two weeks / 14 days",
    size="xs / extra small; 2xl hoodie / xxl hoodie; size m / size medium",
    order="food for dogs / dog food",
)
APART = pairs(
    real_words="quite / quiet; trial / trail; affect / effect; causal / casual; peru / peruvian",
    two_typos="umbrela / umbrlla; definately / definatly; washng machine / washingmachne",
    names="nikon / nixon; carlton / carton; seitan / satan; persil / peril; AirTag / airbag",
    derived="descaler / descale; unfollow / follow",
    too_far="fusionbomb / fission bomb; hamnre / hammers; lmap / lamp",
    word_as_initials="cot / carry on trolley; uk / utility knife",
    brand="usb cable / usb bluetooth cable; ge oven / gas electric oven",
    code="XK-20-BLCK / XK-20-BLACK",
    quantity="1 lb / 454 g; 1 pint / 500 ml; 2 x 4 ft / 2 x 48 inch; 1 kg / 1000 ml",
    letter="s hook / small hook",
)


@pytest.mark.parametrize(("wrong", "right"), MISSPELT)
def test_a_misspelling_is_a_form_and_leads_one_way(ready, wrong, right):
    assert ready.predict(wrong, right, fine=True).relation == "form"
    assert ready.synonyms([right, "lamp", wrong]) == [[right, wrong]]


@pytest.mark.parametrize(("short", "full"), SHORTENED + EQUAL)
def test_a_shortened_term_or_an_equal_quantity_is_merged(ready, short, full):
    assert ready.predict(short, full).relation == "synonym"
    assert ready.synonyms([short, full], keep_stop_words=True) == [[short, full]]


@pytest.mark.parametrize(("left", "right"), APART)
def test_what_only_looks_like_one_is_not_merged(ready, left, right):
    assert ready.synonyms([left, right], keep_stop_words=True) == []


def test_the_rule_of_a_misspelling_names_the_right_term_and_its_synonyms(command):
    given = "atorney\nlawyer\nattorney\nattorny\numbrela\numbrella\ndvt\ndeep vein thrombosis\n"
    assert command("synonyms", "-", stdin=given).out.splitlines() == [
        "lawyer, attorney",
        "atorney, attorny => lawyer, attorney",
        "umbrela => umbrella",
        "dvt, deep vein thrombosis",
    ]


def test_the_nearest_term_wins_and_two_that_match_equally_get_nothing(ready):
    assert ready.synonyms(["complemant", "complement", "compliment"]) == [
        ["complemant", "complement"]
    ]
    assert ready.synonyms(["complament", "complement", "compliment"]) == []
    assert ready.synonyms(["rfq", "ready food queue", "radio frequency quality"]) == []
    assert ready.synonyms(["rfq", "ready food queue", "request for quotation"]) == []
    spellings = ["rfq", "ready food queue", "ready food queues"]
    assert ready.synonyms(spellings) == [spellings]


def test_in_a_long_list_an_acronym_that_could_match_by_accident_is_unlikely(ready):
    words = ["brick", "cedar", "denim", "fox", "glass", "house", "iron", "jam"]
    phrases = list(
        map(" ".join, product(["red", "round", "rapid", "rural", "royal"], words, words))
    )

    def probability(others):
        [found] = ready.judge.variants(["rwz", "rapid water zone", *others])
        return found.probability

    assert probability([]) > 0.9 > 0.6 > probability(phrases * 2)


def test_a_correction_overrules_a_misspelling(ready):
    terms = ["umbrela", "umbrella"]
    assert ready.corrected([(*terms, "other")]).synonyms(terms) == []


def test_the_order_of_the_list_changes_no_group(ready):
    terms = sorted({term for pair in MISSPELT + SHORTENED + APART for term in pair.values})
    shuffled = random.Random(0).sample(terms, len(terms))
    assert {*map(frozenset, ready.synonyms(terms))} == {*map(frozenset, ready.synonyms(shuffled))}
