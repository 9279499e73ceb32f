"""The logistic regression that adjusts a pair's probability of being synonyms to its list.

Two near terms are more often synonyms if nothing else in the list is as near to either of them.
Like the synonym layer, this one applies only where WordNet does not say.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from lexrel.ready.layers.main_layer import Features
from lexrel.ready.layers.synonym_layer import share_a_word
from lexrel.ready.neighbours import NEIGHBOURS, best_matches, near_pairs
from lexrel.vectors.table import Matrix

# A pair below this probability is never merged or reviewed, so the layer leaves it as it is.
MIN_PROBABILITY = 0.05
# A neighbour that is farther, or that a short list lacks, counts as having this cosine. Without
# that, any two related terms would stand out in a list of unrelated ones.
_MIN_COSINE = 0.5
# Two cosines that differ by less than this are the same one, computed in two ways.
_ROUNDING = 1e-4


class Neighbourhoods:
    """A list of two terms or more, with each term's nearest neighbours in it.

    `embed` returns a unit-length vector for each of some terms.
    """

    def __init__(self, embed: Callable[[Sequence[str]], Matrix], terms: Sequence[str]) -> None:
        self._embed, self._vectors = embed, embed(terms)
        self._positions = {term: position for position, term in enumerate(terms)}
        self._neighbours, self._cosines = best_matches(self._vectors, NEIGHBOURS)

    def pairs(self) -> list[tuple[int, int]]:
        """Return the positions of neighbouring terms, the nearest pair first."""
        return near_pairs(self._neighbours, self._cosines)

    def _look_up(self, term: str) -> tuple[np.ndarray, np.ndarray]:
        """Return the vector of any term, and its cosines with its neighbours in the list."""
        if (position := self._positions.get(term)) is None:
            vector = self._embed([term])[0]
            cosines = np.sort(self._vectors @ vector)[::-1]
        else:
            vector, cosines = self._vectors[position], self._cosines[position]
        padded = np.append(cosines, [_MIN_COSINE] * NEIGHBOURS)[:NEIGHBOURS]
        return vector, np.maximum(padded, _MIN_COSINE)

    def features(self, pairs: Sequence[tuple[str, str]], probabilities: np.ndarray) -> Features:
        """Return the list layer's features. `probabilities` are those of each pair on its own."""
        found = zip(*(self._look_up(term) for pair in pairs for term in pair), strict=True)
        # The axes are the pair, its two terms, and then the dimensions or the neighbours.
        vectors, neighbour_cosines = (np.reshape(part, (len(pairs), 2, -1)) for part in found)
        cosine = (vectors[:, 0] * vectors[:, 1]).sum(axis=1)
        # A lead says how much nearer a term is to its partner than to one of its neighbours.
        leads = np.maximum(cosine, _MIN_COSINE)[:, None, None] - neighbour_cosines
        rank = np.log1p((leads < -_ROUNDING).sum(axis=2))
        # The margin is the lead over the nearest neighbour that is not the partner itself.
        margin = np.where(abs(leads[:, :, 0]) < _ROUNDING, leads[:, :, 1], leads[:, :, 0])
        clipped = np.minimum(probabilities, 0.999)
        return {
            "bias": np.ones(len(pairs)),
            "log odds": np.log(clipped / (1 - clipped)),
            "words in common": np.array([share_a_word(*pair) for pair in pairs]),
            "cosine": cosine,
            "rank": rank.min(axis=1),
            "margin": margin.min(axis=1),
            "cosine of farther neighbours": neighbour_cosines[:, :, 2:].mean(axis=(1, 2)),
        }


def apply_layer(weights: Mapping[str, float], features: Features) -> np.ndarray:
    """Return each pair's probability of being synonyms, given `Neighbourhoods.features`."""
    return 1 / (1 + np.exp(-sum(weight * features[name] for name, weight in weights.items())))
