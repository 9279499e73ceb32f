"""Weighs a pair's probability of being synonyms by where the pair stands in its list.

Two near terms are more often synonyms if nothing else in the list is as near to either of them.
The layer has a say only where WordNet is silent.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from lexrel.ready.layers.main_layer import Features
from lexrel.ready.layers.synonym_layer import share_a_word
from lexrel.ready.neighbours import NEIGHBOURS, best_matches, near_pairs
from lexrel.vectors.table import Matrix

# A pair below this probability is never merged or reviewed, so the layer leaves it as it is.
LEAST_PROBABILITY = 0.05
# A neighbour that is farther, or that a short list lacks, counts as having this cosine. Without
# that, any two related terms would stand out in a list of unrelated ones.
_FAR = 0.5
_ALMOST_SURE = 0.999


class Neighbourhoods:
    """Two terms or more, with their nearest neighbours by the unit-length rows of `embed`."""

    def __init__(self, embed: Callable[[Sequence[str]], Matrix], terms: Sequence[str]) -> None:
        self._embed, self._rows = embed, embed(terms)
        self._numbers = {term: number for number, term in enumerate(terms)}
        self._others, self._cosines = best_matches(self._rows, NEIGHBOURS)

    def pairs(self) -> list[tuple[int, int]]:
        return near_pairs(self._others, self._cosines)

    def _look_up(self, term: str) -> tuple[np.ndarray, np.ndarray]:
        """Return the vector of any term, and its cosines with its neighbours in the list."""
        if (number := self._numbers.get(term)) is None:
            vector = self._embed([term])[0]
            cosines = np.sort(self._rows @ vector)[::-1]
        else:
            vector, cosines = self._rows[number], self._cosines[number]
        return vector, np.maximum(np.append(cosines, [_FAR] * NEIGHBOURS)[:NEIGHBOURS], _FAR)

    def features(self, pairs: Sequence[tuple[str, str]], probabilities: np.ndarray) -> Features:
        found = zip(*(self._look_up(term) for pair in pairs for term in pair), strict=True)
        vectors, nearness = (np.reshape(part, (len(pairs), 2, -1)) for part in found)
        cosine = (vectors[:, 0] * vectors[:, 1]).sum(axis=1)
        lead = np.maximum(cosine, _FAR)[:, None, None] - nearness
        # These have a column for each of the two terms.
        rank = np.log1p((lead < -1e-4).sum(axis=2))
        margin = np.where(abs(lead[:, :, 0]) < 1e-4, lead[:, :, 1], lead[:, :, 0])
        sure = np.minimum(probabilities, _ALMOST_SURE)
        return {
            "bias": np.ones(len(pairs)),
            "log odds": np.log(sure / (1 - sure)),
            "words in common": np.array([share_a_word(*pair) for pair in pairs]),
            "cosine": cosine,
            "rank": rank.min(axis=1),
            "margin": margin.min(axis=1),
            "cosine of farther neighbours": nearness[:, :, 2:].mean(axis=(1, 2)),
        }


def weighed(layer: Mapping[str, float], features: Features) -> np.ndarray:
    return 1 / (1 + np.exp(-sum(weight * features[name] for name, weight in layer.items())))
