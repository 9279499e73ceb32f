"""Generates candidate pairs for each relation from WordNet.

A candidate's score says how surely a reader would give the pair that label. It is the product of
the two words' salience and of a weight for the kind of link between their synsets.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

from lexrel.pairs.wordnet.database import ANTONYM, SIMILAR, Synset, WordNet
from lexrel.pairs.wordnet.words import Salience

# Lexicographer files: animal, artifact, body, food, object, person, plant, substance. Among
# abstract nouns and verbs, a word's parent or sibling often reads as its synonym.
CONCRETE = {5, 6, 8, 13, 17, 18, 20, 27}
PERSON = 18
# These words are so general that nobody would give one in answer to "what kind of thing is it?".
VACUOUS = re.compile(
    "entity|abstraction|thing|object|physical object|whole|unit|matter|artifact|artefact|being"
    "|living thing|individual|someone|somebody|mortal|soul|cause|agent|attribute|relation|state"
    "|group|grouping|act|action|activity|event|happening|occurrence|measure|amount|quantity|part"
    "|portion|piece|cognition|knowledge|content|communication|message|instrumentation|stuff"
    "|property|quality|phenomenon|process|covering|creation|be|have|make|do|change|alter|modify"
)
# Groups of WordNet's pointer symbols. These are the part, substance and member holonyms.
PART_OF = ("#p", "#s", "#m")
# These are the topic, the attribute, the derivation and the pertainym.
ASSOCIATED = (";c", "=", "+", "\\")
# These are "similar to", "see also" and the verb group.
NEARLY_ALIKE = (SIMILAR, "^", "$")


class Candidate(NamedTuple):
    """A scored pair of words, with the word class of the left one."""

    score: float
    left: str
    right: str
    word_class: str


def relations(wordnet: WordNet, left: str, right: str) -> set[str]:
    """Return every label that any two senses of the words support, however loosely."""
    lefts, rights = ({sense.synset for sense in wordnet.senses[word]} for word in (left, right))
    # A satellite adjective has the synonyms and the antonyms of its head adjective.
    left_heads, right_heads = (
        side.union(*(synset.follow(SIMILAR) for synset in side if synset.is_satellite))
        for side in (lefts, rights)
    )
    holds = {
        "synonym": left_heads & right_heads or _are_linked(lefts, rights, *NEARLY_ALIKE),
        "antonym": _are_linked(left_heads, right_heads, ANTONYM),
        "hypernym": any(rights.intersection(synset.ancestors()) for synset in lefts),
        "hyponym": any(lefts.intersection(synset.ancestors()) for synset in rights),
    }
    return {label for label, evidence in holds.items() if evidence}


def _are_linked(lefts: set[Synset], rights: set[Synset], *symbols: str) -> bool:
    """Whether a pointer of one of these kinds leads from either set of synsets to the other."""
    forward = any(rights.intersection(synset.follow(*symbols)) for synset in lefts)
    return forward or any(lefts.intersection(synset.follow(*symbols)) for synset in rights)


def direct_antonyms(words: Salience) -> Iterator[Candidate]:
    """Yield the pairs of words that WordNet itself marks as antonyms, such as small and large."""
    for synset in words:
        for symbol, target, joined in synset.pointers:
            if symbol == ANTONYM and joined:
                pairs = _word_pairs(words, synset, target, 1.0)
                yield from (pair for pair in pairs if (pair.left, pair.right) == joined)


def indirect_antonyms(words: Salience) -> Iterator[Candidate]:
    """Yield each word with a synonym's antonym or an antonym's synonym, such as tiny and large."""
    for synset in words:
        for opposite in synset.follow(ANTONYM):
            yield from _word_pairs(words, synset, opposite, 1.0)
        for head in _close_heads(synset):
            for opposite in head.follow(ANTONYM):
                yield from _word_pairs(words, synset, opposite, 0.85)


def synonyms(words: Salience) -> Iterator[Candidate]:
    """Yield the words that share a synset, and each satellite adjective with its head."""
    for synset in words:
        for pair in _word_pairs(words, synset, synset, 1.0):
            # Variant spellings teach little about meaning.
            variant = pair.left[:4] == pair.right[:4]
            if pair.left < pair.right:
                yield pair._replace(score=pair.score * (0.75 if variant else 1))
        for head in _close_heads(synset):
            yield from _word_pairs(words, synset, head, 0.72)


def hypernyms(words: Salience) -> Iterator[Candidate]:
    """Yield each word with its more general words: all for a concrete noun, else two levels up."""
    for synset in words:
        for ancestor, distance in synset.ancestors().items():
            concrete = synset.topic in CONCRETE
            if concrete or distance <= 2:
                weight = 0.97**distance if concrete else 0.82**distance
                for pair in _word_pairs(words, synset, ancestor, weight):
                    if not _is_vague(pair):
                        # A definition that names the category confirms it.
                        confirmed = _in_gloss(synset, pair.right)
                        yield pair._replace(score=pair.score * (1.25 if confirmed else 0.9))


def co_hyponyms(words: Salience) -> Iterator[Candidate]:
    """Yield concrete nouns that share a parent or a grandparent, as dog and cat share carnivore."""
    families = defaultdict(list)
    for synset in words:
        if synset.topic in CONCRETE - {PERSON}:
            for ancestor, distance in synset.ancestors().items():
                if distance <= 2 and not VACUOUS.fullmatch(ancestor.words[0]):
                    families[ancestor, distance].append(synset)
    for (_, distance), family in families.items():
        if distance == 1 or len(family) <= 30:
            for one, other in combinations(family, 2):
                for pair in _word_pairs(words, one, other, 0.95**distance):
                    if not _in_gloss(one, pair.right) and not _in_gloss(other, pair.left):
                        yield pair


def linked(words: Salience, symbols: tuple[str, ...]) -> Iterator[Candidate]:
    """Yield the pairs that a pointer of one of these kinds joins, unless a word is vague."""
    for synset in words:
        for symbol, target, joined in synset.pointers:
            if symbol in symbols:
                # Derivations are so many that they would crowd out the rest.
                for pair in _word_pairs(words, synset, target, 0.75 if joined else 1.0):
                    if joined in (None, (pair.left, pair.right)) and not _is_vague(pair):
                        yield pair


def _word_pairs(words: Salience, one: Synset, other: Synset, weight: float) -> Iterator[Candidate]:
    """Yield each word of one synset with each word of the other."""
    lefts, rights = words.get(one, {}), words.get(other, {})
    for left, right in product(lefts, rights):
        yield Candidate(weight * lefts[left] * rights[right], left, right, one.word_class)


def _is_vague(pair: Candidate) -> bool:
    return bool(VACUOUS.fullmatch(pair.left) or VACUOUS.fullmatch(pair.right))


def _close_heads(synset: Synset) -> list[Synset]:
    """Return the head adjectives that a satellite adjective is a near synonym of.

    Colours and heads of large clusters are left out, since their satellites are examples of them.
    """
    heads = synset.follow(SIMILAR) if synset.is_satellite else []
    small = (head for head in heads if len(head.follow(SIMILAR)) <= 60)
    return [head for head in small if "chromatic" not in head.words[0]]


def _in_gloss(synset: Synset, word: str) -> bool:
    """Whether the word or its plural is in the synset's definition, leaving out the examples."""
    definition = " ".join(re.findall(r"[\w-]+", synset.gloss.partition('"')[0]))
    return f" {word} " in f" {definition} " or f" {word}s " in f" {definition} "
