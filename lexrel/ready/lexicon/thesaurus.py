"""Looks terms up, in whatever spelling or inflection they come."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import Protocol

from lexrel.ready.lexicon.amounts import amounts
from lexrel.ready.lexicon.forms import (
    PLURAL,
    S_TAGS,
    TAG_CLASSES,
    Forms,
    Inflected,
    regular_plural,
)
from lexrel.ready.lexicon.homographs import stands_alone
from lexrel.ready.lexicon.language import FUNCTION_WORDS
from lexrel.ready.lexicon.meanings import Meanings, Reading, Weights, overlap
from lexrel.ready.lexicon.senses import Senses

_REMEMBERED_TERMS = 8192
# A word such as shorts has its own entry, yet looks like an inflection. It counts as a separate
# word if its cosine with the lemma is below the first number, and as a form from the second on.
_APART, _TOGETHER = 0.3, 0.8
# These are the probabilities that such a word is only a form, at those two cosines.
# Forms like bedding, cooler and ground are words of their own more often than plurals are.
_AS_PLURAL, _AS_OTHER_FORM = (0.3, 1.0), (0.52, 0.75)
_IRREGULAR_PLURAL = 0.9
# Where the singular is seldom a noun, the plural is often a word of its own, as mains is.
_PLURAL_OF_ADJECTIVE = 0.6
# The table of inflections lacks abbreviations, so tvs is the plural of tv if they lie this near.
_SHORT_PLURAL, _SHORT_PLURAL_CLOSENESS = re.compile(r"(?<![^ -])[a-z]{2}s$"), 0.6
# Unlike dvds, a longer run of consonants such as https is seldom a plural.
_CONSONANTS = re.compile(r"\b[b-df-hj-np-tv-xz]{4,}$")


class WordVectors(Protocol):
    def __contains__(self, word: str) -> bool:
        """Whether the word has a vector of its own, and not just that of its lemma."""

    def closeness(self, one: str, other: str) -> float:
        """Return the terms' cosine, which is high for shoes / shoe and low for shorts / short."""


class Thesaurus:
    def __init__(self, senses: Senses, forms: Forms, vectors: WordVectors) -> None:
        self.senses, self.forms = senses, forms
        self.closeness, self.has_vector = vectors.closeness, vectors.__contains__
        self.is_spelt_right = lru_cache(_REMEMBERED_TERMS)(self._is_spelt_right)
        self.meanings = lru_cache(_REMEMBERED_TERMS)(self._meanings)
        self.bases = lru_cache(_REMEMBERED_TERMS)(self._bases)
        self.amounts = lru_cache(_REMEMBERED_TERMS)(partial(amounts, forms))

    def entry(self, term: str) -> int | None:
        number = self.senses.number(term)
        if number is None and not stands_alone(self, term):
            return self.senses.spelt(self.forms.spelling(term))
        return number

    def has_entry_or_vector(self, word: str) -> bool:
        """Whether it is known as it stands, and not only as another word's inflection."""
        return self.senses.number(word) is not None or self.has_vector(word)

    def is_in_vocabulary(self, word: str) -> bool:
        """Whether it is a known word, or an inflection of one."""
        lemmas = (found.lemma for found in self.forms.lemmas(word))
        return any(map(self.has_entry_or_vector, (word, *lemmas)))

    def _is_spelt_right(self, word: str) -> bool:
        """Whether it is a word or a name, in any inflection. Common misspellings are neither."""
        spellings = (word, *self.forms.respelt(word), *(f.lemma for f in self.forms.lemmas(word)))
        return word in FUNCTION_WORDS or any(map(self.senses.lists, spellings))

    def _entries(self, word: str) -> Iterator[int]:
        numbers = map(self.senses.number, (word, *(f.lemma for f in self.forms.lemmas(word))))
        return (number for number in numbers if number is not None)

    def is_ordinary(self, word: str) -> bool:
        """Whether it is an everyday word, or an inflection of one."""
        return word in FUNCTION_WORDS or any(map(self.senses.is_ordinary, self._entries(word)))

    def is_plain(self, word: str) -> bool:
        """Whether it is a word, however rare, and not only a name or an abbreviation."""
        return self.is_ordinary(word) or any(map(self.senses.is_plain, self._entries(word)))

    def _as_inflection(self, term: str, lemma: str, tag: str) -> float:
        """Return a score from 0 to 1 for how surely `term` is that inflection of `lemma`."""
        word, base = term.split(" ")[0], lemma.split(" ")[0]
        if word != base:
            term, lemma = word, base
        if _CONSONANTS.search(lemma):
            return 0.0
        if not self.has_entry_or_vector(term):
            return 1.0
        if tag == PLURAL and term == self.forms.inflect(lemma, tag) != regular_plural(lemma):
            return _IRREGULAR_PLURAL
        share = (self.closeness(term, lemma) - _APART) / (_TOGETHER - _APART)
        return min(max(share, 0.0), 1.0) * (1 if tag == PLURAL else _AS_OTHER_FORM[1])

    def lemmas(self, term: str) -> dict[Inflected, float]:
        lemmas = {found: self._as_inflection(term, *found) for found in self.forms.lemmas(term)}
        short = (
            None if lemmas or self.senses.number(term) is not None else _SHORT_PLURAL.search(term)
        )
        if short and self.closeness(short[0], short[0][:-1]) >= _SHORT_PLURAL_CLOSENESS:
            return {Inflected(term[:-1], PLURAL): 1.0}
        return lemmas

    def _as_form(self, lemma: str, tag: str, share: float) -> float:
        """Turn a score from `_as_inflection` into the probability that the term is only a form."""
        low, high = _AS_PLURAL if tag == PLURAL else _AS_OTHER_FORM
        # Even glasses lies fairly near to glass, so a plural needs a higher score.
        gain = share**2 if tag == PLURAL else share / high
        probability = 1.0 if share == 1 else low + (high - low) * gain
        classes = self.meanings(lemma).classes
        if tag in S_TAGS and classes and classes.isdisjoint("nv"):
            return min(
                probability, _AS_PLURAL[0] if lemma in FUNCTION_WORDS else _PLURAL_OF_ADJECTIVE
            )
        return probability

    def _bases(self, term: str) -> dict[str, float]:
        """Map the term's spelling and its lemmas' to the probability of being its base form."""
        found = self.lemmas(term).items()
        lemmas = sorted(
            (self._as_form(each.lemma, each.tag, share), each.lemma) for each, share in found
        )
        return {self.forms.spelling(base): p for p, base in [*lemmas, (1.0, term)]}

    def share_a_base(self, left: str, right: str) -> bool:
        return not self.bases(left).keys().isdisjoint(self.bases(right))

    def share_a_sense(self, left: str, right: str, least: float) -> bool:
        """Whether two terms share a sense whose weight is at least `least` of their commonest's."""
        one, other = self.meanings(left).synsets, self.meanings(right).synsets
        return bool(one and other) and (
            overlap(one, other) >= least * max(one.values()) * max(other.values())
        )

    def in_class(self, terms: Iterable[str], word_class: str | None) -> Iterator[str]:
        """Yield the terms that have a usual sense in the word class, or all if it is None."""
        return (t for t in terms if word_class is None or word_class in self.meanings(t).classes)

    def meanings_in_class(self, term: str, word_class: str | None) -> Meanings:
        """Return the term's meanings as if it had no senses outside the word class."""
        whole = self.meanings(term)
        if word_class is None:
            return whole
        top = max(
            (w for s, w in whole.synsets.items() if self.senses.classes[s] == word_class), default=0
        )
        readings = [
            reading._replace(synsets=self._of_class(reading.synsets, word_class, 1 / top))
            for reading in (whole.readings if top else ())
        ]
        return Meanings(self.senses, readings)

    def _of_class(self, synsets: Weights, word_class: str, scale: float = 1) -> Weights:
        return {s: w * scale for s, w in synsets.items() if self.senses.classes[s] == word_class}

    def _meanings(self, term: str) -> Meanings:
        readings = []
        if (entry := self.entry(term)) is not None:
            readings.append(Reading(entry, None, self.senses.of(entry)))
        for (lemma, tag), share in self.lemmas(term).items():
            if share and (entry := self.entry(lemma)) is not None:
                synsets = self._of_class(self.senses.of(entry), TAG_CLASSES[tag])
                if synsets:
                    # The inflection shows the class, so that class's senses count for more.
                    scale = share / max(synsets.values()) ** 0.5
                    readings.append(Reading(entry, tag, {s: w * scale for s, w in synsets.items()}))
        return Meanings(self.senses, readings)
