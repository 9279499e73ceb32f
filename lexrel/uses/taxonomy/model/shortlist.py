"""The candidate parents of some terms, which are scored in two rounds.

The first round scores many candidates by cheap features. The judge, which is slow, is then asked
about the best few. The second round scores those again, with the judge's answers and with features
of the tree that the first round predicted.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from lexrel.ready.neighbours import best_matches
from lexrel.uses.taxonomy.model.pair_judge import PairJudge
from lexrel.uses.taxonomy.model.soft_tree import SoftTree
from lexrel.uses.taxonomy.model.term_list import ParentFeatures, TermList

# For each term, the probability of each parent that it may have.
ParentProbabilities: TypeAlias = dict[int, dict[int, float]]

# The number of candidates for each term, in the first round and in the second.
_FIRST_CANDIDATES, _SECOND_CANDIDATES = 48, 10
# A candidate with less than this share of the best one's probability misses the second round.
_MIN_SHARE_OF_BEST = 0.005
# A term's candidates include this many of its nearest neighbours.
_NEIGHBOURS = 8
# The weight of a term's generality against its cosine, when the remaining candidates are ranked.
_GENERALITY_WEIGHT = 0.15
# Only this many of a term's predicted parents are in the tree that the second round sees.
_PARENTS_KEPT = 4
# From this probability two terms are synonyms, and so neither is the other's parent.
_SYNONYM_PROBABILITY = 0.9
# Features take much memory, so they are worked out for this many terms at a time.
_BATCH_SIZE = 128


def _tops(known: Mapping[int, int], count: int) -> np.ndarray:
    """Return for each of `count` terms the highest one to which the known edges lead from it."""
    above = np.arange(count)
    above[list(known)] = list(known.values())
    # Each pass doubles the number of edges that have been followed.
    for _ in range(count.bit_length()):
        above = above[above]
    return above


class Shortlist:
    """Holds the `candidates` of the coming round, with a row for each of `terms`.

    A term is known by its position in the list. A row with too few candidates is padded with the
    term itself.

    `known` gives the parents that are settled, and a term that is its own parent there has none.
    Only its terms and `terms` can be candidates. `required` gives a term a candidate that stays
    in both rounds, however unlikely it is.
    """

    def __init__(
        self,
        term_list: TermList,
        terms: Sequence[int],
        known: Mapping[int, int],
        root: int | None = None,
        required: Mapping[int, int] = {},
    ) -> None:
        self._term_list, self._root, self._required = term_list, root, required
        self.terms, self._known = np.array(terms), known
        everyone = np.arange(len(term_list.terms))
        self._is_known = np.isin(everyone, list(known))
        self._is_present = self._is_known | np.isin(everyone, terms)
        self._tops = _tops(known, len(everyone))
        self._judge_features: ParentFeatures = {}
        self._tree = self._tree_with(self.terms[:, None], np.zeros(1))
        self._propose()

    @property
    def mask(self) -> np.ndarray:
        """Which cells of `candidates` hold a candidate, and are not padding."""
        return self.candidates != self.terms[:, None]

    def feature_batches(self) -> Iterator[tuple[ParentFeatures, np.ndarray]]:
        """Yield the features of a few terms' candidates at a time, with their rows of `mask`."""
        mask = self.mask
        for start in range(0, len(self.terms), _BATCH_SIZE):
            rows = slice(start, start + _BATCH_SIZE)
            terms, candidates = self.terms[rows], self.candidates[rows]
            features = {
                **self._term_list.features(terms, candidates),
                **self._tree.features(terms, candidates),
                **{name: values[rows] for name, values in self._judge_features.items()},
                "root given": np.array(self._root is not None),
                "parent: root": candidates == self._root,
                "share settled": np.array(self._is_known.sum() / self._is_present.sum()),
                "parent: settled": self._is_known[candidates],
            }
            yield features, mask[rows]

    def narrow(self, probabilities: np.ndarray, judge: PairJudge) -> None:
        """Prepare the second round, given the candidates' probabilities from the first."""
        order = np.argsort(-probabilities, axis=1, kind="stable")[:, :_SECOND_CANDIDATES]
        best = np.take_along_axis(self.candidates, order, 1)
        probabilities = np.take_along_axis(probabilities, order, 1)
        del self._tree  # It is large, so it is freed before the next one is made.
        self._tree = self._tree_with(best[:, :_PARENTS_KEPT], probabilities[:, :_PARENTS_KEPT])
        hopeless = probabilities < _MIN_SHARE_OF_BEST * probabilities[:, :1]
        self._keep(np.where(hopeless, self.terms[:, None], best).tolist(), _SECOND_CANDIDATES)
        self._ask(judge)

    def by_term(self, probabilities: np.ndarray) -> ParentProbabilities:
        """Turn an array with the shape of `candidates` into a mapping, without the padding."""
        by_term = {}
        for row, term in enumerate(self.terms.tolist()):
            cells = zip(self.candidates[row].tolist(), probabilities[row].tolist(), strict=True)
            by_term[term] = {parent: p for parent, p in cells if parent != term}
        return by_term

    def _tree_with(self, parents: np.ndarray, probabilities: np.ndarray) -> SoftTree:
        """Return the tree of the known edges, and of these predicted parents of `terms`."""
        everyone = np.arange(len(self._term_list.terms))[:, None]
        all_parents = everyone.repeat(_PARENTS_KEPT, axis=1)
        all_parents[list(self._known), 0] = list(self._known.values())
        all_probabilities = (all_parents != everyone).astype(np.float32)
        all_parents[self.terms], all_probabilities[self.terms] = parents, probabilities
        return SoftTree(self._term_list, all_parents, all_probabilities)

    def _propose(self) -> None:
        """Find the first round's candidates, by words, lexicon, vectors and the known tree."""
        term_list, terms, children = self._term_list, self.terms, self._tree.children
        # Unless much of the tree is given, the terms' wording has to show which are general.
        share_placed = children.sum() / self._is_present.sum()
        generality = np.log(children + 0.3) + (1 - share_placed) * term_list.generality
        bonus = np.where(self._is_present, _GENERALITY_WEIGHT * generality, -np.inf)
        general = best_matches(term_list.centred, _FIRST_CANDIDATES, bonus, terms)[0]
        near = [term_list.neighbours[terms, :_NEIGHBOURS], general[:, :_NEIGHBOURS]]
        others = np.hstack([*near, self._tree.parents_of_similar(terms), general])
        root = [] if self._root is None else [self._root]
        rows = zip(terms.tolist(), others, strict=True)
        proposals = (root + term_list.suggest_parents(term) + row.tolist() for term, row in rows)
        self._keep(proposals, _FIRST_CANDIDATES)

    def _keep(self, proposals: Iterable[list[int]], width: int) -> None:
        """Make each term's first `width` proposals its candidates, skipping its descendants."""
        self.candidates = self.terms[:, None].repeat(width, axis=1)
        tops, present = self._tops.tolist(), self._is_present.tolist()
        for row, (term, proposed) in enumerate(zip(self.terms.tolist(), proposals, strict=True)):
            distinct = dict.fromkeys([self._required.get(term, term), *proposed])
            kept = [other for other in distinct if present[other] and tops[other] != term][:width]
            self.candidates[row, : len(kept)] = kept

    def _ask(self, judge: PairJudge) -> None:
        """Turn the judge's answers into features, and drop the candidates that are synonyms."""
        rows, columns = np.nonzero(self.mask)
        terms, parents = self.terms[rows], self.candidates[rows, columns]
        predicted, features = judge.predict(terms, parents), self._judge_features
        is_synonym = predicted["synonym"] + predicted.pop("form") >= _SYNONYM_PROBABILITY
        for at in np.flatnonzero(is_synonym):
            # "Sofas" may well stand under "Sofas & Couches", which is more than its synonym.
            names_one_thing = len(self._term_list.names[parents[at]].phrases) == 1
            if names_one_thing and self._required.get(terms[at]) != parents[at]:
                self.candidates[rows[at], columns[at]] = terms[at]
        for label, values in predicted.items():
            features[label] = np.zeros(self.candidates.shape, np.float32)
            features[label][rows, columns] = values
            features[f"log {label}"] = np.log(features[label] + 0.002) / 3
        # A model that was trained on the list's subject gives probabilities near 0 and 1, and
        # deserves more trust. `decided` is near 1 for such a model.
        hypernym = features["hypernym"]
        decided = (np.sum(hypernym**2) + 0.5) / (np.sum(hypernym) + 1)
        features["decided"] = np.full((len(hypernym), 1), 4 * decided - 2)
        features["decided hypernym"] = 4 * decided**3 * hypernym
