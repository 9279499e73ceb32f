"""Builds synonym groups from pair probabilities, so that one wrong pair can't join two groups."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, combinations, product
from typing import NamedTuple, TypeAlias

Pair: TypeAlias = tuple[int, int]
# A unit is a set of terms that the user has called synonyms. Most units hold a single term.
Unit: TypeAlias = tuple[int, ...]

# Merging two groups judges every pair across them, so their size is bounded.
MAX_GROUP = 50


class Link(NamedTuple):
    probability: float
    left: int
    right: int


def ordered(one: int, other: int) -> Pair:
    return min(one, other), max(one, other)


class Grouping:
    """Groups terms, which are given as numbers.

    `judge` returns each pair's probability of being synonyms, `apart` holds the pairs that may
    never share a group, and `least` is the limit for a merge.
    """

    def __init__(
        self, judge: Callable[[list[Pair]], Iterable[float]], apart: set[Pair], least: float
    ) -> None:
        self._judge, self._apart, self._least = judge, apart, least
        self._probabilities: dict[Pair, float] = {}
        self._group_of: dict[int, tuple[Unit, ...]] = {}

    def _ask(self, pairs: Iterable[Pair]) -> None:
        new = sorted({pair for pair in pairs if pair not in self._probabilities})
        self._probabilities.update(zip(new, self._judge(new), strict=True))

    def _group(self, term: int) -> tuple[Unit, ...]:
        return self._group_of.get(term, ((term,),))

    def members(self, term: int) -> list[int]:
        return list(chain(*self._group(term)))

    def _keep(self, group: tuple[Unit, ...]) -> None:
        self._group_of.update((term, group) for unit in group for term in unit)

    def _across(self, one: Sequence[Unit], other: Sequence[Unit]) -> list[list[Pair]]:
        return [[ordered(*pair) for pair in product(*units)] for units in product(one, other)]

    def _obstacle(self, across: list[list[Pair]]) -> Pair | None:
        return min(
            (pair for pairs in across for pair in pairs if pair in self._apart), default=None
        )

    def bind(self, pairs: Iterable[Pair]) -> dict[Pair, Pair]:
        """Join terms whatever the model says, unless that would join two that must stay apart.

        It returns each pair that was not joined, with the two terms that stood in its way.
        """
        refused = {}
        for left, right in pairs:
            one, other = self._group(left), self._group(right)
            if one == other:
                continue
            if obstacle := self._obstacle(self._across(one, other)):
                refused[left, right] = obstacle
            else:
                self._keep((tuple(chain(*one, *other)),))
        return refused

    def _agree(self, across: list[list[Pair]]) -> bool:
        """Whether the pairs across two groups reach the limit on average, and each half of it."""
        for asked in (False, True):
            if asked:
                self._ask(pair for pairs in across for pair in pairs)
            # Before asking, an unknown pair counts as sure, so that a hopeless merge costs nothing.
            scores = [max(self._probabilities.get(pair, 1.0) for pair in pairs) for pairs in across]
            if min(scores) < self._least / 2 or sum(scores) < self._least * len(scores):
                return False
        return True

    def merge(self, candidates: set[Pair]) -> None:
        """Merge the groups of the candidate pairs that reach the limit, the likeliest first."""
        self._ask(candidates)
        strong = [pair for pair in candidates if self._probabilities[pair] >= self._least]
        for left, right in sorted(strong, key=lambda pair: (-self._probabilities[pair], pair)):
            one, other = self._group(left), self._group(right)
            if one != other and len(one) + len(other) <= MAX_GROUP:
                across = self._across(one, other)
                if not self._obstacle(across) and self._agree(across):
                    self._keep(one + other)

    def groups(self) -> list[list[int]]:
        distinct = set(self._group_of.values())
        return sorted(sorted(term for unit in group for term in unit) for group in distinct)

    def judged(self) -> list[Link]:
        return [Link(probability, *pair) for pair, probability in self._probabilities.items()]

    def links(self, wanted: Callable[[Pair], bool] = bool) -> list[Link]:
        """Return the merged pairs, or those of them that are `wanted`, the least probable first."""
        pairs = [pair for group in self.groups() for pair in filter(wanted, combinations(group, 2))]
        self._ask(pairs)
        return sorted(Link(self._probabilities[pair], *pair) for pair in pairs)
