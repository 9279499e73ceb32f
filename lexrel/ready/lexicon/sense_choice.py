"""In which sense a term is related to another, and whether that is a usual one."""

from collections.abc import Iterator
from typing import NamedTuple

from lexrel.ready.lexicon.meanings import Meanings
from lexrel.ready.lexicon.thesaurus import Thesaurus

# Word vectors support a likeness not at all below the first cosine, and fully from the second.
_FAR, _NEAR = 0.2, 0.55
# From this `usualness` on, a sense counts as a usual one.
_USUAL = 0.8


class Sense(NamedTuple):
    # WordNet's definition of the query's sense. It is empty if no link leads to the answer.
    definition: str = ""
    is_usual: bool = True


def usualness(thesaurus: Thesaurus, left: str, right: str, commonness: float) -> float:
    """Return a score from 0 to 1 that is low if words meet only in rare senses (can, fire).

    Common senses or near word vectors make it high, since WordNet's counts are few and dated.
    """
    nearness = (thesaurus.closeness(left, right) - _FAR) / (_NEAR - _FAR)
    return min(commonness**0.5 + max(nearness, 0.0), 1.0)


class SenseChooser:
    def __init__(
        self, thesaurus: Thesaurus, term: str, relation: str, word_class: str | None
    ) -> None:
        self._thesaurus, self._term, self._word_class = thesaurus, term, word_class
        self._meanings = thesaurus.meanings_as(term, word_class)
        # For each sense of the term, the synsets to which the relation leads from it.
        self._reached = {
            synset: Meanings(thesaurus.senses, [reading._replace(synsets={synset: 1})]).reached(
                relation
            )
            for reading in self._meanings.readings
            for synset in reading.synsets
        }

    def _links(self, other: str) -> Iterator[tuple[float, int]]:
        """Yield each sense that leads to `other`, after how common it and the other's sense are."""
        own = self._thesaurus.meanings_as(other, self._word_class).own
        for synset, reached in self._reached.items():
            for end in own.keys() & reached.keys():
                yield self._meanings.own[synset] * own[end], synset

    def __call__(self, other: str) -> Sense:
        if not (links := list(self._links(other))):
            return Sense()
        commonness, synset = max(links, key=lambda link: link[0])
        usual = usualness(self._thesaurus, self._term, other, commonness) >= _USUAL
        return Sense(self._thesaurus.senses.definition(synset), usual)
