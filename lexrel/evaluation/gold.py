"""Labelled pairs on which a system is scored, or two systems are compared."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from lexrel.errors import LexrelError
from lexrel.evaluation.ranking import SPEARMAN
from lexrel.evaluation.scores import Scores, by_label
from lexrel.evaluation.significance import LEVEL, Contest, Effect, interval, paired_test
from lexrel.pairs.label_names import labels_of
from lexrel.pairs.ratings import ratings
from lexrel.pairs.table import Pairs

Kind: TypeAlias = Literal["labels", "yes/no", "graded"]
NO_OR_YES = ("no", "yes")
MAX_SCORED_LABELS = 1000


class Answers(NamedTuple):
    """What a system says of each pair: a label, a score that is higher for yes, or both."""

    labels: Sequence[str] | None = None
    scores: np.ndarray | None = None


class Gold:
    """The labels of `pairs` are any names, the words no and yes, or ratings, as `kind` says."""

    def __init__(self, pairs: Pairs, kind: Kind, where: object = "the held-out pairs") -> None:
        self.kind, self._truth = kind, pairs["label"]
        # Terms are numbered here once, since sorting a million strings for each metric is slow.
        terms = pairs["left"].clone().append(pairs["right"])
        self._words = terms.rank("dense").to_numpy().astype(np.int64).reshape(2, -1).T
        # No score on so many pairs is surer than a perfect accuracy, whose interval is this wide.
        self._least_margin = 1 - (LEVEL / 2) ** (1 / len(pairs))
        names = labels_of(pairs) if kind == "labels" else NO_OR_YES
        if len(names) > MAX_SCORED_LABELS:
            raise LexrelError(
                f"{where}: there are {len(names):,} different labels, and the limit is "
                f"{MAX_SCORED_LABELS:,}; is --label the right column?"
            )
        self._number = {label: number for number, label in enumerate(names)}
        self._targets = ratings(pairs, where) if kind == "graded" else self._numbered(self._truth)

    def _numbered(self, labels: Iterable[str]) -> np.ndarray:
        """Labels that no pair really has are all equally wrong, so they share the last number."""
        return np.array([self._number.get(label, len(self._number)) for label in labels])

    def _by_metric(self, answers: Answers) -> dict[str, np.ndarray]:
        """What each metric reads of the answers. One whose input is lacking is left out."""
        said = None if answers.labels is None else self._numbered(answers.labels)
        read: dict[Kind, dict[str, np.ndarray | None]] = {
            "labels": dict.fromkeys(("accuracy", "macro_f1", "weighted_f1"), said),
            "yes/no": {"f1": said, "average_precision": answers.scores},
            "graded": {SPEARMAN: answers.scores},
        }
        return {metric: each[None] for metric, each in read[self.kind].items() if each is not None}

    def _ends(
        self, value: float, low: float, high: float, least: int, most: int
    ) -> tuple[float, float]:
        """The interval, widened to the least margin and cut off at the values that can occur."""
        low, high = min(low, value - self._least_margin), max(high, value + self._least_margin)
        return float(max(low, least)), float(min(high, most))

    def score(self, answers: Answers) -> Scores:
        values: dict[str, Any] = {}
        intervals = {}
        for metric, said in self._by_metric(answers).items():
            found = interval(self._targets, self._words, said, metric, len(self._number) + 1)
            values[metric] = found[0]
            intervals[metric] = self._ends(*found, -1 if metric == SPEARMAN else 0, 1)
        labels = by_label(self._truth.to_list(), answers.labels) if answers.labels else {}
        return Scores(len(self._truth), labels=labels, intervals=intervals, **values)

    def baseline(self, labels: Sequence[str] | None = None) -> Scores:
        """The scores of one answer for all pairs: the commonest label, unless `labels` are given.

        Where the answer is yes or no it is yes, since no would have an F1 of 0.
        """
        commonest = self._truth.mode().sort()[0] if self.kind == "labels" else "yes"
        labels = labels or [commonest] * len(self._truth)
        return self.score(Answers(None if self.kind == "graded" else labels, np.ones(len(labels))))

    def compare(self, ours: Answers, theirs: Answers) -> dict[str, Effect]:
        """Our score minus theirs, with the paired test, for each metric that both have."""
        rival, effects = self._by_metric(theirs), {}
        for metric, said in self._by_metric(ours).items():
            if metric in rival:
                contest = Contest(self._targets, self._words, [(1, said), (-1, rival[metric])])
                lead, low, high, p_value = paired_test([contest], metric, len(self._number) + 1)
                widest = 2 if metric == SPEARMAN else 1
                ends = self._ends(lead, low, high, -widest, widest)
                # This is the chance that a coin favours the same system on every pair.
                least_p = 0.5 ** (len(self._truth) - 1)
                effects[metric] = Effect(lead, *ends, max(p_value, least_p))
        return effects
