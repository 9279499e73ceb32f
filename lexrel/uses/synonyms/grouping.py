"""Builds synonym groups from pair probabilities, so that one wrong pair can't join two groups.

Terms are given by their positions in a list.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import NamedTuple, TypeAlias

Pair: TypeAlias = tuple[int, int]

# Merging two groups judges every pair across them, so their size is bounded.
MAX_GROUP = 50


class ScoredPair(NamedTuple):
    """A pair with its probability of being synonyms, by which it sorts."""

    probability: float
    left: int
    right: int


def ordered(one: int, other: int) -> Pair:
    """Return the pair with the lower position first, which is how pairs are looked up."""
    return min(one, other), max(one, other)


class Groups:
    """Disjoint groups of terms. Each term starts alone, and groups only grow."""

    def __init__(self) -> None:
        self._group_of: dict[int, tuple[int, ...]] = {}
        # Each pair that joined two groups, with all the pairs across them, in the order of joining.
        self._joins: list[tuple[Pair, list[Pair]]] = []

    def members(self, term: int) -> tuple[int, ...]:
        """Return the terms of this term's group, including itself."""
        return self._group_of.get(term, (term,))

    def across(self, left: int, right: int) -> list[Pair]:
        """Return the pairs that joining the two terms' groups would add."""
        one, other = self.members(left), self.members(right)
        return [] if one == other else [ordered(*pair) for pair in product(one, other)]

    def join(self, left: int, right: int, is_forbidden: Callable[[Pair], bool]) -> Pair | None:
        """Join two terms' groups, unless a pair across them is forbidden. Then return that pair."""
        across = self.across(left, right)
        obstacle = next(filter(is_forbidden, sorted(across)), None)
        if across and not obstacle:
            self._joins.append(((left, right), across))
            members = self.members(left) + self.members(right)
            self._group_of |= dict.fromkeys(members, members)
        return obstacle

    def joins_without(self, is_rejected: Callable[[Pair], bool]) -> Iterator[Pair]:
        """Yield the pairs that built the groups, except any that brought a rejected pair together.

        Replaying them builds parts of the same groups. So rejecting a pair can split a group, but
        can never cause a new merge.
        """
        return (pair for pair, across in self._joins if not any(map(is_rejected, across)))

    def all(self) -> list[list[int]]:
        """Return the groups of two terms or more, sorted."""
        return sorted(map(sorted, set(self._group_of.values())))


class Grouping:
    """Agglomerative clustering by average linkage, which asks for a probability only when needed.

    `judge` returns each pair's probability of being synonyms, and a merge needs `threshold`.
    """

    def __init__(self, judge: Callable[[list[Pair]], Iterable[float]], threshold: float) -> None:
        self._judge, self._threshold = judge, threshold
        self._probabilities: dict[Pair, float] = {}

    def score(self, pairs: Iterable[Pair]) -> list[ScoredPair]:
        """Return the pairs with their probabilities. The judge is asked about each only once."""
        pairs = list(pairs)
        if new := sorted({pair for pair in pairs if pair not in self._probabilities}):
            self._probabilities.update(zip(new, self._judge(new), strict=True))
        return [ScoredPair(self._probabilities[pair], *pair) for pair in pairs]

    def judged(self) -> list[ScoredPair]:
        """Return all the pairs that the judge has been asked about."""
        return self.score(self._probabilities)

    def _could_merge(self, across: list[Pair]) -> bool:
        """Whether the pairs across two groups reach the threshold on average, and each half of it.

        A pair that has not been judged yet counts as certain.
        """
        scores = [self._probabilities.get(pair, 1.0) for pair in across]
        return min(scores) >= self._threshold / 2 and sum(scores) >= self._threshold * len(scores)

    def merge(self, candidates: set[Pair], is_forbidden: Callable[[Pair], bool]) -> Groups:
        """Merge the groups of the candidate pairs that reach the threshold, the likeliest first."""
        groups = Groups()
        strong = (each for each in self.score(candidates) if each.probability >= self._threshold)
        for _, left, right in sorted(strong, key=lambda each: (-each.probability, each)):
            fits = len(groups.members(left)) + len(groups.members(right)) <= MAX_GROUP
            # The test runs once before the remaining pairs are judged, to skip a hopeless merge.
            if fits and (across := groups.across(left, right)) and self._could_merge(across):
                self.score(across)
                if self._could_merge(across):
                    groups.join(left, right, is_forbidden)
        return groups
