"""Draws training pairs from candidates. Clearer ones are likelier, and none is drawn twice."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import polars as pl

from lexrel.pairs.wordnet.database import WordNet
from lexrel.pairs.wordnet.relations import Candidate, relations

# The label of a pair that is left to the teacher.
UNLABELLED = "unlabelled"
# A candidate's odds of being drawn grow with this power of its score.
_PREFERENCE = 4
_MAX_PAIRS_PER_WORD = 40
# A pair with one of these labels is kept if WordNet gives it only the listed relations. A pair with
# any other label is kept only if WordNet gives it none.
_TOLERATED = {"antonym": {"antonym", "hypernym", "hyponym"}, "synonym": {"synonym"}}
_TOLERATED |= {"hypernym": {"hypernym"}}


def clearest(pairs: pl.DataFrame, share: float) -> pl.DataFrame:
    """Return the first `share` of each kind's pairs. The clearest tend to be drawn first."""
    return pairs.filter((pl.int_range(pl.len()) / pl.len()).over("kind", "label") < share)


class PairSampler:
    """Collects training pairs in `by_kind`. It never takes a pair twice, or an `excluded` one.

    `counts` gives the most pairs that one call of `draw` takes for each kind.
    """

    def __init__(
        self,
        wordnet: WordNet,
        excluded: set[frozenset[str]],
        counts: Mapping[str, int],
        generator: random.Random,
    ) -> None:
        self.by_kind: dict[str, list[tuple[Candidate, str]]] = defaultdict(list)
        self._wordnet, self._taken = wordnet, set(excluded)
        self._counts, self._generator = counts, generator

    def _is_disputed(self, pair: Candidate, label: str) -> bool:
        """Whether WordNet gives the pair a relation that conflicts with the label."""
        known = pair.left in self._wordnet.senses and pair.right in self._wordnet.senses
        in_wordnet = relations(self._wordnet, pair.left, pair.right) if known else set()
        return not in_wordnet <= _TOLERATED.get(label, set())

    def draw(
        self, kind: str, label: str, candidates: Iterable[Candidate], verify: bool = True
    ) -> list[Candidate]:
        """Draw pairs of one kind, preferring those with high scores, and record them with `label`.

        With `verify`, a pair is skipped if WordNet contradicts the label.
        """
        # Sorting by these exponential keys gives a weighted sample without replacement.
        keyed = [
            (-math.log(1 - self._generator.random()) / pair.score**_PREFERENCE, pair)
            for pair in candidates
            if pair.score > 0
        ]
        drawn: list[Candidate] = []
        uses: Counter[str] = Counter()
        for _, pair in sorted(keyed):
            if len(drawn) == self._counts[kind]:
                break
            key = frozenset((pair.left, pair.right))
            if len(key) == 1 or key in self._taken:
                continue
            if max(uses[term] for term in key) >= _MAX_PAIRS_PER_WORD:
                continue
            if not (verify and self._is_disputed(pair, label)):
                drawn.append(pair)
                self._taken.add(key)
                uses.update(key)
        self.by_kind[kind] += [(pair, label) for pair in drawn]
        return drawn
