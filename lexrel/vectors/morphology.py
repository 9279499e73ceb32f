"""An unknown word's vector, from the known words of which it is made."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from lexrel.vectors.affixes import NEUTRAL_ENDINGS, PREFIXES, SHORTEST_STEM, SUFFIXES, root, stems
from lexrel.vectors.lexicon import Lexicon, exact
from lexrel.vectors.table import Matrix, unit_length

LONGEST_WORD = 40
MOST_AFFIXES = 3
SHORTEST_EXAMPLE_STEM = 4
SHORTEST_SHARED_ROOT = 5
FEWEST_EXAMPLES, MOST_EXAMPLES = 8, 300
# A reading is one way to build the word from known ones. Its weight is e to the power of the number
# of letters that those explain, less one of these costs.
RELATIVE_COST = 1.5
COMPOUND_COST = 6.0

# A unit vector, and the logarithm of its weight.
Reading = tuple[Matrix, float]


class Morphology:
    """Averages a word's readings: stem and affixes, relatives, or a compound of two words.

    An affix adds the mean step from stem to derived word among the lexicon's own words. So `unX`
    lies from `X` as `unkind` lies from `kind`; the word `un` would be no guide to that.
    """

    def __init__(self, lexicon: Lexicon, arbitrary: Callable[[str], Matrix]) -> None:
        self._lexicon = lexicon
        self._arbitrary = arbitrary
        self._steps: dict[str, Matrix] = {}

    def direction(self, word: str) -> Matrix | None:
        readings = list(self._readings(word, MOST_AFFIXES)) if len(word) <= LONGEST_WORD else []
        if not readings:
            return None
        vectors, scores = zip(*readings, strict=True)
        mean = np.average(vectors, axis=0, weights=np.exp(scores))
        return unit_length(mean.astype(np.float32))

    def _readings(self, word: str, affixes_left: int) -> Iterator[Reading]:
        if (relatives := self._relatives(word)) is not None:
            yield relatives, len(word) - RELATIVE_COST
        yield from self._compounds(word)
        for affix in PREFIXES + SUFFIXES if affixes_left else ():
            if rest := root(word, affix):
                for vector, score in self._bases(rest, affix, affixes_left - 1):
                    yield unit_length(vector + self._step(affix)), score

    def _bases(self, rest: str, affix: str, affixes_left: int) -> Iterator[Reading]:
        stem = self._stem(rest, affix)
        if stem is not None:
            yield stem, len(rest)
            return
        if (relatives := self._relatives(rest)) is not None:
            yield relatives, len(rest) - RELATIVE_COST
        for spelling in stems(rest, affix):
            yield from self._readings(spelling, affixes_left)

    def _stem(self, rest: str, affix: str) -> Matrix | None:
        rows = (self._unit(spelling) for spelling in stems(rest, affix))
        return next((row for row in rows if row is not None), None)

    def _relatives(self, rest: str) -> Matrix | None:
        """The mean direction of the known words that share this root, or None.

        For example, `vociferous` and `vociferously` stand in for the missing stem of
        `vociferation`.
        """
        if len(rest) < SHORTEST_SHARED_ROOT:
            return None
        shared = rest.removesuffix("e")
        rows = [self._unit(shared + ending) for ending in NEUTRAL_ENDINGS]
        found = [row for row in rows if row is not None]
        return unit_length(np.mean(found, axis=0)) if found else None

    def _compounds(self, word: str) -> Iterator[Reading]:
        for cut in range(SHORTEST_STEM, len(word) - SHORTEST_STEM + 1):
            head, tail = word[:cut], word[cut:]
            if f"{head}-" in PREFIXES or f"-{tail}" in SUFFIXES:
                continue
            first, second = self._unit(head), self._unit(tail)
            if first is not None and second is not None:
                # In a large lexicon, nearly any three letters are a word by accident.
                score = min(len(word) - COMPOUND_COST, 2 * min(len(head), len(tail)) - 3)
                yield unit_length(len(head) * first + len(tail) * second), score

    def _step(self, affix: str) -> Matrix:
        if affix not in self._steps:
            steps = list(self._examples(affix))
            # With too few examples, any fixed step still keeps the word apart from its stem.
            enough = len(steps) >= FEWEST_EXAMPLES
            step = np.mean(steps, axis=0) if enough else self._arbitrary(affix) / 2
            self._steps[affix] = step.astype(np.float32)
        return self._steps[affix]

    def _examples(self, affix: str) -> Iterator[Matrix]:
        bears, letters = (str.endswith if affix[0] == "-" else str.startswith), affix.strip("-")
        words = [word for word in self._plain_words if bears(word, letters)]
        for word in words[:: len(words) // (4 * MOST_EXAMPLES) + 1]:
            # Short stems are mostly accidents, such as un-der.
            if len(rest := root(word, affix) or "") >= SHORTEST_EXAMPLE_STEM:
                stem, derived = self._stem(rest, affix), self._unit(word)
                if stem is not None and derived is not None:
                    yield derived - stem

    @cached_property
    def _plain_words(self) -> list[str]:
        return sorted(word for word in self._lexicon.sample() if word.islower() and word.isalpha())

    def _unit(self, word: str) -> Matrix | None:
        row = exact(self._lexicon, word)
        return None if row is None else unit_length(row)
