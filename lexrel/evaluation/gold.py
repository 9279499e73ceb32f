"""Scores a system on labelled pairs, or compares two systems on them."""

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
    """A system's answer for each pair: a label, a score that is higher for yes, or both."""

    labels: Sequence[str] | None = None
    scores: np.ndarray | None = None


class Gold:
    """A test set with its true labels, against which systems' answers are scored.

    `kind` says whether the labels are names of classes, the words no and yes, or ratings. `where`
    names the pairs in error messages.
    """

    def __init__(self, pairs: Pairs, kind: Kind, where: object = "the held-out pairs") -> None:
        self.kind, self._truth = kind, pairs["label"]
        # Terms are numbered here once, since sorting a million strings for each metric is slow.
        terms = pairs["left"].clone().append(pairs["right"])
        self._words = terms.rank("dense").to_numpy().astype(np.int64).reshape(2, -1).T
        # This is the width of the exact interval for a perfect accuracy on this many pairs. No
        # score can be surer than that, so no interval's margin may be smaller.
        self._min_margin = 1 - (LEVEL / 2) ** (1 / len(pairs))
        names = labels_of(pairs) if kind == "labels" else NO_OR_YES
        if len(names) > MAX_SCORED_LABELS:
            raise LexrelError(
                f"{where}: there are {len(names):,} different labels, and the limit is "
                f"{MAX_SCORED_LABELS:,}; is --label the right column?"
            )
        self._label_numbers = {label: number for number, label in enumerate(names)}
        # Labels that no test pair has are all equally wrong, so they share one extra number.
        self._label_count = len(names) + 1
        self._targets = ratings(pairs, where) if kind == "graded" else self._to_numbers(self._truth)

    def _to_numbers(self, labels: Iterable[str]) -> np.ndarray:
        other = self._label_count - 1
        return np.array([self._label_numbers.get(label, other) for label in labels])

    def _metric_inputs(self, answers: Answers) -> dict[str, np.ndarray]:
        """Map each metric that can be computed to its input: one row of labels or of scores."""
        predicted = None if answers.labels is None else self._to_numbers(answers.labels)
        inputs: dict[Kind, dict[str, np.ndarray | None]] = {
            "labels": dict.fromkeys(("accuracy", "macro_f1", "weighted_f1"), predicted),
            "yes/no": {"f1": predicted, "average_precision": answers.scores},
            "graded": {SPEARMAN: answers.scores},
        }
        return {
            metric: each[None] for metric, each in inputs[self.kind].items() if each is not None
        }

    def _bounded(
        self, value: float, low: float, high: float, minimum: int, maximum: int
    ) -> tuple[float, float]:
        """Widen an interval to the minimum margin, and clip it to the possible range."""
        low, high = min(low, value - self._min_margin), max(high, value + self._min_margin)
        return float(max(low, minimum)), float(min(high, maximum))

    def score(self, answers: Answers) -> Scores:
        """Compute every metric that applies to the answers, each with its 95% interval."""
        values: dict[str, Any] = {}
        intervals = {}
        for metric, predicted in self._metric_inputs(answers).items():
            found = interval(self._targets, self._words, predicted, metric, self._label_count)
            values[metric] = found[0]
            intervals[metric] = self._bounded(*found, -1 if metric == SPEARMAN else 0, 1)
        labels = by_label(self._truth.to_list(), answers.labels) if answers.labels else {}
        return Scores(len(self._truth), labels=labels, intervals=intervals, **values)

    def baseline(self, labels: Sequence[str] | None = None) -> Scores:
        """Score the baseline that always gives the commonest label, or else the given `labels`.

        On a yes/no test it always says yes, since always saying no would have an F1 of 0.
        """
        commonest = self._truth.mode().sort()[0] if self.kind == "labels" else "yes"
        labels = labels or [commonest] * len(self._truth)
        return self.score(Answers(None if self.kind == "graded" else labels, np.ones(len(labels))))

    def compare(self, ours: Answers, theirs: Answers) -> dict[str, Effect]:
        """For each metric that both systems have, test the difference of our score from theirs."""
        rival, effects = self._metric_inputs(theirs), {}
        for metric, predicted in self._metric_inputs(ours).items():
            if metric in rival:
                contest = Contest(self._targets, self._words, [(1, predicted), (-1, rival[metric])])
                lead, low, high, p_value = paired_test([contest], metric, self._label_count)
                widest = 2 if metric == SPEARMAN else 1
                ends = self._bounded(lead, low, high, -widest, widest)
                # No p-value may be below the sign test's when one system wins on every pair.
                min_p = 0.5 ** (len(self._truth) - 1)
                effects[metric] = Effect(lead, *ends, max(p_value, min_p))
        return effects
