"""A tree with uncertain edges, and the features that it gives a term and a possible parent."""

import numpy as np

from lexrel.uses.taxonomy.model.term_list import ParentFeatures, TermList, cosines, saturate
from lexrel.vectors.table import unit_length

# The neighbours vote for their parents, with weights that are a softmax of their cosines at each
# of these temperatures.
_TEMPERATURES = {"nearest": 0.04, "near": 0.15}
_MAX_DEPTH = 6


class _TraitCounts:
    """How many of each parent's children have each trait of one kind, such as a head word."""

    def __init__(self, traits: np.ndarray, parents: np.ndarray, probabilities: np.ndarray) -> None:
        self._traits, self._size = traits, len(traits)
        # A trait and a parent are joined in one key, so that the counts can be sparse.
        keys = traits[:, :, None] * self._size + parents[:, None]
        weights = np.broadcast_to(probabilities[:, None], keys.shape).ravel()
        self._keys, places = np.unique(keys.ravel(), return_inverse=True)
        self._counts = np.bincount(places, weights)
        self._totals = np.bincount(self._keys // self._size, self._counts)
        # The keys are assigned in ascending order of count, so each trait keeps its commonest
        # parent.
        ascending = self._keys[np.argsort(self._counts, kind="stable")]
        self._commonest = np.zeros(len(self._totals), int)
        self._commonest[ascending // self._size] = ascending % self._size

    def commonest_parents(self, terms: np.ndarray) -> np.ndarray:
        """Return for each trait of each term the parent with most children of that trait."""
        return self._commonest[self._traits[terms]]

    def totals(self, terms: np.ndarray) -> np.ndarray:
        """Return for each trait of each term the number of placed terms that have it."""
        return self._totals[self._traits[terms, None]]

    def under(self, terms: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """Return the counts for each term, each of its candidates and each of its traits."""
        keys = self._traits[terms, None] * self._size + candidates[:, :, None]
        places = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        return np.where(self._keys[places] == keys, self._counts[places], 0)


class SoftTree:
    """A tree in which each term has a few possible parents, each with a probability.

    `parents` and `probabilities` have a row for each term, with the likeliest parent first. A row
    with too few parents is padded with the term itself, at a probability of 0.
    """

    def __init__(self, term_list: TermList, parents: np.ndarray, probabilities: np.ndarray) -> None:
        self._term_list, self._parents, self._probabilities = term_list, parents, probabilities
        self._best, self._placed = parents[:, 0], probabilities.sum(axis=1)
        # These are expected values for each term: of its number of children, and so on.
        self.children = self._child_sums(np.ones((len(parents), 1), np.float32))[:, 0]
        self._leaves = self._child_sums(np.maximum(1 - self.children, 0)[:, None])[:, 0]
        self._grandchildren = self._child_sums(self.children[:, None])[:, 0]
        self._child_vectors = self._child_sums(term_list.centred)
        self._grandchild_vectors = unit_length(self._child_sums(self._child_vectors))
        if term_list.definition_vectors is not None:
            self._child_definitions = self._child_sums(term_list.definition_vectors)
        self._squared_lengths = np.einsum("ij,ij->i", self._child_vectors, self._child_vectors)
        self._cosines_of_children = np.einsum("ij,ij->i", self._child_vectors, term_list.centred)
        self._depth = np.zeros(len(parents), np.float32)
        for _ in range(_MAX_DEPTH):
            self._depth = probabilities[:, 0] * (1 + self._depth[self._best])
        self._trait_counts = {
            kind: _TraitCounts(traits, parents, probabilities)
            for kind, traits in term_list.traits.items()
        }

    def _child_sums(self, values: np.ndarray) -> np.ndarray:
        """Return for each term the expected sum of its children's rows of `values`."""
        total = np.zeros_like(values)
        for parents, probabilities in zip(self._parents.T, self._probabilities.T, strict=True):
            terms = np.flatnonzero(probabilities)
            terms = terms[np.argsort(parents[terms], kind="stable")]
            distinct, starts = np.unique(parents[terms], return_index=True)
            total[distinct] += np.add.reduceat(values[terms] * probabilities[terms, None], starts)
        return total

    def _edge_probability(self, terms: np.ndarray, parents: np.ndarray) -> np.ndarray:
        """Return the probability of each edge from one of `terms` to one of `parents`."""
        columns = zip(self._parents.T, self._probabilities.T, strict=True)
        found = ((column[terms] == parents) * weights[terms] for column, weights in columns)
        return sum(found, np.zeros((), np.float32))

    def parents_of_similar(self, terms: np.ndarray) -> np.ndarray:
        """Return for each term the parents of those with its traits, and of its neighbours."""
        by_traits = [counts.commonest_parents(terms) for counts in self._trait_counts.values()]
        found = np.hstack([*by_traits, self._best[self._term_list.neighbours[terms]]])
        return np.where(self.children[found] > 0, found, terms[:, None])

    def features(self, terms: np.ndarray, candidates: np.ndarray) -> ParentFeatures:
        """Return features for where each candidate stands, and how the term fits its children."""
        term_list, column = self._term_list, terms[:, None]
        vectors, own = term_list.centred[terms], self._edge_probability(column, candidates)
        # The term is taken out of its candidates' children, so that a prediction can't confirm
        # itself.
        others = np.maximum(self.children[candidates] - own, 0)
        # These are the dot product with the sum of the children's vectors, and that sum's squared
        # length without the term.
        towards = cosines(vectors, self._child_vectors, candidates)
        squared_length = self._squared_lengths[candidates] - 2 * own * towards + own**2
        with_parent = cosines(vectors, term_list.centred, candidates)
        usual = (self._cosines_of_children[candidates] - own * with_parent) / (others + 0.5)
        above, placed = self._best[candidates], self._probabilities[candidates, 0]
        siblings = self.children[above]
        guessed, chance = self._best[column], self._probabilities[column, 0]
        found = {
            "guessed": own,
            "guessed the other way": self._edge_probability(candidates, column),
            "guessed grandparent": chance * self._edge_probability(guessed, candidates),
            "guessed sibling": chance * self._edge_probability(candidates, guessed),
            "term: children": saturate(self.children[column]),
            "parent: children": np.log1p(others) / 2,
            "parent: has children": np.minimum(others, 1),
            "parent: share of leaves": np.maximum(self._leaves[candidates] - own, 0) / (others + 1),
            "parent: grandchildren": saturate(self._grandchildren[candidates] / 3),
            "parent: placed": self._placed[candidates],
            "parent: depth": self._depth[candidates] / 3,
            "parent: siblings": placed * saturate(siblings / 2),
            "parent: siblings are leaves": placed * self._leaves[above] / (siblings + 1),
            "parent: cosine with its children": usual,
            "parent: children alike": (squared_length - others) / (others**2 + 1),
            "mean cosine with children": (towards - own) / (others + 0.5),
            "cosine with children": (towards - own) / np.sqrt(np.abs(squared_length) + 0.1),
            "cosine with grandchildren": cosines(vectors, self._grandchild_vectors, candidates),
            "cosine with grandparent": placed * cosines(vectors, term_list.centred, above),
        }
        if term_list.definition_vectors is not None:
            definitions = term_list.definition_vectors[terms]
            summed = cosines(definitions, self._child_definitions, candidates)
            found["cosine with children's definitions"] = (summed - own) / (others + 0.5)
        for kind, counts in self._trait_counts.items():
            under = np.maximum(counts.under(terms, candidates) - own[:, :, None], 0)
            totals = counts.totals(terms) - self._placed[column, None]
            found[f"votes by {kind}"] = (under / (totals + 1)).max(axis=2)
            found[f"children with its {kind}"] = under.max(axis=2) / (others + 1)
        return found | self._votes(terms, candidates)

    def _votes(self, terms: np.ndarray, candidates: np.ndarray) -> ParentFeatures:
        """Return features for how many of a term's neighbours stand under each candidate."""
        neighbours = self._term_list.neighbours[terms, None]
        similarity = self._term_list.neighbour_cosines[terms, None]
        votes = self._edge_probability(neighbours, candidates[:, :, None])
        between, chance = self._best[neighbours], self._probabilities[neighbours, 0]
        from_below = chance * self._edge_probability(between, candidates[:, :, None])
        nearest = np.sort(votes * np.maximum(similarity, 0), axis=2)
        found = {
            "cosine with nearest child": nearest[:, :, -1],
            "cosine with two nearest children": nearest[:, :, -2:].mean(axis=2),
            "neighbours among children": saturate(votes.sum(axis=2)),
        }
        for name, temperature in _TEMPERATURES.items():
            weights = np.exp((similarity - similarity[:, :, :1]) / temperature)
            weights /= weights.sum(axis=2, keepdims=True)
            found[f"votes of the {name}"] = (votes * weights).sum(axis=2) ** 0.5
            found[f"grandparent of the {name}"] = (from_below * weights).sum(axis=2) ** 0.5
        return found
