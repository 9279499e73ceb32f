"""Looks terms up, in whatever spelling or inflection they come."""

from collections.abc import Callable
from functools import lru_cache

from lexrel.lexicons.thesaurus.forms import PLURAL, TAG_CLASSES, Forms, Inflected, regular_plural
from lexrel.lexicons.thesaurus.meanings import Meanings, Reading, Weights
from lexrel.lexicons.thesaurus.senses import Senses

_REMEMBERED_TERMS = 8192
# A word with an entry of its own is not a form at the first closeness, and surely at the second.
_APART, _TOGETHER = 0.3, 0.8
# The probability that such a word and its lemma are forms of one word, at those two points.
# Bedding, cooler and ground are more often words of their own than plurals are.
_AS_PLURAL, _AS_OTHER_FORM = (0.3, 1.0), (0.52, 0.75)
_IRREGULAR_PLURAL = 0.9


class Thesaurus:
    def __init__(
        self, senses: Senses, forms: Forms, closeness: Callable[[str, str], float]
    ) -> None:
        """`closeness` is the cosine of two terms. It tells shoes / shoe from shorts / short."""
        self.senses, self.forms, self.closeness = senses, forms, closeness
        self.meanings = lru_cache(_REMEMBERED_TERMS)(self._meanings)
        self.bases = lru_cache(_REMEMBERED_TERMS)(self._bases)

    def entry(self, term: str) -> int | None:
        number = self.senses.number(term)
        return self.senses.spelt(self.forms.spelling(term)) if number is None else number

    def _as_inflection(self, term: str, lemma: str, tag: str) -> float:
        """How surely `term` is that inflection of `lemma`."""
        word, base = term.split(" ")[0], lemma.split(" ")[0]
        if word != base:
            term, lemma = word, base
        if self.senses.number(term) is None:
            return 1.0
        if tag == PLURAL and term == self.forms.inflect(lemma, tag) != regular_plural(lemma):
            return _IRREGULAR_PLURAL
        share = (self.closeness(term, lemma) - _APART) / (_TOGETHER - _APART)
        return min(max(share, 0.0), 1.0) * (1 if tag == PLURAL else _AS_OTHER_FORM[1])

    def lemmas(self, term: str) -> dict[Inflected, float]:
        return {found: self._as_inflection(term, *found) for found in self.forms.lemmas(term)}

    def _bases(self, term: str) -> dict[str, float]:
        """The spellings of the term and of its lemmas, each with how surely it is the term's."""
        lemmas = []
        for (lemma, tag), share in self.lemmas(term).items():
            low, high = _AS_PLURAL if tag == PLURAL else _AS_OTHER_FORM
            lemmas.append((1.0 if share == 1 else low + (high - low) * share / high, lemma))
        return {self.forms.spelling(base): p for p, base in [*sorted(lemmas), (1.0, term)]}

    def meanings_as(self, term: str, word_class: str | None) -> Meanings:
        """As if the term had no senses of another class."""
        whole = self.meanings(term)
        if word_class is None:
            return whole
        top = max(
            (w for s, w in whole.own.items() if self.senses.classes[s] == word_class), default=0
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
