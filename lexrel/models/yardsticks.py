"""Simple baselines: the commonest label, a cosine, a lookup table and a zero-shot NLI model."""

from collections import defaultdict

import numpy as np
from scipy.special import log_softmax

from lexrel.models.core.base import Model, ThresholdModel, pack_words, unpack_words
from lexrel.models.core.features import Features
from lexrel.models.core.registry import Architecture
from lexrel.pairs.table import Pairs, sides
from lexrel.settings import Settings
from lexrel.vectors.table import NLI_LABELS, unit_length


class MajoritySettings(Settings):
    """The one setting of the majority baseline."""

    # With two labels, always answer "no", even where "yes" is a little commoner.
    always_negative: bool = False


class Majority(Model[MajoritySettings]):
    """Answers every pair with the commonest label of the training pairs."""

    settings_type = MajoritySettings
    seeded = False
    spaces = ()

    def fit(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        """Store each label's share of the training pairs."""
        counts = np.bincount(self.task.targets(train), minlength=len(self.task.labels))
        self.state = {"shares": counts / counts.sum()}

    def probabilities(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Give every pair the labels' shares as its probabilities."""
        return np.tile(self.state["shares"], (len(pairs), 1))

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """Choose the commonest label or, with `always_negative`, the first."""
        if self.settings.always_negative:
            return np.zeros(len(probabilities), dtype=np.int64)
        return super().decide(probabilities)


class Lookup(Model[Settings]):
    """Looks a pair up in the training set, and answers with the first label if it is not there.

    A pair whose reverse is in the training set gets the inverse of that label, if one is known.
    """

    seeded = False
    spaces = ()

    def fit(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        """Store the training pairs themselves."""
        self.state = {name: pack_words(train[name].to_list()) for name in train.columns}

    def probabilities(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Return each label's share among a pair's occurrences in the training set."""
        labels = self.task.labels
        votes: dict[tuple[str, str], np.ndarray] = defaultdict(lambda: np.zeros(len(labels)))
        columns = (unpack_words(self.state[name]) for name in ("left", "right", "label"))
        for left, right, label in zip(*columns, strict=True):
            votes[left, right][labels.index(label)] += 1
            if label in self.task.inverses:
                votes[right, left][labels.index(self.task.inverses[label])] += 1
        counts = np.array([votes[pair] for pair in sides(pairs)])
        counts[~counts.any(axis=1), 0] = 1
        return counts / counts.sum(axis=1, keepdims=True)


class Cosine(ThresholdModel[Settings]):
    """Scores a pair by the cosine of its two words' vectors."""

    seeded = False
    takes_ratings = True

    def _cosines(self, pairs: Pairs, features: Features) -> np.ndarray:
        x, y = (features.vectors("words", pairs[side].to_list()) for side in ("left", "right"))
        return (unit_length(x) * unit_length(y)).sum(axis=1)

    def learn(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        """Learn whether the positive label, or a higher rating, goes with a higher cosine."""
        covariance = np.cov(self._cosines(train, features), self.fit_targets(train)[:, 1])[0, 1]
        self.state["sign"] = np.array([1.0 if covariance >= 0 else -1.0])

    def calibrate(self, validation: Pairs, features: Features) -> None:
        """For ratings, fit the sigmoid to the mean and the spread of the scores."""
        if not self.task.graded:
            super().calibrate(validation, features)
            return
        # With this slope, the sigmoid approximates a score's quantile if the scores are normal.
        scores = self.scores(validation, features)
        slope = 1.7 / (scores.std() or 1.0)
        self.state |= {"threshold": np.array([scores.mean()]), "slope": np.array([slope])}

    def scores(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Return the cosine, negated if a lower one favours the positive label."""
        return self.state["sign"] * self._cosines(pairs, features)


class ZeroShot(ThresholdModel[Settings]):
    """Scores pairs by the first cross-encoder's NLI logits, and learns only a threshold.

    For a symmetric task the score is the log-odds of contradiction against entailment, averaged
    over both word orders. For a directed task it is the log-probability that the left word entails
    the right.
    """

    seeded = False
    spaces = ()
    uses_cross_encoder = True

    def learn(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        """There is nothing to learn before the threshold."""
        self.state = {}

    def scores(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Return the NLI score that suits the task, so that a higher one is positive."""
        logits = features.cross_encoder_outputs(pairs)[0][..., : len(NLI_LABELS)].astype(np.float64)
        # Each of these has a row for the pair and a row for its reverse.
        contradiction, entailment, _ = log_softmax(logits, axis=-1).T
        if not self.task.symmetric:
            return entailment[0]
        log_odds = (contradiction - entailment).mean(axis=0)
        return -log_odds if self.task.labels[1] == "synonym" else log_odds


ARCHITECTURES = {
    "majority": Architecture(Majority),
    "lookup": Architecture(Lookup),
    "cosine": Architecture(Cosine),
    "nli-zero-shot": Architecture(ZeroShot),
}
