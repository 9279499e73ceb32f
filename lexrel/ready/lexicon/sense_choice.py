"""In which sense a word is related to an answer, and how usual that answer is."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from lexrel.ready.lexicon.forms import words_of
from lexrel.ready.lexicon.meanings import Meanings
from lexrel.ready.lexicon.thesaurus import Thesaurus

# Word vectors support a link not at all below the first cosine, and fully from the second.
_FAR, _NEAR = 0.2, 0.55
# From this `support` on, a link joins usual senses.
_USUAL = 0.6
# A word in common makes two terms near whatever they mean, so their cosine counts only up to this.
_SHARING_A_WORD = 0.25


class Sense(NamedTuple):
    # WordNet's definition of the query's sense. It is empty if no link leads to the answer.
    definition: str = ""
    is_usual: bool = True
    # It is high for a familiar, near word with a direct link.
    salience: float = 1.0


def support(cosine: float, commonness: float) -> float:
    """Return a score from 0 to 1 that is low if words meet only in rare senses (can, fire).

    Common senses or near word vectors make it high, since WordNet's counts are few and dated.
    """
    return min(commonness**0.5 + max((cosine - _FAR) / (_NEAR - _FAR), 0.0), 1.0)


class SenseChooser:
    """Tells the `Sense` of each answer to a query.

    `agreement` says how far an answer's signed vector speaks for the relation, up to 1.
    """

    def __init__(
        self,
        thesaurus: Thesaurus,
        term: str,
        relation: str,
        word_class: str | None,
        agreement: Callable[[str], float],
    ) -> None:
        self._agreement = agreement
        self._thesaurus, self._term, self._word_class = thesaurus, term, word_class
        self._meanings = thesaurus.meanings_as(term, word_class)
        self._opposites = {entry for entry, _ in self._meanings.opposites}
        # For each sense of the term, the synsets to which the relation leads from it.
        self._reached = {
            synset: Meanings(thesaurus.senses, [reading._replace(synsets={synset: 1})]).reached(
                relation
            )
            for reading in self._meanings.readings
            for synset in reading.synsets
        }

    def _links(self, other: Meanings) -> Iterator[tuple[float, float, int]]:
        """Yield each link's commonness, its directness, and the term's sense where it starts."""
        for synset, reached in self._reached.items():
            for end in other.own.keys() & reached.keys():
                yield self._meanings.own[synset] * other.own[end], reached[end], synset

    def __call__(self, other: str) -> Sense:
        meanings = self._thesaurus.meanings_as(other, self._word_class)
        cosine = max(self._thesaurus.closeness(self._term, other), 0)
        if not set(words_of(self._term)).isdisjoint(words_of(other)):
            cosine = min(cosine, _SHARING_A_WORD)
        links = sorted(self._links(meanings), key=lambda link: link[0] * link[1])
        commonness, directness, synset = links[-1] if links else (0, 0, None)
        # WordNet's direct antonyms join two words, and so are surer than links between synsets.
        if not any(reading.entry in self._opposites for reading in meanings.readings):
            directness /= 2
        classes = self._meanings.classes, meanings.classes
        other_class = not links and all(classes) and not classes[0] & classes[1]
        link, agreement = (commonness * directness) ** 0.5, max(self._agreement(other), 0)
        return Sense(
            "" if synset is None else self._thesaurus.senses.definition(synset),
            support(cosine, commonness) >= _USUAL and not other_class,
            meanings.familiarity + 2 * cosine + link + agreement,
        )
