import pickle

import pytest

import lexrel
from lexrel.ready.packing import pack, unpack


def words(answers):
    return [answer.right for answer in answers]


@pytest.mark.parametrize(
    ("word", "relation", "usual"),
    [
        ("wet", "antonym", "dry"),
        ("Louder", "antonym", "softer"),
        ("borrowed", "antonym", "lent"),
        ("uncles", "antonym", "aunts"),
        ("big", "synonym", "large"),
        ("attorneys", "synonym", "lawyers"),
        ("oak", "hypernym", "tree"),
        ("goose", "form", "geese"),
        ("finger", "holonym", "hand"),
    ],
)
def test_the_usual_answer_is_among_the_first_in_the_querys_inflection(ready, word, relation, usual):
    found = ready.related(word, relation, top=3)
    assert usual in words(found)
    assert {answer.relation for answer in found} == {relation}
    assert [a.probability for a in found] == sorted((a.probability for a in found), reverse=True)


@pytest.mark.parametrize(
    ("word", "relation", "usual", "rare"),
    [
        ("happy", "synonym", "glad", "felicitous"),
        ("guitar", "hypernym", "musical instrument", "device"),
    ],
)
def test_of_two_sure_answers_the_usual_comes_first(ready, word, relation, usual, rare):
    found = words(ready.related(word, relation, top=40, all_senses=True))
    assert found.index(usual) < found.index(rare)


@pytest.mark.parametrize(
    ("word", "usual", "rare"),
    [
        ("bread", "breadstuff", "loot"),
        ("dog", "domestic dog", "chase"),
        ("pig", "hog", "cop"),
        ("bug", "glitch", "pester"),
    ],
)
def test_rare_senses_come_only_when_asked_for(ready, word, usual, rare):
    found = words(ready.related(word, "synonym"))
    assert usual in found[:3] and rare not in found and len(found) < 6
    assert rare in words(ready.related(word, "synonym", 50, all_senses=True))


def test_the_best_answer_keeps_its_probability_and_none_gains(ready):
    found = ready.related("big", "synonym")
    plain = [answer.probabilities["synonym"] for answer in found]
    assert (
        found[0].probability
        == plain[0]
        == pytest.approx(ready.predict("big", found[0].right).probability)
    )
    assert all(answer.probability <= p for answer, p in zip(found, plain, strict=True))


def test_explain_shows_the_sense(command):
    header, *rows = command("related", "pig", "--explain", "--all-senses", "--top", 30).rows
    senses = {row[1]: row[-1] for row in rows}
    assert header[-2:] == ["source", "sense"]
    assert "swine" in senses["hog"] and "policeman" in senses["cop"]


@pytest.mark.parametrize(
    ("word", "choices"),
    [
        ("parsimonious", ["lavish", "frugal", "rustic", "lucid"]),
        ("obdurate", ["yielding", "stubborn", "verdant", "tardy"]),
        ("exculpate", ["accuse", "absolve", "wander", "polish"]),
    ],
)
def test_a_rare_words_opposite_is_the_likeliest_antonym(ready, word, choices):
    assert max(choices, key=lambda c: ready.predict(word, c).probabilities["antonym"]) == choices[0]


def test_a_plain_word_gets_no_inflections_of_its_opposite_but_those_listed_as_one(ready):
    assert {"sell", "sold", "selling"} & set(words(ready.related("buy", "antonym"))) == {"sell"}
    assert {"close", "closed"} <= set(words(ready.related("open", "antonym")))


def test_it_searches_50000_words_that_it_may_offer(ready):
    senses = ready.judge.thesaurus.senses
    entries = (senses.number(word) for word in ready.judge.word_vectors.words)
    assert sum(entry is not None and not senses.is_vulgar(entry) for entry in entries) >= 50_000


def test_a_word_class_narrows_it(command):
    def found(pos):
        return {row[1] for row in command("related", "book", "--pos", pos).rows[1:]}

    assert "reserve" in found("verb") - found("n")
    assert "unknown word class" in command("related", "book", "--pos", "ad").error


def test_synonyms_leave_out_the_querys_own_forms(ready):
    assert not {"colour", "colors"} & set(words(ready.related("color", "synonym", top=20)))


def test_a_word_that_the_lexicon_lacks_is_answered_by_the_network(ready):
    found = ready.related("hoodie", "hypernym")
    assert found and {answer.source for answer in found} == {"model"}


def test_a_long_list_of_ones_own_is_searched_through_the_lexicon_too(ready):
    given = [f"damp item {number}" for number in range(300)] + ["Dry"]
    assert words(ready.related("wet", "antonym", 1, given)) == ["Dry"]
    assert ready.related("wet", "antonym", candidates=[]) == []


def test_corrections_add_and_remove_answers():
    rows = [("dry", "wet", "other"), ("zorb", "wet", "antonym")]
    found = words(lexrel.load(corrections=rows).related("wet", "antonym"))
    assert found[0] == "zorb" and "dry" not in found


@pytest.mark.parametrize(
    ("word", "relation", "wanted", "unwanted"),
    [
        ("bed", "synonym", "go to bed", {"make love", "get laid", "sleep with", "hump", "bonk"}),
        ("banged", "synonym", "slammed", {"made love", "slept with", "humped", "bonked"}),
        ("bottom", "synonym", "underside", {"arse", "bum", "fanny", "buttocks", "tush"}),
        ("tool", "synonym", "instrument", {"pecker", "putz", "penis"}),
        ("ball", "synonym", "globe", {"testicle", "bollock"}),
        ("queen", "synonym", "female monarch", {"poof", "pansy", "nance"}),
        ("girl", "hyponym", "schoolgirl", {"wench", "chick", "skirt", "bimbo", "sexpot"}),
        ("maid", "synonym", "housemaid", {"b-girl", "nubile"}),
        ("complain", "synonym", "kvetch", {"bitch"}),
        ("jew", "synonym", "israelite", {"bigot", "kike", "gentile"}),
        ("bisexual", "synonym", "bisexual person", {"perverted", "promiscuous", "horny"}),
        ("sweat", "synonym", "perspiration", {"piss"}),
    ],
)
def test_no_slur_or_sexual_term_is_offered_unasked(ready, word, relation, wanted, unwanted):
    found = set(words(ready.related(word, relation, top=40, all_senses=True)))
    assert wanted in found and not unwanted & found


def test_an_intimate_word_gets_its_plain_synonyms_and_no_slang(ready):
    found = set(words(ready.related("urinate", "synonym", top=20, all_senses=True)))
    assert "pass water" in found and not {"piss", "piddle", "take a shit"} & found


def test_such_senses_are_answered_when_asked_but_link_nothing_in_a_list_of_ones_own(ready):
    assert ready.predict("bang", "make love").relation == "synonym"
    assert words(ready.related("bang", "synonym", candidates=["make love", "slam"])) == ["slam"]
    assert words(ready.related("urinate", "synonym", candidates=["piss", "lamp"])) == ["piss"]


def test_the_marks_also_hold_for_a_saved_model_whose_lexicon_lacks_them(ready):
    older = pickle.loads(pickle.dumps(ready))
    arrays = unpack(older.judge.files["senses.npz"])
    newer = {"usage", "vulgar", "ordinary", "plain", "definitions", "other_words", "look_alikes"}
    newer |= {"neighboured", "neighbours"}
    older.judge.files["senses.npz"] = pack(**{k: v for k, v in arrays.items() if k not in newer})
    assert older.related("bed", "synonym") == ready.related("bed", "synonym")


def test_a_list_that_is_searched_in_parts_gives_the_same_answer(ready, monkeypatch):
    given = [*(f"damp item {number}" for number in range(700)), "hooded sweatshirt"]
    whole = words(ready.related("hoodie", "synonym", 1, given))
    monkeypatch.setattr("lexrel.ready.neighbours._TERMS_AT_ONCE", 10)
    assert words(ready.related("hoodie", "synonym", 1, given)) == whole == ["hooded sweatshirt"]


@pytest.mark.parametrize(
    ("word", "relation", "unwanted"),
    [
        ("lesbian", "synonym", {"tribade"}),
        ("lesbians", "synonym", {"tribades"}),
        ("homosexual", "synonym", {"homophile", "transvestite", "tribadistic"}),
        ("homosexuality", "hyponym", {"pederasty", "sexual inversion"}),
        ("transsexual", "sibling", {"monster", "misfit", "queer bird"}),
        ("jew", "sibling", {"killer", "slave"}),
        ("italian", "hyponym", {"mafioso"}),
        ("hindu", "synonym", {"hindoo"}),
    ],
)
def test_a_group_of_people_gets_no_dated_slur_and_no_stereotype(ready, word, relation, unwanted):
    assert not unwanted & set(words(ready.related(word, relation, top=40, all_senses=True)))


def test_a_group_of_people_still_gets_its_names_and_other_groups(ready):
    assert "inuit" in words(ready.related("eskimo", "synonym"))
    assert "buddhist" in words(ready.related("muslim", "sibling"))
    assert "red" in words(ready.related("white", "sibling"))
