"""Fits the rounds of `taxonomy` one after the other, and chooses its default probability."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from lexrel.files import write_bytes, write_json
from lexrel.progress import notify
from lexrel.ready.model import Distilled
from lexrel.uses.answers import Answerer
from lexrel.uses.taxonomy.clues import TermList
from lexrel.uses.taxonomy.forest import best_forest
from lexrel.uses.taxonomy.rounds import ROUNDS, Rounds
from lexrel.uses.taxonomy.weights import FILE, Kind, Scorer, Weights, packed, stacked
from pipeline.ready.pack import FOLDER
from pipeline.ready.taxonomy.judges import Remembering, StandIn
from pipeline.ready.taxonomy.measures import edges
from pipeline.ready.taxonomy.network import Examples, averaged, fit_scorer
from pipeline.ready.taxonomy.settings import CHOICE, JUDGES, TaxonomySettings, taxonomy_settings
from pipeline.ready.taxonomy.trees import Task, scored_trees, validation_tasks


class Lesson:
    """A validation list on its way through the rounds.

    `tested` holds the terms of each test list. A pair of terms that are both in one of those is
    neither fitted on nor counted.
    """

    def __init__(
        self, answerer: Answerer, source: str, fold: int, task: Task, tested: Sequence[set[str]]
    ) -> None:
        self.source, self.fold, self.task = source, fold, task
        self.terms = terms = sorted(task.tree, key=str.lower)
        numbers = {term: number for number, term in enumerate(terms)}
        known = {numbers[term]: numbers[(task.tree[term] or [term])[0]] for term in task.given}
        root = numbers[task.root] if task.root else None
        known |= {} if root is None else {root: root}
        self.rounds = Rounds(answerer, TermList(answerer.judge, terms), root, known)
        self.right = np.zeros((len(terms), len(terms)), dtype=bool)
        for term, parent in edges(task.tree):
            self.right[numbers[term], numbers[parent]] = True
        listed = np.array([[term.lower() in each for each in tested] for term in terms])
        self.barred = listed @ listed.T
        self.counted = ~(self.right & self.barred).any(axis=1)
        self.counted[list(known)] = False

    def examples(self, names: list[str], weight: float) -> Examples:
        rounds = self.rounds
        asked = rounds.asked & ~np.take_along_axis(self.barred, rounds.candidates, axis=1)
        right = asked & np.take_along_axis(self.right, rounds.candidates, axis=1)
        weights = (weight * self.counted).astype(np.float32)
        return Examples(stacked(rounds.clues, names, asked, slice(None)), asked, right, weights)

    def advance(self, scorer: Scorer) -> None:
        self.guess = self.rounds.weighed(scorer.probabilities(self.rounds.clues, self.rounds.asked))


def _fit_round(lessons: Sequence[Lesson], settings: TaxonomySettings) -> Scorer:
    """Move each list on by a scorer that has not seen its fold, as a user's list will be unseen."""
    names = sorted({name for lesson in lessons for name in lesson.rounds.clues})
    counts = Counter[str]()
    for lesson in lessons:
        counts[lesson.source] += lesson.counted.sum()
    scale = counts.total() / sum(settings.shares.values())
    parts = (
        e.examples(names, scale * settings.shares[e.source] / counts[e.source]) for e in lessons
    )
    examples = Examples(*map(np.concatenate, zip(*parts, strict=True)))
    folds = np.concatenate([np.full(len(lesson.terms), lesson.fold) for lesson in lessons])
    scorers = []
    for fold in range(settings.folds):
        rows = np.flatnonzero((folds != fold) & (examples.weights > 0))
        scorers.append(fit_scorer(names, examples, rows, settings, settings.seed + fold))
    for lesson in lessons:
        lesson.advance(scorers[lesson.fold])
    return averaged(scorers)


def _edge_scores(lessons: Sequence[Lesson], leasts: Sequence[float]) -> list[dict[str, float]]:
    """Return for each least probability the edge F1 of each source, over all its lists."""
    found: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    right = Counter[str]()
    for lesson in lessons:
        chances = lesson.guess.chances()
        right[lesson.source] += int(lesson.right[lesson.counted].sum())
        found[lesson.source] += [
            (chances[term][parent], lesson.right[term, parent])
            for term, parent in best_forest(chances).items()
            if lesson.counted[term] and not lesson.barred[term, parent]
        ]

    def score(source: str, least: float) -> float:
        kept = [bool(is_right) for chance, is_right in found[source] if chance >= least]
        return 2 * sum(kept) / (len(kept) + right[source])

    return [{source: score(source, least) for source in found} for least in leasts]


def _fit(
    kind: Kind, judge: Distilled, settings: TaxonomySettings
) -> tuple[Weights, dict[str, Any]]:
    tested = [{t.lower() for tree in trees for t in tree} for trees in scored_trees().values()]
    draw, lessons, scorers = random.Random(settings.seed), [], []
    for source, fold, task in validation_tasks(settings):
        answerer = StandIn(judge, task.tree, draw) if kind == "trained" else Answerer(judge)
        lessons.append(Lesson(answerer, source, fold, task, tested))
    for number in range(ROUNDS):
        notify(f"fitting round {number + 1} of the weights '{kind}'")
        scorers.append(_fit_round(lessons, settings))
    leasts, shares = sorted(settings.min_probabilities), settings.shares
    tried = _edge_scores(lessons, leasts)
    means = np.average([[row[s] for s in shares] for row in tried], 1, [*shares.values()])
    best = np.flatnonzero(means >= means.max() - settings.tolerance)[-1]
    return Weights(scorers, leasts[best]), {"min_probability": leasts[best], "edge_f1": tried[best]}


def ready_taxonomy() -> None:
    """Fit the weights of `lexrel taxonomy`, for each kind of judge."""
    # With one thread, the sums and so the weights do not depend on the number of cores.
    torch.set_num_threads(1)
    judges: dict[Kind, Distilled] = {k: Remembering.load(FOLDER, on) for k, on in JUDGES.items()}
    judges["trained"] = judges["network"]
    fits = {kind: _fit(kind, judge, taxonomy_settings()) for kind, judge in judges.items()}
    write_bytes(FILE, packed({kind: weights for kind, (weights, _) in fits.items()}))
    write_json(CHOICE, {kind: record for kind, (_, record) in fits.items()})
