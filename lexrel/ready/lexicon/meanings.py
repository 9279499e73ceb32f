"""What a term may mean, and which other senses those meanings lead to."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple, TypeAlias

from lexrel.ready.lexicon.senses import Link, Senses

# Synsets, each with how readily a term calls it to mind, from 0 to 1.
Weights: TypeAlias = dict[int, float]

# A weight is multiplied by this for each further step along a link.
_STEP = 0.6
_MAX_STEPS_UP, _MAX_STEPS_DOWN = 8, 3
# A sense is a main one, or a usual one, if it has this share of the commonest sense's weight.
MAIN_SENSE, USUAL_SENSE = 0.5, 0.25


class Reading(NamedTuple):
    """One way to read a term: as an entry of the lexicon, in the inflection `tag` if any."""

    entry: int
    tag: str | None
    synsets: Weights


def max_weights(weighted: Iterable[tuple[int, float]]) -> Weights:
    found: Weights = {}
    for synset, weight in weighted:
        if weight > found.get(synset, 0):
            found[synset] = weight
    return found


def overlap(one: Mapping[int, float], other: Mapping[int, float]) -> float:
    return max((one[synset] * other[synset] for synset in one.keys() & other.keys()), default=0.0)


def _joined(*parts: Weights) -> Weights:
    return max_weights(item for part in parts for item in part.items())


def _fainter(weights: Weights) -> Weights:
    return {synset: weight * _STEP**2 for synset, weight in weights.items()}


class Meanings:
    def __init__(self, senses: Senses, readings: list[Reading]) -> None:
        self._senses, self.readings = senses, readings
        self.synsets = max_weights(item for reading in readings for item in reading.synsets.items())
        self.familiarity = max((senses.familiarity(r.entry) for r in readings), default=0.0)

    def step(self, start: Weights, link: Link, backwards: bool = False) -> Weights:
        follow = self._senses.follow
        return max_weights(
            (end, weight)
            for synset, weight in start.items()
            for end in follow(synset, link, backwards)
        )

    def _walk(self, link: Link, steps: int, backwards: bool = False) -> Weights:
        reached, front = [], self.synsets
        for taken in range(steps):
            front = self.step(front, link, backwards)
            reached += [(synset, weight * _STEP**taken) for synset, weight in front.items()]
        return max_weights(reached)

    @cached_property
    def ancestors(self) -> Weights:
        return self._walk(Link.PARENT, _MAX_STEPS_UP)

    @cached_property
    def wholes(self) -> Weights:
        return self._walk(Link.WHOLE, 2)

    @cached_property
    def heads(self) -> Weights:
        return self.step(self.synsets, Link.HEAD)

    @cached_property
    def alike(self) -> Weights:
        return _joined(self.heads, _fainter(self.step(self.synsets, Link.ALIKE)))

    @cached_property
    def cluster(self) -> Weights:
        """The term's senses and, with less weight, the heads of their adjective clusters."""
        return _joined(self.synsets, _fainter(self.heads))

    @cached_property
    def opposed(self) -> Weights:
        return self.step(self.cluster, Link.OPPOSITE)

    @cached_property
    def usual(self) -> list[int]:
        """The term's synsets without the rare ones."""
        least = USUAL_SENSE * max(self.synsets.values(), default=0)
        return [synset for synset, weight in self.synsets.items() if weight >= least]

    @cached_property
    def classes(self) -> set[str]:
        """The word classes whose first sense, which WordNet counts most often, is a usual one."""
        firsts = (
            {self._senses.classes[synset]: synset for synset in reversed(reading.synsets)}
            for reading in self.readings
        )
        return {name for first in firsts for name, synset in first.items() if synset in self.usual}

    @cached_property
    def families(self) -> Weights:
        """The term's families of adjectives and their opposites, so that greys count as colours."""
        own = self.step(self.synsets, Link.FAMILY)
        return _joined(own, self.step(own, Link.OPPOSITE))

    def _of_class(self, word_class: str) -> Weights:
        return {
            s: weight for s, weight in self.synsets.items() if self._senses.classes[s] == word_class
        }

    @cached_property
    def parents(self) -> Weights:
        """The direct hypernyms of its noun senses. Verbs that share one are too often synonyms."""
        return self.step(self._of_class("n"), Link.PARENT)

    @cached_property
    def verb_parents(self) -> Weights:
        return self.step(self._of_class("v"), Link.PARENT)

    @cached_property
    def opposites(self) -> dict[tuple[int, int], float]:
        """Direct antonyms, each as an entry and its synset."""
        found: dict[tuple[int, int], float] = {}
        for entry, _, synsets in self.readings:
            for other, synset, other_synset in self._senses.opposites(entry):
                key = other, other_synset
                found[key] = max(found.get(key, 0), synsets.get(synset, 0))
        return found

    def reached(self, relation: str) -> Weights:
        """Return the synsets whose members may stand in `relation` to this term."""

        def back(start: Weights, link: Link) -> Weights:
            return self.step(start, link, backwards=True)

        ways: dict[str, Callable[[], list[Weights]]] = {
            "synonym": lambda: [
                self.synsets,
                *map(
                    _fainter,
                    [
                        self.alike,
                        back(self.synsets, Link.HEAD),
                        self.verb_parents,
                        back(self._of_class("v"), Link.PARENT),
                    ],
                ),
            ],
            "antonym": lambda: [self.opposed, _fainter(back(self.opposed, Link.HEAD))],
            "hypernym": lambda: [self.ancestors],
            "hyponym": lambda: [self._walk(Link.PARENT, _MAX_STEPS_DOWN, backwards=True)],
            "sibling": lambda: [back(self.parents, Link.PARENT), back(self.families, Link.FAMILY)],
            "holonym": lambda: [self.wholes],
            "meronym": lambda: [self._walk(Link.WHOLE, 2, backwards=True)],
        }
        return _joined(*ways[relation]()) if relation in ways else {}
