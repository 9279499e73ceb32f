"""The lead of some models over their rivals, from the committed test decisions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np

from lexrel.evaluation.significance import LEVEL, Contest, Effect, paired_test
from lexrel.models.core.task import Task
from pipeline.evaluation.scored import Scored, gold_of
from pipeline.training.records import contest, first_repeats


class Lead:
    """The mean lead of some models over their rivals, on one split of some datasets.

    `matches` maps each model to the rival that it should beat. On a repeated split, only the
    repeats that all of the models have are used.
    """

    def __init__(self, task: Task, matches: Mapping[str, str], scored: Sequence[Scored]) -> None:
        counts = Counter(matches.keys())
        counts.subtract(matches.values())
        self.task, self.scored = task, scored
        # With these weights, the models' scores add up to the mean lead.
        self.weights = {model: count / len(matches) for model, count in counts.items()}
        self.datasets = list(dict.fromkeys(each.run.dataset for each in scored))
        self.trainings = min(len(each.record.seeds) for each in scored)

    def contests(self) -> list[Contest]:
        """For each dataset, the test pairs with every model's weight and decisions."""
        found = []
        for dataset in self.datasets:
            some = [each for each in self.scored if each.run.dataset == dataset]
            # This also checks that all of them were scored on the same test pairs.
            gold, *_ = (first_repeats(gold_of(each), self.trainings) for each in some)
            models = [
                (self.weights[each.run.model], each.record.decisions()[:, : len(gold)])
                for each in some
            ]
            found.append(contest(self.task, gold, models))
        return found

    def effect(self, level: float = LEVEL) -> Effect:
        """The lead, its interval at this significance level, and its p-value."""
        found = paired_test(self.contests(), self.task.metric, len(self.task.labels), level)
        # No lead can exceed the metric's range, which for a correlation is from -1 to 1.
        widest = 2.0 if self.task.graded else 1.0
        return found._replace(low=max(found.low, -widest), high=min(found.high, widest))

    def _scores(self, run: Scored, metric: str) -> list[float]:
        values = [seed.test[metric] for seed in run.record.seeds.values()]
        return values[: self.trainings] if run.run.repeated else values

    def mean_score(self, model: str, metric: str) -> float:
        """One model's test score, averaged over its seeds or repeats and then over the datasets."""
        own = (each for each in self.scored if each.run.model == model)
        return fmean(fmean(self._scores(each, metric)) for each in own)

    def in_metric(self, metric: str) -> float:
        """The lead in any metric that the records hold, with no interval."""
        weights = self.weights.items()
        return sum(weight * self.mean_score(model, metric) for model, weight in weights)

    def by_repeat(self) -> list[float]:
        """The lead on each repeat, averaged over the datasets."""
        weights = [self.weights[each.run.model] / len(self.datasets) for each in self.scored]
        scores = [self._scores(each, self.task.metric) for each in self.scored]
        return np.dot(weights, scores).tolist()
