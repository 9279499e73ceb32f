"""A made-up language whose relations a model can learn in a moment.

A word is a topic, a pole and a number, such as t3p1. Words of one topic are synonyms if they
share the pole, and antonyms if not.
"""

from itertools import combinations, product

import numpy as np

from lexrel.models.core.features import Features
from lexrel.models.core.task import Task
from lexrel.pairs.splits import random_split
from lexrel.pairs.table import make_pairs, pair_keys
from lexrel.vectors.table import Vectors

TOPICS, DIMENSIONS = 24, 12
ANTONYMY = Task(
    labels=("synonym", "antonym"), inverses={"synonym": "synonym", "antonym": "antonym"}
)
WORDS = [f"t{topic}{pole}{n}" for topic, pole, n in product(range(TOPICS), "pn", range(3))]


def vectors(seed=0, informative=True):
    random = np.random.default_rng(seed)
    topics = random.normal(size=(TOPICS, DIMENSIONS)).repeat(6, axis=0)
    matrix = 0.5 * topics + 0.1 * random.normal(size=topics.shape)
    matrix[:, 0] = [2 * informative * (1 if "p" in word else -1) for word in WORDS]
    return Vectors(WORDS, matrix.astype(np.float32), "toy")


def antonym_pairs():
    by_topic = (WORDS[start : start + 6] for start in range(0, len(WORDS), 6))
    pairs = (pair for words in by_topic for pair in combinations(words, 2))
    return make_pairs(
        (*((a, b) if n % 2 else (b, a)), "synonym" if a[-2] == b[-2] else "antonym")
        for n, (a, b) in enumerate(pairs)
    )


def directed_pairs():
    """A word of the p pole is a kind of each word of the n pole in its topic."""
    kinds = {"pn": "hypernym", "np": "hyponym"}
    return make_pairs(
        (a, b, kinds.get(a[-2] + b[-2], "other")) for a, b, _ in antonym_pairs().rows()
    )


def rated_pairs():
    """Hypernyms are rated about 5 and hyponyms about 1, each pair a little differently."""
    means = {"hypernym": 5, "other": 3, "hyponym": 1}
    noise = iter(np.random.default_rng(0).uniform(-0.9, 0.9, 1000))
    rows = directed_pairs().rows()
    return make_pairs((a, b, f"{means[label] + next(noise):.3f}") for a, b, label in rows)


def features():
    keys = pair_keys(antonym_pairs())
    readings = np.random.default_rng(0).normal(scale=0.3, size=(len(keys), 7)).astype(np.float32)
    readings[:, 0] += [3 * (key.count("p") == 1) for key in keys]
    spaces = {"words": vectors(), "encoder": vectors(1), "noise": vectors(2, False)}
    return Features(spaces, [Vectors(keys, readings)])


def split(pairs=None):
    return random_split(antonym_pairs() if pairs is None else pairs, 0, 0.15, 0.25)


def accuracy(model, pairs):
    said = model.decide(model.probabilities(pairs, features()))
    return (said == model.task.targets(pairs)).mean()
