"""A guessed tree, in which each term has several possible parents, and the clues that it gives."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from lexrel.uses.taxonomy.clues import Clues, TermList, cosines, saturated

# For each term, the probability of each parent that it may have.
Chances: TypeAlias = dict[int, dict[int, float]]


class Guess(NamedTuple):
    """A row for each term. Where it has too few candidates, its own number fills the row."""

    candidates: np.ndarray
    probabilities: np.ndarray

    def columns(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        return zip(self.candidates.T, self.probabilities.T, strict=True)

    def chances(self) -> Chances:
        rows = enumerate(zip(self.candidates.tolist(), self.probabilities.tolist(), strict=True))
        return {t: {parent: p for parent, p in zip(*row, strict=True) if p > 0} for t, row in rows}

    def of(self, terms: np.ndarray, parents: np.ndarray) -> np.ndarray:
        """Return the probability of each edge from one of `terms` to one of `parents`."""
        found = ((column[terms] == parents) * chances[terms] for column, chances in self.columns())
        return sum(found, np.zeros((), np.float32))

    def best(self, count: int) -> "Guess":
        order = np.argsort(-self.probabilities, axis=1, kind="stable")[:, :count]
        return Guess(*(np.take_along_axis(array, order, axis=1) for array in self))

    def handed_up(self, amounts: np.ndarray) -> np.ndarray:
        """Return for each term the expected sum of its children's rows of `amounts`."""
        total = np.zeros_like(amounts)
        for column, chances in self.columns():
            np.add.at(total, column, amounts * chances[:, None])
        return total

    def children(self) -> np.ndarray:
        """Return a column with each term's expected number of children."""
        return self.handed_up(np.ones((len(self.candidates), 1), np.float32))

    def clues(self, listed: TermList, candidates: np.ndarray) -> Clues:
        """Tell how general each candidate is in this list, and what else it is the parent of."""
        terms = np.arange(len(candidates))[:, None]
        own, children = self.of(terms, candidates), self.children()
        descendants = saturated(self.handed_up(1 + self.handed_up(1 + children)) / 3)
        # The term's own vote is taken out, so that a guess does not confirm itself.
        others = np.maximum(children[candidates, 0] - own, 0)
        family = self.handed_up(listed.centred)
        towards = cosines(listed.centred, family, candidates)
        squared_length = (family**2).sum(axis=1)[candidates] - 2 * own * towards + own**2
        votes = np.stack([self.of(n[:, None], candidates) for n in listed.neighbours.T], axis=2)
        steps = [(step[:, None], chance[:, None]) for step, chance in self.columns()]
        return {
            "guessed the other way": self.of(candidates, terms),
            "parent: children": saturated(others),
            "parent: has children": np.minimum(others, 1),
            "parent: descendants": descendants[candidates, 0],
            "parent: placed": self.probabilities.sum(axis=1)[candidates],
            "term: children": saturated(children),
            "term: descendants": descendants,
            "mean cosine with children": (towards - own) / (others + 0.5),
            "cosine with children": (towards - own) / np.sqrt(np.abs(squared_length) + 0.1),
            "votes of neighbours": votes.mean(axis=2) ** 0.5,
            "vote of nearest": (votes * np.maximum(listed.nearness[:, None], 0) ** 2).max(axis=2),
            "guessed grandparent": np.sum([p * self.of(up, candidates) for up, p in steps], axis=0),
            "guessed sibling": np.sum([p * self.of(candidates, up) for up, p in steps], axis=0),
        }
