import pytest

import lexrel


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
    found = words(ready.related(word, relation, top=20))
    assert found.index(usual) < found.index(rare)


def test_a_plain_word_gets_no_inflections_of_its_opposite_but_those_listed_as_one(ready):
    assert {"sell", "sold", "selling"} & set(words(ready.related("buy", "antonym"))) == {"sell"}
    assert {"close", "closed"} <= set(words(ready.related("open", "antonym")))


def test_it_searches_50000_words_that_it_may_offer(ready):
    senses = ready.ready.thesaurus.senses
    entries = (senses.number(word) for word in ready.word_vectors.words)
    assert sum(entry is not None and senses.may_offer(entry) for entry in entries) >= 50_000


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
