"""Finds the names that negate each other, as Non-Metals does Metals, so that they get no edge."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from lexrel.ready.lexicon.thesaurus import Thesaurus
from lexrel.uses.taxonomy.model.names import ParsedName, parse_name
from lexrel.uses.taxonomy.model.shortlist import ParentProbabilities

# These words deny the word that follows them, and the word that they follow.
_BEFORE, _AFTER = ("non", "not", "no", "un", "anti", "without"), ("free", "less")
_NEGATED = re.compile("(?:non|un|anti)(.{3,})|(.{3,})(?:free|less)")
# These prefixes have other meanings too, as in insole, so the lexicon must call the two antonyms.
_MAYBE_NEGATED = re.compile("(?:i[lmnr]|dis|de|a)(.{3,})")
_SHORTEST_STEM = 4


class _Polarity(NamedTuple):
    """A name's words, split into those that it affirms and those that it denies."""

    name: ParsedName
    affirmed: set[str]
    denied: set[str]


def _stem_if_negated(thesaurus: Thesaurus, word: str) -> str | None:
    """Return the word that this one negates, as "salted" for "unsalted", or None."""
    if found := _NEGATED.fullmatch(word):
        return found[1] or found[2]
    found = _MAYBE_NEGATED.fullmatch(word)
    opposites = {entry for entry, _ in thesaurus.meanings(word).opposites} if found else ()
    return found[1] if found and thesaurus.entry(found[1]) in opposites else None


def _polarity(thesaurus: Thesaurus, term: str) -> _Polarity:
    name = parse_name(thesaurus, term)
    polarity = _Polarity(name, set(), set())
    for before, word, after in zip(("", *name.key), name.key, (*name.key[1:], ""), strict=False):
        if before in _BEFORE or after in _AFTER:
            polarity.denied.add(word)
        elif stem := _stem_if_negated(thesaurus, word):
            polarity.denied.add(stem)
        else:
            polarity.affirmed.add(word)
    return polarity


def _matches_any(word: str, others: Iterable[str]) -> bool:
    """Whether the word is one of the others, or is derived from one as metallic is from metal."""
    return any(word == o or (word.startswith(o) and len(o) >= _SHORTEST_STEM) for o in others)


def _contradicted(one: _Polarity, other: _Polarity) -> set[str]:
    """Return the words that `one` denies, if they are what `other` is about.

    "Non-Dairy Milk" may be a "Dairy Alternative", and "Fiction & Non-Fiction" takes both sides.
    """
    affirmed, heads = other.affirmed - other.denied, other.name.heads
    words = {word for word in one.denied - one.affirmed if _matches_any(word, affirmed)}
    return words if any(_matches_any(word, heads) for word in words | one.name.words) else set()


def negated_edges(
    thesaurus: Thesaurus, terms: Sequence[str], probabilities: ParentProbabilities
) -> Iterator[tuple[int, int]]:
    """Yield each term and possible parent of which one denies the other."""
    polarity = cache(lambda term: _polarity(thesaurus, terms[term]))
    likely = {t: up for t, options in probabilities.items() for up in options if options[up] > 0.5}

    def denies_an_ancestor(term: int, parent: int) -> bool:
        """Whether the term denies one of the parent's likely ancestors.

        That matters only for a bare denial: Non-Metals are no kind of any metal, while
        "Alcohol-Free Beer" is still a beer.
        """
        seen = {parent}
        while parent in likely and (parent := likely[parent]) not in seen:
            seen.add(parent)
            if _contradicted(polarity(term), polarity(parent)):
                return True
        return False

    for term, parents in probabilities.items():
        own = polarity(term)
        is_only_a_denial = own.denied and own.affirmed <= set(_BEFORE + _AFTER)
        for parent in parents:
            opposed = _contradicted(own, polarity(parent)) or _contradicted(polarity(parent), own)
            if opposed or (is_only_a_denial and denies_an_ancestor(term, parent)):
                yield term, parent
