"""Fits the two rounds of `taxonomy` one after the other, and chooses its default probability."""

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
from lexrel.uses.taxonomy.forest import best_forest
from lexrel.uses.taxonomy.model import weights
from lexrel.uses.taxonomy.model.pair_judge import PairJudge
from lexrel.uses.taxonomy.model.shortlist import Shortlist
from lexrel.uses.taxonomy.model.term_list import TermList
from pipeline.ready.taxonomy.judges import SimulatedModel, load_judges
from pipeline.ready.taxonomy.scorer import ScorerExamples, average_scorers, fit_scorer
from pipeline.ready.taxonomy.settings import TAXONOMY_CHOICE, TaxonomySettings, taxonomy_settings
from pipeline.ready.taxonomy.tasks import TreeTask, validation_tasks
from pipeline.ready.taxonomy.trees import scored_trees


class ValidationList:
    """One task on its way through the two rounds, with its terms' right parents.

    `test_terms` holds the terms of each test tree, in lower case. A pair of terms that are both in
    one test tree is neither fitted on nor scored.
    """

    # The candidates' probabilities in the latest round, from a scorer that has not seen this list.
    probabilities: np.ndarray

    def __init__(
        self,
        answerer: Answerer,
        term_list: TermList,
        task: TreeTask,
        test_terms: Sequence[set[str]],
        source: str = "",
        fold: int = 0,
    ) -> None:
        self.answerer, self.term_list = answerer, term_list
        self.source, self.fold, self.task = source, fold, task
        numbers = {term: number for number, term in enumerate(term_list.terms)}
        known = {numbers[term]: numbers[(task.tree[term] or [term])[0]] for term in task.given}
        root = numbers[task.root] if task.root else None
        if root is not None:
            known[root] = root
        new = [number for number in numbers.values() if number not in known]
        # When a user's tree is checked, a term's old parent may be quite unrelated to it. So that
        # the scorer learns to reject such parents, every third term gets a random candidate.
        rng = random.Random(len(new))
        required = {term: rng.randrange(len(numbers)) for term in new[::3] if task.given}
        self.shortlist = Shortlist(term_list, new, known, root, required)
        self.parents = [[numbers[p] for p in task.tree[term_list.terms[term]]] for term in new]
        self._in_test = np.array([[t.lower() in tree for tree in test_terms] for t in numbers])
        edges = zip(new, self.parents, strict=True)
        self.is_counted = np.array([not self.is_test_pair(*edge).any() for edge in edges])

    def is_test_pair(
        self, terms: np.ndarray | int, parents: np.ndarray | list[int] | int
    ) -> np.ndarray:
        """Whether each term is in one test tree with each parent."""
        return (self._in_test[terms] & self._in_test[parents]).any(axis=-1)

    def examples(self, features: np.ndarray, weight: float) -> ScorerExamples:
        """Return this round's training examples, given the shortlist's stacked features."""
        terms, candidates = self.shortlist.terms, self.shortlist.candidates
        mask = self.shortlist.mask & ~self.is_test_pair(terms[:, None], candidates)
        rows = zip(candidates, self.parents, strict=True)
        is_parent = mask & np.array([np.isin(row, parents) for row, parents in rows])
        term_weights = (weight * self.is_counted).astype(np.float32)
        return ScorerExamples(features, mask, is_parent, term_weights)


def _fit_round(lists: Sequence[ValidationList], settings: TaxonomySettings) -> weights.Scorer:
    """Fit a scorer for each fold and return their mean. Set each list's `probabilities`."""
    batches = [[*each.shortlist.feature_batches()] for each in lists]
    names = sorted({name for own in batches for features, _ in own for name in features})
    counts = Counter[str]()
    for each in lists:
        counts[each.source] += each.is_counted.sum()
    scale = counts.total() / sum(settings.shares.values())
    parts = []
    for each in lists:
        # The batches are large, so each list's are freed as they are stacked.
        features = weights.stack_features(batches.pop(0), names)
        weight = scale * settings.shares[each.source] / counts[each.source]
        parts.append(each.examples(features, weight))
    examples = ScorerExamples(*map(np.concatenate, zip(*parts, strict=True)))
    folds = np.concatenate([np.full(len(each.is_counted), each.fold) for each in lists])
    scorers = []
    for fold in range(settings.folds):
        rows = np.flatnonzero((folds != fold) & (examples.weights > 0))
        scorers.append(fit_scorer(names, examples, rows, settings, settings.seed + fold))
    for each, part in zip(lists, parts, strict=True):
        logits = scorers[each.fold].logits(part.features, each.shortlist.mask)
        each.probabilities = weights.softmax_with_none(logits)[:, :-1]
    return average_scorers(scorers)


def _edge_f1(lists: list[ValidationList], thresholds: list[float]) -> dict[float, dict[str, float]]:
    """Return the edge F1 of each source of trees, with each threshold as --min-probability."""
    chosen, gold_edges = defaultdict(list), Counter[str]()
    for each in lists:
        probabilities = each.shortlist.by_term(each.probabilities)
        forest, terms = best_forest(probabilities), each.shortlist.terms.tolist()
        for term, parents, is_counted in zip(terms, each.parents, each.is_counted, strict=True):
            if is_counted and parents:
                gold_edges[each.source] += 1
            if is_counted and term in forest and not each.is_test_pair(term, forest[term]):
                edge = probabilities[term][forest[term]], forest[term] in parents
                chosen[each.source].append(edge)

    def f1(source: str, threshold: float) -> float:
        kept = [is_right for probability, is_right in chosen[source] if probability >= threshold]
        return 2 * sum(kept) / (len(kept) + gold_edges[source])

    return {limit: {source: f1(source, limit) for source in chosen} for limit in thresholds}


def _validation_lists(
    kind: weights.JudgeKind, judge: Distilled, settings: TaxonomySettings
) -> list[ValidationList]:
    test_terms = [{t.lower() for tree in trees for t in tree} for trees in scored_trees().values()]
    rng, lists = random.Random(settings.seed), []
    # Many tasks have the same terms, and differ only in which edges are given.
    term_lists: dict[tuple[str, ...], TermList] = {}
    for source, fold, task in validation_tasks(settings):
        if len(task.tree) < 2 or task.tree.keys() <= {task.root, *task.given}:
            continue
        answerer = SimulatedModel(judge, task.tree, rng) if kind == "trained" else Answerer(judge)
        terms = tuple(sorted(task.tree, key=str.lower))
        if terms not in term_lists:
            term_lists[terms] = TermList(judge, terms)
        lists.append(ValidationList(answerer, term_lists[terms], task, test_terms, source, fold))
    return lists


def _fit(
    kind: weights.JudgeKind, judge: Distilled, settings: TaxonomySettings
) -> tuple[weights.TaxonomyWeights, dict[str, Any]]:
    """Return the weights for one kind of judge, and a record of their cross-validated scores."""
    notify(f"fitting the weights '{kind}'")
    lists = _validation_lists(kind, judge, settings)
    first = _fit_round(lists, settings)
    for each in lists:
        each.shortlist.narrow(each.probabilities, PairJudge(each.answerer, each.term_list))
    second = _fit_round(lists, settings)
    thresholds, shares = sorted(settings.min_probabilities), settings.shares
    built = _edge_f1([each for each in lists if not each.task.given], thresholds)
    means = np.average([[built[t][s] for s in shares] for t in thresholds], 1, [*shares.values()])
    best = thresholds[np.flatnonzero(means >= means.max() - settings.tolerance)[-1]]
    extended = _edge_f1([each for each in lists if each.task.given], [best])
    record = {"min_probability": best, "built": built[best], "extended": extended[best]}
    return weights.TaxonomyWeights(first, second, best), record


def ready_taxonomy() -> None:
    """Fit the weights of `lexrel taxonomy`, for each kind of judge."""
    # With one thread, the sums and so the weights do not depend on the number of cores.
    torch.set_num_threads(1)
    # Weight decay leaves many weights so near to zero that arithmetic on them would be slow.
    torch.set_flush_denormal(True)
    fitted, records = {}, {}
    for kind, judge in load_judges().items():
        fitted[kind], records[kind] = _fit(kind, judge, taxonomy_settings())
    write_bytes(weights.WEIGHTS_FILE, weights.pack_weights(fitted))
    write_json(TAXONOMY_CHOICE, records)
