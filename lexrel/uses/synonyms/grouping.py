"""Builds synonym groups from pair probabilities, so that one wrong pair can't join two groups."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import NamedTuple, TypeAlias

Pair: TypeAlias = tuple[int, int]

# Merging two groups judges every pair across them, so their size is bounded.
MAX_GROUP = 50


class Link(NamedTuple):
    probability: float
    left: int
    right: int


def ordered(one: int, other: int) -> Pair:
    return min(one, other), max(one, other)


class Groups:
    """Terms, which are given as numbers, in groups that only grow."""

    def __init__(self) -> None:
        self._group_of: dict[int, tuple[int, ...]] = {}
        # Each pair that joined two groups, with those groups, in the order of joining.
        self._joins: list[tuple[Pair, tuple[int, ...], tuple[int, ...]]] = []

    def members(self, term: int) -> tuple[int, ...]:
        return self._group_of.get(term, (term,))

    def across(self, left: int, right: int) -> list[Pair]:
        """Return the pairs that joining the two terms' groups would add."""
        one, other = self.members(left), self.members(right)
        return [] if one == other else [ordered(*pair) for pair in product(one, other)]

    def join(self, left: int, right: int, is_apart: Callable[[Pair], bool]) -> Pair | None:
        """Join two terms' groups, unless a pair across them is apart. Then return that pair."""
        across = self.across(left, right)
        obstacle = next(filter(is_apart, sorted(across)), None)
        if across and not obstacle:
            one, other = self.members(left), self.members(right)
            self._joins.append(((left, right), one, other))
            self._group_of |= dict.fromkeys(one + other, one + other)
        return obstacle

    def joins_without(self, is_rejected: Callable[[Pair], bool]) -> Iterator[Pair]:
        """Yield the pairs that built the groups, less each that brought a rejected pair together.

        Those that are left build parts of the same groups, and a further rejection only removes
        more. So no rejection can cause a merge.
        """
        for pair, one, other in self._joins:
            if not any(is_rejected(ordered(*each)) for each in product(one, other)):
                yield pair

    def all(self) -> list[list[int]]:
        return sorted(map(sorted, set(self._group_of.values())))


class Grouping:
    """Groups terms by `judge`, which returns each pair's probability of being synonyms.

    `least` is the limit for a merge.
    """

    def __init__(self, judge: Callable[[list[Pair]], Iterable[float]], least: float) -> None:
        self._judge, self._least = judge, least
        self._probabilities: dict[Pair, float] = {}

    def links(self, pairs: Iterable[Pair]) -> list[Link]:
        """Return the pairs with their probabilities. The judge is asked about each only once."""
        pairs = list(pairs)
        if new := sorted({pair for pair in pairs if pair not in self._probabilities}):
            self._probabilities.update(zip(new, self._judge(new), strict=True))
        return [Link(self._probabilities[pair], *pair) for pair in pairs]

    def judged(self) -> list[Link]:
        return self.links(self._probabilities)

    def _agree(self, across: list[Pair]) -> bool:
        """Whether the pairs across two groups reach the limit on average, and each half of it."""
        for asked in (False, True):
            if asked:
                self.links(across)
            # Before asking, an unknown pair counts as sure, so that a hopeless merge costs nothing.
            scores = [self._probabilities.get(pair, 1.0) for pair in across]
            if min(scores) < self._least / 2 or sum(scores) < self._least * len(scores):
                return False
        return True

    def merge(self, candidates: set[Pair], is_apart: Callable[[Pair], bool]) -> Groups:
        """Merge the groups of the candidate pairs that reach the limit, the likeliest first."""
        groups = Groups()
        strong = (link for link in self.links(candidates) if link.probability >= self._least)
        for _, left, right in sorted(strong, key=lambda link: (-link.probability, link)):
            fits = len(groups.members(left)) + len(groups.members(right)) <= MAX_GROUP
            if fits and (across := groups.across(left, right)) and self._agree(across):
                groups.join(left, right, is_apart)
        return groups
