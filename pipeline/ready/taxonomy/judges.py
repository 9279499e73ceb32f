"""The judges for which weights are fitted: the ready model, and simulations of users' models."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import exp

import numpy as np

from lexrel.ready.model import Distilled
from lexrel.ready.networks.cross_encoder import SmallNetwork
from lexrel.uses.answers import Answerer, Prediction
from lexrel.uses.taxonomy.model.weights import JudgeKind
from lexrel.vectors.table import VectorSource
from pipeline.ready.pack import MODEL_FOLDER
from pipeline.ready.taxonomy.settings import USES_LEXICON
from pipeline.ready.taxonomy.trees import Tree, ancestor_pairs, edges


class _CachedNetwork(SmallNetwork):
    """A copy of a network that keeps its answers, since many lists share a pair."""

    def __init__(self, network: SmallNetwork) -> None:
        vars(self).update(vars(network))
        self._cache: dict[tuple[str, str], np.ndarray] = {}

    def log_probabilities(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        if new := [pair for pair in pairs if pair not in self._cache]:
            self._cache.update(zip(new, super().log_probabilities(new), strict=True))
        return np.array([self._cache[pair] for pair in pairs])


class _CachedModel(Distilled):
    """The ready model, which keeps its answers, since many lists share a pair."""

    @cached_property
    def _by_word_class(self) -> dict[str | None, dict[tuple[str, str], np.ndarray]]:
        return defaultdict(dict)

    def probabilities(
        self, pairs: Sequence[tuple[str, str]], fine: bool, word_class: str | None
    ) -> tuple[np.ndarray, np.ndarray, list[str]]:
        cache = self._by_word_class[word_class]
        if new := [pair for pair in pairs if pair not in cache]:
            rows = super().probabilities(new, fine, word_class)[0]
            cache.update(zip(new, rows, strict=True))
        rows = np.array([cache[pair] for pair in pairs])
        return rows, rows.argmax(axis=1), ["model"] * len(pairs)


class _WithWordVectors(_CachedModel):
    """Like a user's model, it has word vectors in place of the stronger sentence encoder."""

    def phrase_vectors(self) -> VectorSource:
        return self.word_vectors


def load_judges() -> dict[JudgeKind, Distilled]:
    """Return a judge for each kind of weights. They share the network, which is the slow part."""
    found: dict[JudgeKind, Distilled] = {}
    for kind, lexicon in USES_LEXICON.items():
        found[kind] = _CachedModel.load(MODEL_FOLDER, lexicon)
    found["trained"] = _WithWordVectors.load(MODEL_FOLDER, lexicon=False)
    network = _CachedNetwork(found["network"].network)
    for judge in found.values():
        judge.network = network
    return found


class SimulatedModel(Answerer):
    """Answers about one tree as a user's own model might, with only a few labels.

    Half of these simulations give the ready network's answers. The others play a model that was
    trained on the list's own subject: they know the tree, with some noise. From the two kinds, the
    weights learn to trust a model more if its probabilities are near 0 and 1.
    """

    def __init__(self, network: Distilled, tree: Tree, rng: random.Random) -> None:
        super().__init__(network)
        self._rng = random.Random(rng.random())
        self._labels = rng.choice([["hypernym"], ["hypernym", "hyponym", "synonym"]])
        self._gold = rng.choice([None, None, edges(tree), ancestor_pairs(tree)])
        self._margin = rng.uniform(3, 7)

    def answers(
        self,
        pairs: Iterator[tuple[str, str]],
        fine: bool = False,
        warn: bool = True,
        word_class: str | None = None,
    ) -> Iterator[Prediction]:
        """Yield answers that have only the simulated model's labels and probabilities."""
        for answer in super().answers(pairs, fine, warn, word_class):
            predicted, pair = answer.probabilities, (answer.left, answer.right)
            if self._gold is not None:
                truths = {"hypernym": pair in self._gold, "hyponym": pair[::-1] in self._gold}
                predicted = {label: self._noisy(truth) for label, truth in truths.items()}
            kept = {label: predicted.get(label, 0) for label in self._labels}
            yield Prediction(*pair, answer.relation, answer.probability, kept)

    def _noisy(self, truth: bool) -> float:
        """Return a random probability, which is mostly near 1 for a truth and near 0 otherwise."""
        return 1 / (1 + exp(self._rng.gauss(-self._margin if truth else self._margin, 2)))
