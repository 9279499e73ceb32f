"""Estimates an unknown word's vector from the known words that it is made of."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from lexrel.vectors import affixes
from lexrel.vectors.lexicon import Lexicon, exact_row
from lexrel.vectors.table import Matrix, unit_length

# A longer word is not analysed, and no analysis strips more affixes than this.
MAX_WORD_LENGTH = 40
MAX_AFFIXES = 3
# An affix's offset is learnt from derived words whose stem has at least this many letters.
MIN_EXAMPLE_STEM = 4
# Words count as relatives only if they share at least this many letters.
MIN_SHARED_ROOT = 5
# An offset needs the first number of examples. Sampling leaves roughly the second, at most.
MIN_EXAMPLES, MAX_EXAMPLES = 8, 300
# An analysis is one way to build a word from known words. Its log weight is the number of letters
# that the known words explain. Relatives and compounds are less sure, so they pay these costs.
RELATIVE_COST = 1.5
COMPOUND_COST = 6.0

# The unit vector that an analysis gives, and its log weight.
Analysis = tuple[Matrix, float]


class Morphology:
    """Averages a word's analyses: as a stem with affixes, by its relatives, or as a compound.

    An affix adds the mean offset from stem to derived word among the lexicon's own words. So `unX`
    lies from `X` as `unkind` lies from `kind`; the vector of the word `un` would be no guide to
    that. For an affix with too few examples, `fallback` gives a fixed vector in its place.
    """

    def __init__(self, lexicon: Lexicon, fallback: Callable[[str], Matrix]) -> None:
        self._lexicon = lexicon
        self._fallback = fallback
        self._offsets: dict[str, Matrix] = {}

    def direction(self, word: str) -> Matrix | None:
        """The weighted mean of the word's analyses, at unit length, or None if it has none."""
        analyses = list(self._analyses(word, MAX_AFFIXES)) if len(word) <= MAX_WORD_LENGTH else []
        if not analyses:
            return None
        vectors, scores = zip(*analyses, strict=True)
        mean = np.average(vectors, axis=0, weights=np.exp(scores))
        return unit_length(mean.astype(np.float32))

    def _analyses(self, word: str, affixes_left: int) -> Iterator[Analysis]:
        """Yield every analysis of the word that strips at most `affixes_left` affixes."""
        if (relatives := self._relatives(word)) is not None:
            yield relatives, len(word) - RELATIVE_COST
        yield from self._compounds(word)
        for affix in affixes.PREFIXES + affixes.SUFFIXES if affixes_left else ():
            if rest := affixes.strip_affix(word, affix):
                for vector, score in self._base_analyses(rest, affix, affixes_left - 1):
                    yield unit_length(vector + self._offset(affix)), score

    def _base_analyses(self, rest: str, affix: str, affixes_left: int) -> Iterator[Analysis]:
        """Yield the analyses of what is left of a word without `affix`.

        If that is a known word, it is the only analysis.
        """
        stem = self._stem_vector(rest, affix)
        if stem is not None:
            yield stem, len(rest)
            return
        if (relatives := self._relatives(rest)) is not None:
            yield relatives, len(rest) - RELATIVE_COST
        for spelling in affixes.stem_spellings(rest, affix):
            yield from self._analyses(spelling, affixes_left)

    def _stem_vector(self, rest: str, affix: str) -> Matrix | None:
        """The unit vector of the likeliest known spelling of `rest`, or None."""
        rows = (self._unit_vector(spelling) for spelling in affixes.stem_spellings(rest, affix))
        return next((row for row in rows if row is not None), None)

    def _relatives(self, rest: str) -> Matrix | None:
        """The mean direction of the known words that share this root, or None.

        For example, `vociferous` and `vociferously` stand in for the missing stem of
        `vociferation`.
        """
        if len(rest) < MIN_SHARED_ROOT:
            return None
        shared = rest.removesuffix("e")
        rows = [self._unit_vector(shared + ending) for ending in affixes.NEUTRAL_ENDINGS]
        found = [row for row in rows if row is not None]
        return unit_length(np.mean(found, axis=0)) if found else None

    def _compounds(self, word: str) -> Iterator[Analysis]:
        """Yield an analysis for each way to cut the word into two known words."""
        for cut in range(affixes.MIN_STEM_LENGTH, len(word) - affixes.MIN_STEM_LENGTH + 1):
            head, tail = word[:cut], word[cut:]
            if f"{head}-" in affixes.PREFIXES or f"-{tail}" in affixes.SUFFIXES:
                continue
            first, second = self._unit_vector(head), self._unit_vector(tail)
            if first is not None and second is not None:
                # In a large lexicon, nearly any three letters are a word by accident.
                score = min(len(word) - COMPOUND_COST, 2 * min(len(head), len(tail)) - 3)
                yield unit_length(len(head) * first + len(tail) * second), score

    def _offset(self, affix: str) -> Matrix:
        """The mean offset that the affix adds to a stem's unit vector. It is computed once."""
        if affix not in self._offsets:
            offsets = list(self._example_offsets(affix))
            # With too few examples, any fixed offset still keeps the word apart from its stem.
            enough = len(offsets) >= MIN_EXAMPLES
            offset = np.mean(offsets, axis=0) if enough else self._fallback(affix) / 2
            self._offsets[affix] = offset.astype(np.float32)
        return self._offsets[affix]

    def _example_offsets(self, affix: str) -> Iterator[Matrix]:
        """Yield the offset from stem to derived word for a sample of the words with the affix."""
        has_affix = str.endswith if affix[0] == "-" else str.startswith
        letters = affix.strip("-")
        words = [word for word in self._lowercase_words if has_affix(word, letters)]
        for word in words[:: len(words) // (4 * MAX_EXAMPLES) + 1]:
            # Short stems are mostly accidents, such as un-der.
            if len(rest := affixes.strip_affix(word, affix) or "") >= MIN_EXAMPLE_STEM:
                stem, derived = self._stem_vector(rest, affix), self._unit_vector(word)
                if stem is not None and derived is not None:
                    yield derived - stem

    @cached_property
    def _lowercase_words(self) -> list[str]:
        return sorted(word for word in self._lexicon.sample() if word.islower() and word.isalpha())

    def _unit_vector(self, word: str) -> Matrix | None:
        row = exact_row(self._lexicon, word)
        return None if row is None else unit_length(row)
