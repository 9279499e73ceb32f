"""Multiple-choice questions that ask for the opposite of a rare word, from Fallows' dictionary."""

import random
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from lexrel import sources
from lexrel.pairs.fallows import read_fallows

CHOICES = 5


class Question(NamedTuple):
    """A word, and the choices among which its opposite is to be found."""

    word: str
    # The right answer is the first.
    choices: list[str]


@cache
def fallows_entries() -> dict[str, dict[str, list[str]]]:
    """Return the terms that the dictionary lists under each headword, by their label."""
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for headword, term, label in read_fallows(sources.fetch("fallows/51155-0.txt")).pairs.rows():
        found[headword][label].append(term)
    return dict(found)


def entry_terms(word: str) -> list[str]:
    """Return all the synonyms and antonyms that the dictionary lists under a headword."""
    return [term for terms in fallows_entries().get(word, {}).values() for term in terms]


def make_questions(words: Sequence[str]) -> list[Question]:
    """Make a question for each word, from its first antonym and synonym and others' answers."""
    generator, answers = random.Random(0), [fallows_entries()[word]["antonym"][0] for word in words]
    made = []
    for word, answer in zip(words, answers, strict=True):
        related = {word, *entry_terms(word)}
        unrelated = sorted({a for a in answers if a not in related and word not in entry_terms(a)})
        synonym = fallows_entries()[word]["synonym"][0]
        made.append(Question(word, [answer, synonym, *generator.sample(unrelated, CHOICES - 2)]))
    return made
