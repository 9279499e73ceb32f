"""The lead of some models over their rivals, from the committed test decisions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np

from lexrel.evaluation.significance import LEVEL, Contest, Effect, estimate
from lexrel.models.core.task import Task
from pipeline.evaluation.scored import Scored, gold_of
from pipeline.training.records import contest


class Lead:
    """The mean lead on one split. `matches` maps each model to the rival that it should beat."""

    def __init__(self, task: Task, matches: Mapping[str, str], scored: Sequence[Scored]) -> None:
        counts = Counter(matches.keys())
        counts.subtract(matches.values())
        self.task, self.scored = task, scored
        # With these weights, the models' scores add up to the mean lead.
        self.weights = {model: count / len(matches) for model, count in counts.items()}
        self.datasets = list(dict.fromkeys(each.run.dataset for each in scored))

    def contests(self) -> list[Contest]:
        found = []
        for dataset in self.datasets:
            some = [each for each in self.scored if each.run.dataset == dataset]
            # This also checks that all of them were scored on the same test pairs.
            gold, *_ = map(gold_of, some)
            models = [(self.weights[each.run.model], each.record.decisions()) for each in some]
            found.append(contest(self.task, gold, models))
        return found

    def effect(self, level: float = LEVEL) -> Effect:
        found = estimate(self.contests(), self.task.metric, len(self.task.labels), level)
        widest = 2.0 if self.task.graded else 1.0
        return found._replace(low=max(found.low, -widest), high=min(found.high, widest))

    def _weighted(self, metric: str) -> list[list[float]]:
        """Each run's part in the lead, for each of its seeds or repeats."""
        return [
            [
                self.weights[each.run.model] * seed.test[metric] / len(self.datasets)
                for seed in each.record.seeds.values()
            ]
            for each in self.scored
        ]

    def in_metric(self, metric: str) -> float:
        return sum(map(fmean, self._weighted(metric)))

    def by_repeat(self) -> list[float]:
        """The lead in each repeat that all the datasets have."""
        return np.sum([*zip(*self._weighted(self.task.metric), strict=False)], axis=1).tolist()
