"""Finds the names that deny each other, though one ends in the other: Non-Metals and Metals."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from lexrel.ready.lexicon.thesaurus import Thesaurus
from lexrel.uses.taxonomy.guess import Chances
from lexrel.uses.taxonomy.names import Name, read_name

_BEFORE, _AFTER = ("non", "not", "no", "un", "anti", "without"), ("free", "less")
_NEGATED = re.compile("(?:non|un|anti)(.{3,})|(.{3,})(?:free|less)")
# These prefixes have other meanings too, as in insole, so the lexicon must call the two antonyms.
_MAYBE_NEGATED = re.compile("(?:i[lmnr]|dis|de|a)(.{3,})")


class _Stance(NamedTuple):
    name: Name
    affirmed: set[str]
    denied: set[str]


def _stem_if_negated(thesaurus: Thesaurus, word: str) -> str | None:
    if found := _NEGATED.fullmatch(word):
        return found[1] or found[2]
    found = _MAYBE_NEGATED.fullmatch(word)
    opposites = {entry for entry, _ in thesaurus.meanings(word).opposites} if found else ()
    return found[1] if found and thesaurus.entry(found[1]) in opposites else None


def _stance(thesaurus: Thesaurus, term: str) -> _Stance:
    stance = _Stance(name := read_name(thesaurus, term), set(), set())
    for before, word, after in zip(("", *name.key), name.key, (*name.key[1:], ""), strict=False):
        if before in _BEFORE or after in _AFTER:
            stance.denied.add(word)
        elif stem := _stem_if_negated(thesaurus, word):
            stance.denied.add(stem)
        else:
            stance.affirmed.add(word)
    return stance


def _denies(one: _Stance, other: _Stance) -> bool:
    """Whether `one` denies what `other` is about. "Non-Dairy Milk" may be a "Dairy Alternative"."""
    # A name such as "Fiction & Non-Fiction" takes both sides.
    disputed = (one.denied - one.affirmed) & (other.affirmed - other.denied)
    return bool(disputed) and not other.name.heads.isdisjoint(disputed | one.name.words)


def negations(
    thesaurus: Thesaurus, terms: Sequence[str], chances: Chances
) -> Iterator[tuple[int, int]]:
    """Yield each term and possible parent of which one denies the other."""
    stance = cache(lambda term: _stance(thesaurus, terms[term]))
    for term, parents in chances.items():
        for parent in parents:
            if _denies(stance(term), stance(parent)) or _denies(stance(parent), stance(term)):
                yield term, parent
