"""In which sense a word is related to an answer, and how usual that answer is."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from lexrel.ready.lexicon.forms import words_of
from lexrel.ready.lexicon.language import FUNCTION_WORDS
from lexrel.ready.lexicon.meanings import MAIN_SENSE, Meanings, Weights
from lexrel.ready.lexicon.senses import Link
from lexrel.ready.lexicon.thesaurus import Thesaurus

# Word vectors support a link not at all below the first cosine, and fully from the second.
_FAR, _NEAR = 0.2, 0.55
# From this much support by its link and by its vector, an answer is a usual one.
_USUAL = 0.6
# A word in common makes two terms near whatever they mean, so their cosine counts only up to this.
_SHARING_A_WORD = 0.25
# Unrelated words have cosines up to this.
_NO_FIT = 0.1


class Sense(NamedTuple):
    # WordNet's definition of the query's sense. It is empty if no link leads to the answer.
    definition: str = ""
    is_usual: bool = True
    # It is high for a familiar, near word with a direct link.
    salience: float = 1.0


class _Link(NamedTuple):
    # The query's sense, and how common it is.
    synset: int
    commonness: float
    # How common the answer's sense is.
    other_commonness: float
    directness: float

    @property
    def strength(self) -> float:
        return self.commonness * self.other_commonness**0.5 * self.directness


def _nearness(cosine: float) -> float:
    return max((cosine - _FAR) / (_NEAR - _FAR), 0.0)


def support(cosine: float, commonness: float) -> float:
    """Return a score from 0 to 1 that is low if words meet only in rare senses (can, fire).

    Common senses or near word vectors make it high, since WordNet's counts are few and dated.
    """
    return min(commonness**0.5 + _nearness(cosine), 1.0)


def _fit(thesaurus: Thesaurus, term: str, synset: int) -> float:
    """Return the term's cosine with the other words that name and define one of its senses."""
    senses = thesaurus.senses
    above = (*senses.follow(synset, Link.PARENT), *senses.follow(synset, Link.HEAD))
    members = (item for each in (synset, *above) for item in senses.members(each).items())
    names = (senses.terms[entry] for entry, share in members if share >= MAIN_SENSE)
    words = words_of(" ".join([*names, senses.definition(synset)]))
    telling = (w for w in words if w.isalpha() and w not in FUNCTION_WORDS)
    text = " ".join(word for word in telling if not thesaurus.share_a_base(word, term))
    return thesaurus.closeness(term, text) if text else 0.0


def _as_used_today(thesaurus: Thesaurus, term: str, meanings: Meanings) -> Weights:
    """Lower the weight of the senses that the term's vector does not fit.

    Where WordNet has few counts its order is nearly arbitrary: a screw is first of all a jailer.
    """
    fits = {synset: max(_fit(thesaurus, term, synset), _NO_FIT) for synset in meanings.synsets}
    best = max((fits[synset] for synset in meanings.usual), default=1)
    weights = {s: weight * min(fits[s] / best, 1) ** 2 for s, weight in meanings.synsets.items()}
    top = max(weights.values(), default=1)
    return {synset: weight / top for synset, weight in weights.items()}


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
        self._relation, self._agreement = relation, agreement
        self._thesaurus, self._term, self._word_class = thesaurus, term, word_class
        self._meanings = thesaurus.meanings_in_class(term, word_class)
        self._weights = _as_used_today(thesaurus, term, self._meanings)
        # For each sense of the term, the synsets to which the relation leads from it.
        self._reached = {
            synset: Meanings(thesaurus.senses, [reading._replace(synsets={synset: 1})]).reached(
                relation
            )
            for reading in self._meanings.readings
            for synset in reading.synsets
        }

    def _links(self, other: Meanings) -> Iterator[_Link]:
        for synset, reached in self._reached.items():
            for end in other.synsets.keys() & reached.keys():
                yield _Link(synset, self._weights[synset], other.synsets[end], reached[end])

    def __call__(self, other: str) -> Sense:
        meanings = self._thesaurus.meanings_in_class(other, self._word_class)
        cosine = max(self._thesaurus.closeness(self._term, other), 0)
        if not set(words_of(self._term)).isdisjoint(words_of(other)):
            cosine = min(cosine, _SHARING_A_WORD)
        agreement = max(self._agreement(other), 0)
        salience = meanings.familiarity + 2 * cosine + agreement
        link = max(self._links(meanings), key=lambda each: each.strength, default=None)
        is_good_guess = _nearness(cosine) + agreement / 2 >= _USUAL
        if link is None:
            return Sense("", is_good_guess, salience)
        # Whether it is the answer's usual sense matters less than that it is the query's.
        commonness = link.commonness * link.other_commonness**0.25
        # Vectors can't vouch for a synonym in a rare sense: that link is why they agree.
        is_usual = commonness**0.5 + _nearness(cosine) / 2 >= _USUAL or (
            is_good_guess and self._relation != "synonym"
        )
        salience += (link.strength / 2) ** 0.5
        return Sense(self._thesaurus.senses.definition(link.synset), is_usual, salience)
