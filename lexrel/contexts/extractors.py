"""Lists the contexts of one token in a parsed sentence, in three ways. Context words are lemmas."""

from collections.abc import Callable, Iterable
from itertools import dropwhile, takewhile

from lexrel.contexts.parsing import Token

_PREPOSITIONS = ("prep", "agent", "dative")
# A function pattern reaches this many tokens to each side.
_FUNCTION_WINDOW = 3


def _arc(sentence: list[Token], position: int) -> tuple[int, str] | None:
    """Return the position of a token's head and the label of its arc, or None if it has none.

    Prepositions are collapsed: in "slice with knives", the head of "knives" is "slice", the label
    is `prep_with`, and "with" has no arc. Neither have the root and punctuation.
    """
    token = sentence[position]
    if token.head == position or token.relation == "punct":
        return None
    if token.relation in _PREPOSITIONS and any(
        other.head == position and other.relation == "pobj" for other in sentence
    ):
        return None
    head = sentence[token.head]
    if token.relation == "pobj" and head.relation in _PREPOSITIONS:
        return head.head, f"prep_{head.text}"
    return token.head, token.relation


def dependency(sentence: list[Token], position: int) -> list[str]:
    """The dependency contexts of Levy and Goldberg (2014): the token's modifiers and its head.

    Each comes with its dependency label. The head's label ends in -1, to mark it as inverse.
    """
    contexts = []
    for other, token in enumerate(sentence):
        near = position in (other, token.head, sentence[token.head].head)
        if near and (arc := _arc(sentence, other)):
            head, label = arc
            if head == position:
                contexts.append(f"{token.lemma}/{label}")
            elif other == position:
                contexts.append(f"{sentence[head].lemma}/{label}-1")
    return contexts


def domain(sentence: list[Token], position: int) -> list[str]:
    """The domain contexts of Turney (2012): the nearest noun on each side of the token."""
    sides = (reversed(sentence[:position]), sentence[position + 1 :])
    nouns = (next((token for token in side if token.tag.startswith("NN")), None) for side in sides)
    return [noun.lemma for noun in nouns if noun]


def _is_verb(token: Token) -> bool:
    return token.tag.startswith("VB")


def _is_verb_or_link(token: Token) -> bool:
    """Whether the token is a verb, a modal, a preposition or "to"."""
    return _is_verb(token) or token.tag in ("MD", "IN", "TO")


def _up_to_punctuation(outwards: Iterable[Token]) -> list[Token]:
    """Take the tokens on one side of the target, nearest first, up to any punctuation."""
    words = takewhile(lambda token: any(map(str.isalnum, token.text)), outwards)
    return list(words)[:_FUNCTION_WINDOW]


def _pattern_side(outwards: list[Token], kept: Callable[[Token], bool]) -> list[str]:
    """Spell one side of a pattern, from the outermost token that is `kept` inwards.

    A kept token appears as its lemma, and any other as the first letter of its tag.
    """
    inwards = dropwhile(lambda token: not kept(token), reversed(outwards))
    return [token.lemma if kept(token) else token.tag[:1] for token in inwards]


def function(sentence: list[Token], position: int) -> list[str]:
    """The function contexts of Turney (2012): up to six patterns of the verbs near the token.

    In a pattern such as `row_D_X_to_fish`, X is the token. A general pattern spells out only the
    verbs, and a specific one also modals, prepositions and "to". Each is given whole, and as each
    half that holds a verb.
    """
    before = _up_to_punctuation(reversed(sentence[:position]))
    after = _up_to_punctuation(sentence[position + 1 :])
    verb_before, verb_after = any(map(_is_verb, before)), any(map(_is_verb, after))
    if not (verb_before or verb_after):
        return []
    patterns = []
    for kept in (_is_verb, _is_verb_or_link):
        left, right = _pattern_side(before, kept), _pattern_side(after, kept)[::-1]
        patterns.append([*left, "X", *right])
        if verb_before:
            patterns.append([*left, "X"])
        if verb_after:
            patterns.append(["X", *right])
    return list(dict.fromkeys("_".join(pattern) for pattern in patterns))


EXTRACTORS = {"dependency": dependency, "domain": domain, "function": function}
