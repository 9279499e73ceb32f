"""WordNet as arrays: each term's senses with how common they are, and the links among senses."""

from bisect import bisect_left
from collections.abc import Mapping
from enum import IntEnum
from functools import cached_property

import numpy as np

from lexrel.ready.packing import to_lines

WORD_CLASSES = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}
# A share from 0 to 1 is stored in a byte, in which this value stands for 1.
FULL = 255


class Link(IntEnum):
    """The kinds of link from one synset to another."""

    # These four lead to a hypernym, a holonym, an antonym and a near synonym.
    PARENT = 0
    WHOLE = 1
    OPPOSITE = 2
    ALIKE = 3
    # It leads from an adjective to the head of its cluster, as from huge to large.
    HEAD = 4
    # It leads from an adjective, such as red, to a cluster whose members exclude each other.
    FAMILY = 5


class Usage(IntEnum):
    """How much care a sense needs before it is suggested. A higher value needs more."""

    PLAIN = 0
    # The sense names a kind of person.
    PERSON = 1
    # The sense names people by their origin, faith, gender or disability.
    GROUP = 2
    # The sense concerns sex, the private parts or excretion.
    INTIMATE = 3
    # The sense is a slur, an insult or an obscenity.
    OFFENSIVE = 4


class Edges:
    """The edges of a directed graph, looked up by the node at which they start."""

    def __init__(self, starts: np.ndarray, ends: np.ndarray) -> None:
        self._order = np.argsort(starts, kind="stable").astype(np.int32)
        self._bounds = np.concatenate([[0], np.cumsum(np.bincount(starts))], dtype=np.int32).data
        self._ends = ends[self._order]

    def _span(self, start: int) -> slice:
        inside = start + 1 < len(self._bounds)
        return slice(self._bounds[start], self._bounds[start + 1]) if inside else slice(0)

    def __getitem__(self, start: int) -> list[int]:
        """Return the nodes at which the edges from `start` end."""
        return self._ends[self._span(start)].tolist()

    def rows(self, start: int) -> list[int]:
        """Return the positions of the edges from `start`, in the arrays that were given."""
        return self._order[self._span(start)].tolist()


def _place(ordered: list[str], word: str) -> int | None:
    """Return the position of a word in a sorted list, or None if the list lacks it."""
    place = bisect_left(ordered, word)
    return place if ordered[place : place + 1] == [word] else None


class Senses:
    """WordNet's terms, synsets and links, read from the arrays of senses.npz.

    Terms and synsets are given by number. A term's number is its position in the sorted `terms`.
    `classes` has the letter of each synset's word class.
    """

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._arrays = arrays
        self.terms = to_lines(arrays["terms"])
        self.classes = arrays["classes"].tobytes().decode()
        self._owners = np.repeat(np.arange(len(self.terms)), arrays["sense_counts"])
        self._of_term = Edges(self._owners, arrays["synsets"])
        self._links: dict[tuple[Link, bool], Edges] = {}
        self._opposites = Edges(*arrays["opposites"][:2])

    @cached_property
    def _solid(self) -> dict[str, int]:
        """The numbers of the terms that have spaces or marks, by their spelling without those."""
        text = self._arrays["terms"].tobytes().translate(None, b" -'.").decode()
        spellings = enumerate(zip(self.terms, text.splitlines(), strict=True))
        return {solid: number for number, (term, solid) in spellings if solid != term}

    @cached_property
    def _of_synset(self) -> Edges:
        return Edges(self._arrays["synsets"], self._owners)

    def number(self, term: str) -> int | None:
        """Return the number of the term that is spelt exactly so, or None if there is none."""
        return _place(self.terms, term)

    def number_ignoring_marks(self, solid: str) -> int | None:
        """Return the number of the term that is spelt `solid`, spaces and marks aside."""
        return self._solid.get(solid) if (number := self.number(solid)) is None else number

    def _weights(self, edges: Edges, start: int) -> dict[int, float]:
        """Return a term's synsets or a synset's terms, each with how common that sense is."""
        shares = (self._arrays["commonness"][edges.rows(start)] / FULL) ** 2
        return dict(zip(edges[start], shares.tolist(), strict=True))

    def synsets(self, term: int) -> dict[int, float]:
        """Return the term's synsets, each with its frequency relative to the commonest one."""
        return self._weights(self._of_term, term)

    def members(self, synset: int) -> dict[int, float]:
        """Return the synset's terms, each with how common this sense is for it, from 0 to 1."""
        return self._weights(self._of_synset, synset)

    def familiarity(self, term: int) -> float:
        """Return a score from 0, for a very rare word, to 1 for an everyday one."""
        return int(self._arrays["familiarity"][term]) / FULL

    @property
    def is_complete(self) -> bool:
        """Whether the file has all the arrays. One that an earlier release saved lacks some."""
        return "neighbours" in self._arrays

    @cached_property
    def _other_words(self) -> frozenset[str]:
        return frozenset(to_lines(self._arrays["other_words"]))

    def has_word(self, word: str) -> bool:
        """Whether the word is a term, or one of the common words and names that WordNet lacks."""
        return self.number(word) is not None or word in self._other_words

    @cached_property
    def look_alikes(self) -> frozenset[str]:
        """Rare words and names that are spelt like a known word, and used quite unlike it."""
        return frozenset(to_lines(self._arrays["look_alikes"]))

    @cached_property
    def _neighboured(self) -> list[str]:
        """The sorted words for which `web_neighbours` has an answer."""
        return to_lines(self._arrays["neighboured"])

    def web_neighbours(self, word: str) -> list[str]:
        """Return the terms that are used most like a name, a short form or a misspelling."""
        row = _place(self._neighboured, word)
        return [] if row is None else [self.terms[n] for n in self._arrays["neighbours"][row]]

    @cached_property
    def _definitions(self) -> list[str]:
        return to_lines(self._arrays["definitions"])

    def definition(self, synset: int) -> str:
        """Return WordNet's definition of the synset."""
        return self._definitions[synset]

    def usage(self, synset: int) -> Usage:
        """Return how much care the synset needs before it is suggested."""
        return Usage(self._arrays["usage"][synset])

    def is_vulgar(self, term: int) -> bool:
        """Whether it gives offence in any of its senses, as a slur or a swear word does."""
        return bool(self._arrays["vulgar"][term])

    def is_everyday_word(self, term: int) -> bool:
        """Whether it is an everyday word in lower case, and not only a name or an abbreviation."""
        return bool(self._arrays["ordinary"][term])

    def is_dictionary_word(self, term: int) -> bool:
        """Whether it has a vowel, and a sense in which WordNet writes it in lower case."""
        return bool(self._arrays["plain"][term])

    def follow(self, synset: int, link: Link, backwards: bool = False) -> list[int]:
        """Return the synsets that one kind of link leads to from this one, or comes from."""
        if (link, backwards) not in self._links:
            starts, ends = self._arrays[link.name]
            self._links[link, backwards] = Edges(ends, starts) if backwards else Edges(starts, ends)
        return self._links[link, backwards][synset]

    def opposites(self, term: int) -> list[tuple[int, int, int]]:
        """Return the direct antonyms as (other term, this term's synset, other term's synset)."""
        return [
            (a, b, c)
            for a, b, c in self._arrays["opposites"][1:].T[self._opposites.rows(term)].tolist()
        ]


def of_class(senses: Senses, synsets: dict[int, float], word_class: str) -> dict[int, float]:
    """Keep the synsets of one word class, which is given by its letter in WordNet."""
    return {s: weight for s, weight in synsets.items() if senses.classes[s] == word_class}
