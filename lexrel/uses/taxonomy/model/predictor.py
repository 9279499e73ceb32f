"""Predicts the parents of a list's terms, after adapting to the edges that are already known."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np

from lexrel.uses.answers import Answerer
from lexrel.uses.taxonomy.model.adaptation import HeldOutLeaves, adapt_scorer
from lexrel.uses.taxonomy.model.pair_judge import PairJudge
from lexrel.uses.taxonomy.model.shortlist import ParentProbabilities, Shortlist
from lexrel.uses.taxonomy.model.term_list import TermList
from lexrel.uses.taxonomy.model.weights import judge_kind, shipped_weights, stack_features

# The second round is adapted to at most this many of a tree's leaves.
_MAX_LEAVES = 500
# Known edges are held out in up to this many folds, so that the rest of the tree is nearly whole.
_FOLDS = 10


class ParentPredictor:
    """Runs both rounds with the shipped weights. It knows a term by its position in the list.

    `known` gives the parents that are settled. A term that is its own parent there is at the top.
    """

    def __init__(
        self, answerer: Answerer, term_list: TermList, known: Mapping[int, int], root: int | None
    ) -> None:
        self._term_list, self._known, self._root = term_list, known, root
        self._judge = PairJudge(answerer, term_list)
        self._first, self._second, _ = shipped_weights(judge_kind(answerer.judge))
        # In this order siblings stand together, and so fall into different folds.
        edges = sorted((parent, term) for term, parent in known.items() if term != parent)
        self._placed = [term for parent, term in edges if parent in known]

    def _first_round(self, terms: Sequence[int], required: Mapping[int, int] = {}) -> Shortlist:
        """Return the terms' candidates for the second round, with their own known edges hidden."""
        hidden = set(terms)
        known = {term: parent for term, parent in self._known.items() if term not in hidden}
        shortlist = Shortlist(self._term_list, terms, known, self._root, required)
        shortlist.narrow(self._first.probabilities(shortlist), self._judge)
        return shortlist

    def _folds(self, terms: Sequence[int]) -> list[Sequence[int]]:
        count = min(len(terms), ceil(_FOLDS * len(terms) / max(len(self._known), 1)))
        return [terms[start::count] for start in range(count)]

    def fit(self) -> tuple[int, int]:
        """Adapt to held-out leaves. Return how many get the right parent, and their number."""
        inner = set(self._known.values())
        leaves = [term for term in self._placed if term not in inner]
        if not (count := min(len(leaves), _MAX_LEAVES)):
            return 0, 0
        parts = []
        for fold in self._folds([leaves[n * len(leaves) // count] for n in range(count)]):
            shortlist = self._first_round(fold)
            features = stack_features(shortlist.feature_batches(), self._second.names)
            is_parent = shortlist.candidates == [[self._known[term]] for term in fold]
            parts.append((features, shortlist.mask, is_parent))
        examples = HeldOutLeaves(*map(np.concatenate, zip(*parts, strict=True)))
        self._second, right = adapt_scorer(self._second, examples)
        return right, count

    def predict(
        self, terms: Sequence[int], required: Mapping[int, int] = {}
    ) -> ParentProbabilities:
        """Return the terms' possible parents, which include any that `required` names."""
        if not terms:
            return {}
        shortlist = self._first_round(terms, required)
        return shortlist.by_term(self._second.probabilities(shortlist))

    def predict_known(self) -> ParentProbabilities:
        """Return the possible parents of each term that has a known one, as if it had none."""
        probabilities: ParentProbabilities = {}
        for fold in self._folds(self._placed):
            probabilities |= self.predict(fold, self._known)
        return probabilities
