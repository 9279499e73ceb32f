from lexrel.contexts.extractors import dependency, domain, function
from lexrel.contexts.parsing import Token


def parsed(text):
    """Tokens are written word/lemma/tag/head/relation; an empty lemma is the word itself."""
    fields = (token.split("/") for token in text.split())
    return [
        Token(word, lemma or word, tag, int(head), rel) for word, lemma, tag, head, rel in fields
    ]


COOK = parsed(
    "old//JJ/1/amod cooks/cook/NNS/2/nsubj slice//VBP/2/ROOT bread//NN/2/dobj "
    "with//IN/2/prep sharp//JJ/6/amod knives/knife/NNS/4/pobj .//./2/punct"
)
BOAT = parsed(
    "sadly//RB/3/advmod ,//,/3/punct they//PRP/3/nsubj rowed/row/VBD/3/ROOT "
    "the//DT/5/det boat//NN/3/dobj to//TO/7/aux fish//VB/3/advcl .//./3/punct"
)


def test_dependency_collapses_prepositions_and_inverts_heads():
    assert dependency(COOK, 2) == ["cook/nsubj", "bread/dobj", "knife/prep_with"]
    assert dependency(COOK, 6) == ["sharp/amod", "slice/prep_with-1"]
    assert dependency(COOK, 1) == ["old/amod", "slice/nsubj-1"]
    assert dependency(COOK, 4) == []


def test_domain_is_the_first_noun_on_each_side():
    assert domain(COOK, 3) == ["cook", "knife"]
    assert domain(COOK, 6) == ["bread"]
    assert domain(BOAT, 5) == []


def test_function_gives_general_and_specific_patterns_and_their_halves():
    general = ["row_D_X_T_fish", "row_D_X", "X_T_fish"]
    assert function(BOAT, 5) == [*general, "row_D_X_to_fish", "X_to_fish"]


def test_function_gives_no_half_without_a_verb():
    assert function(COOK, 3) == ["slice_X", "slice_X_with"]


def test_function_looks_three_tokens_away_and_not_past_punctuation():
    assert function(COOK, 6) == []
    assert function(BOAT, 0) == []
