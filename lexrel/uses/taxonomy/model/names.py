"""What the wording of two names says about one being broader than the other."""

import re
from math import fsum
from typing import NamedTuple, TypeAlias

from lexrel.pairs.formats.tree.nodes import PATH_SIGN
from lexrel.pairs.terms import MAX_TERM_LENGTH
from lexrel.ready.lexicon.language import FUNCTION_WORDS
from lexrel.ready.lexicon.suggestions import SURE_PLURAL, singulars
from lexrel.ready.lexicon.thesaurus import Thesaurus
from lexrel.uses.synonyms.analyser import tokens

# A noun phrase as its words in the singular, with the head word last.
Phrase: TypeAlias = tuple[str, ...]

_PARENTHESIS = re.compile(r" \(.*?\)")
_CONJUNCTION = re.compile(r" (?:&|and|or|\+) |, | ?/ ?")
_PREPOSITION = re.compile(r" (?:of|for|in|on|with|without|to|from|by|against|at) ")
# A word must be this long to count as the end of another, as berry does in blueberry.
_SHORTEST_ENDING = 4


class ParsedName(NamedTuple):
    """A term split into its noun phrases and words. In English, each word is in the singular."""

    # The things that it names: beds and accessories for "Beds & Accessories".
    phrases: tuple[Phrase, ...]
    # The phrases, and all that is left of them as words are taken from the front.
    endings: frozenset[Phrase]
    heads: frozenset[str]
    words: frozenset[str]
    # All its words in their order.
    key: Phrase
    is_plural: bool


def as_phrase(term: str) -> str:
    """Return the text that a model reads for a term. "Men > Shoes" is read as "Men Shoes"."""
    return " ".join(term.split(PATH_SIGN)[-2:])[-MAX_TERM_LENGTH:]


def singular_words(thesaurus: Thesaurus | None, text: str) -> Phrase:
    """Return the words of a text, which in English are the same for "T-Shirts" and "t shirt"."""
    if thesaurus is None:
        return tuple(text.lower().split())

    def singular(word: str) -> str:
        sure = (lemma for lemma, p in singulars(thesaurus, word).items() if p >= SURE_PLURAL)
        return max(sure, key=thesaurus.has_entry_or_vector, default=word)

    return tuple(map(singular, thesaurus.forms.respelt(text)))


def _parse_in_any_language(term: str) -> ParsedName:
    """Read a name whose head may be at either end, as in "zapatos de cuero" and "leather shoes"."""
    words = tokens(term) or (term.lower(),)
    ends = (part for at in range(len(words)) for part in (words[at:], words[: at + 1]))
    heads = frozenset((words[0], words[-1]))
    return ParsedName((words,), frozenset(ends), heads, frozenset(words), words, False)


def parse_name(thesaurus: Thesaurus | None, term: str) -> ParsedName:
    """Parse a term as English, or by rules for any language if there is no thesaurus."""
    if thesaurus is None:
        return _parse_in_any_language(term)

    def content(text: str) -> Phrase:
        words = singular_words(thesaurus, text) if text else ()
        return tuple(word for word in words if word not in FUNCTION_WORDS and word.isalnum())

    key = singular_words(thesaurus, term)
    # "Protection of animals" is read as "animal protection".
    main, *qualifiers = _PREPOSITION.split(_PARENTHESIS.sub("", term.lower()))
    parts = list(filter(None, map(content, _CONJUNCTION.split(main)))) or [key]
    # "Kitchen & Dining Furniture" shares its last word, and "Bed Frames & Bases" its first ones.
    parts += [part + parts[-1][-1:] for part in parts[:-1] if len(parts[-1]) > len(part)]
    parts += [parts[0][:-1] + part for part in parts[1:] if len(parts[0]) > len(part) == 1]
    phrases = tuple(content(" ".join(qualifiers)) + part for part in parts)
    return ParsedName(
        phrases,
        frozenset(phrase[start:] for phrase in phrases for start in range(len(phrase))),
        frozenset(phrase[-1] for phrase in phrases),
        frozenset(content(term) or key),
        key,
        key[-1] != thesaurus.forms.respelt(term)[-1],
    )


def wording_features(
    term: ParsedName, parent: ParsedName, rarity: dict[str, float]
) -> dict[str, float]:
    """Return the features that compare the words of a term and of a possible parent.

    `rarity` says how rare each word is in the list, on a scale up to 1.
    """
    shared = term.words & parent.words
    ending = max(map(len, term.endings.intersection(parent.phrases)), default=0)
    head, parent_head = term.phrases[0][-1], parent.phrases[0][-1]
    # Unlike sum, fsum does not depend on the order of a set, which differs from run to run.
    weight = fsum(map(rarity.__getitem__, shared))
    return {
        "ends in parent": ending > 0,
        "ends in several words of parent": ending > 1,
        "is part of parent": not parent.endings.isdisjoint(term.phrases),
        "is named in parent": not set(parent.phrases).isdisjoint(term.phrases),
        "holds parent": any(term.words.issuperset(phrase) for phrase in parent.phrases),
        "same head": not term.heads.isdisjoint(parent.heads),
        "same modifier": bool(shared - term.heads - parent.heads),
        "head modifies parent": not term.heads.isdisjoint(parent.words - parent.heads),
        "compound of parent": head.endswith(parent_head)
        and len(head) > len(parent_head) >= _SHORTEST_ENDING,
        "same stem": len(_stems(term) & _stems(parent)) > len(shared),
        "rarity of shared words": weight,
        "share of parent's words": weight / fsum(map(rarity.__getitem__, parent.words)),
        "share of term's words": weight / fsum(map(rarity.__getitem__, term.words)),
    }


def _stems(name: ParsedName) -> set[str]:
    return {word[:5] for word in name.words}
