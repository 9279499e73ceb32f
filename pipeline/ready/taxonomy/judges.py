"""The judges for which weights are fitted: the ready model, and stand-ins for users' own models."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import exp

import numpy as np

from lexrel.ready.model import Distilled
from lexrel.ready.networks.cross_encoder import SmallNetwork
from lexrel.uses.answers import Answerer, Prediction
from lexrel.uses.taxonomy.model.weights import Kind
from lexrel.vectors.table import VectorSource
from pipeline.ready.pack import FOLDER
from pipeline.ready.taxonomy.measures import edges, lineage
from pipeline.ready.taxonomy.settings import JUDGES
from pipeline.ready.taxonomy.trees import Tree


class _RememberingNetwork(SmallNetwork):
    def __init__(self, network: SmallNetwork) -> None:
        vars(self).update(vars(network))
        self._opinions: dict[tuple[str, str], np.ndarray] = {}

    def log_probabilities(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        if new := [pair for pair in pairs if pair not in self._opinions]:
            self._opinions.update(zip(new, super().log_probabilities(new), strict=True))
        return np.array([self._opinions[pair] for pair in pairs])


class _Remembering(Distilled):
    """The ready model, asked only once about a pair that many of the lists share."""

    @cached_property
    def _by_word_class(self) -> dict[str | None, dict[tuple[str, str], np.ndarray]]:
        return defaultdict(dict)

    def probabilities(
        self, pairs: Sequence[tuple[str, str]], fine: bool, word_class: str | None
    ) -> tuple[np.ndarray, np.ndarray, list[str]]:
        said = self._by_word_class[word_class]
        if new := [pair for pair in pairs if pair not in said]:
            rows = super().probabilities(new, fine, word_class)[0]
            said.update(zip(new, rows, strict=True))
        rows = np.array([said[pair] for pair in pairs])
        return rows, rows.argmax(axis=1), ["model"] * len(pairs)


class _WithWordVectors(_Remembering):
    """A user's model has plain word vectors, which are weaker than the sentence encoder."""

    def phrase_vectors(self) -> VectorSource:
        return self.word_vectors


def judges() -> dict[Kind, Distilled]:
    """Return a judge for each kind of weights. They share the network, which is the slow part."""
    found: dict[Kind, Distilled] = {k: _Remembering.load(FOLDER, on) for k, on in JUDGES.items()}
    found["trained"] = _WithWordVectors.load(FOLDER, lexicon=False)
    network = _RememberingNetwork(found["network"].network)
    for judge in found.values():
        judge.network = network
    return found


class StandIn(Answerer):
    """Answers about one tree as a trained model might, with few labels.

    Half of them are the ready model's network. The others play a model that was trained on the
    list's own subject: they know the tree, with some noise. From the two the weights learn to
    trust a model as far as its answers are decided.
    """

    def __init__(self, network: Distilled, tree: Tree, draw: random.Random) -> None:
        super().__init__(network)
        self._draw = random.Random(draw.random())
        self._has = draw.choice([["hypernym"], ["hypernym", "hyponym", "synonym"]])
        self._known = draw.choice([None, None, edges(tree), lineage(tree)])
        self._strength = draw.uniform(3, 7)

    def answers(
        self,
        pairs: Iterator[tuple[str, str]],
        fine: bool = False,
        warn: bool = True,
        word_class: str | None = None,
    ) -> Iterator[Prediction]:
        for answer in super().answers(pairs, fine, warn, word_class):
            said, pair = answer.probabilities, (answer.left, answer.right)
            if self._known is not None:
                truths = {"hypernym": pair in self._known, "hyponym": pair[::-1] in self._known}
                said = {label: self._noisy(truth) for label, truth in truths.items()}
            kept = {label: said.get(label, 0) for label in self._has}
            yield Prediction(*pair, answer.relation, answer.probability, kept)

    def _noisy(self, truth: bool) -> float:
        return 1 / (1 + exp(self._draw.gauss(-self._strength if truth else self._strength, 2)))
