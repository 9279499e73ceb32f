"""Candidate pairs of each kind, scored by how surely a reader would give them that label."""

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
# True of so much that nobody would offer them as "what kind of thing is it?".
VACUOUS = re.compile(
    "entity|abstraction|thing|object|physical object|whole|unit|matter|artifact|artefact|being"
    "|living thing|individual|someone|somebody|mortal|soul|cause|agent|attribute|relation|state"
    "|group|grouping|act|action|activity|event|happening|occurrence|measure|amount|quantity|part"
    "|portion|piece|cognition|knowledge|content|communication|message|instrumentation|stuff"
    "|property|quality|phenomenon|process|covering|creation|be|have|make|do|change|alter|modify"
)
PART_OF = ("#p", "#s", "#m")
ASSOCIATED = (";c", "=", "+", "\\")  # topic, attribute, derivation, pertainym
NEARLY_ALIKE = (SIMILAR, "^", "$")  # also "see also" and verb group


class Candidate(NamedTuple):
    score: float
    left: str
    right: str
    word_class: str


def relations(wordnet: WordNet, left: str, right: str) -> set[str]:
    """Every label that some sense of each word supports, however loosely."""
    lefts, rights = ({sense.synset for sense in wordnet.senses[word]} for word in (left, right))
    left_heads, right_heads = (
        side.union(*(synset.follow(SIMILAR) for synset in side if synset.is_satellite))
        for side in (lefts, rights)
    )
    holds = {
        "synonym": left_heads & right_heads
        or any(rights.intersection(synset.follow(*NEARLY_ALIKE)) for synset in lefts)
        or any(lefts.intersection(synset.follow(*NEARLY_ALIKE)) for synset in rights),
        "antonym": any(right_heads.intersection(head.follow(ANTONYM)) for head in left_heads)
        or any(left_heads.intersection(head.follow(ANTONYM)) for head in right_heads),
        "hypernym": any(rights.intersection(synset.ancestors()) for synset in lefts),
        "hyponym": any(lefts.intersection(synset.ancestors()) for synset in rights),
    }
    return {label for label, evidence in holds.items() if evidence}


def direct_antonyms(words: Salience) -> Iterator[Candidate]:
    for synset in words:
        for symbol, target, joined in synset.pointers:
            if symbol == ANTONYM and joined:
                crossed = _cross(words, synset, target, 1.0)
                yield from (pair for pair in crossed if (pair.left, pair.right) == joined)


def indirect_antonyms(words: Salience) -> Iterator[Candidate]:
    """A word against a synonym of its antonym, as in tiny and large."""
    for synset in words:
        for opposite in synset.follow(ANTONYM):
            yield from _cross(words, synset, opposite, 1.0)
        for head in _close_heads(synset):
            for opposite in head.follow(ANTONYM):
                yield from _cross(words, synset, opposite, 0.85)


def synonyms(words: Salience) -> Iterator[Candidate]:
    for synset in words:
        for pair in _cross(words, synset, synset, 1.0):
            # Variant spellings teach little about meaning.
            variant = pair.left[:4] == pair.right[:4]
            if pair.left < pair.right:
                yield pair._replace(score=pair.score * (0.75 if variant else 1))
        for head in _close_heads(synset):
            yield from _cross(words, synset, head, 0.72)


def hypernyms(words: Salience) -> Iterator[Candidate]:
    for synset in words:
        for ancestor, distance in synset.ancestors().items():
            concrete = synset.topic in CONCRETE
            if concrete or distance <= 2:
                weight = 0.97**distance if concrete else 0.82**distance
                for pair in _cross(words, synset, ancestor, weight):
                    if not _vague(pair):
                        # A definition that names the category confirms it.
                        confirmed = _defines(synset, pair.right)
                        yield pair._replace(score=pair.score * (1.25 if confirmed else 0.9))


def co_hyponyms(words: Salience) -> Iterator[Candidate]:
    """Pairs that share a parent or a grandparent, as dog and cat share carnivore."""
    families = defaultdict(list)
    for synset in words:
        if synset.topic in CONCRETE - {PERSON}:
            for ancestor, distance in synset.ancestors().items():
                if distance <= 2 and not VACUOUS.fullmatch(ancestor.words[0]):
                    families[ancestor, distance].append(synset)
    for (_, distance), family in families.items():
        if distance == 1 or len(family) <= 30:
            for one, other in combinations(family, 2):
                for pair in _cross(words, one, other, 0.95**distance):
                    if not _defines(one, pair.right) and not _defines(other, pair.left):
                        yield pair


def linked(words: Salience, symbols: tuple[str, ...]) -> Iterator[Candidate]:
    for synset in words:
        for symbol, target, joined in synset.pointers:
            if symbol in symbols:
                # Derivations are so many that they would crowd out the rest.
                for pair in _cross(words, synset, target, 0.75 if joined else 1.0):
                    if joined in (None, (pair.left, pair.right)) and not _vague(pair):
                        yield pair


def _cross(words: Salience, one: Synset, other: Synset, weight: float) -> Iterator[Candidate]:
    for (left, left_salience), (right, right_salience) in product(
        words.get(one, {}).items(), words.get(other, {}).items()
    ):
        yield Candidate(weight * left_salience * right_salience, left, right, one.word_class)


def _vague(pair: Candidate) -> bool:
    return bool(VACUOUS.fullmatch(pair.left) or VACUOUS.fullmatch(pair.right))


def _close_heads(synset: Synset) -> list[Synset]:
    """The head adjectives that a satellite adjective is a near synonym of.

    Colours and heads of large clusters are left out, since their satellites are examples of them.
    """
    heads = synset.follow(SIMILAR) if synset.is_satellite else []
    return [
        head
        for head in heads
        if len(head.follow(SIMILAR)) <= 60 and "chromatic" not in head.words[0]
    ]


def _defines(synset: Synset, word: str) -> bool:
    definition = " ".join(re.findall(r"[\w-]+", synset.gloss.partition('"')[0]))
    return f" {word} " in f" {definition} " or f" {word}s " in f" {definition} "
