"""Asks the judge how terms relate to their candidate parents, which is the slowest step."""

import numpy as np

from lexrel.progress import track
from lexrel.uses.answers import Answerer
from lexrel.uses.taxonomy.model.term_list import TermList

_LABELS = ("hypernym", "hyponym", "synonym", "sibling", "holonym", "form")
# The first answers are kept. They are those for the held-out leaves of an existing tree, which are
# asked for again when the tree's edges are checked.
_ANSWERS_KEPT = 5000


class PairJudge:
    """Gives label probabilities for pairs of a list's terms, which it knows by their positions."""

    def __init__(self, answerer: Answerer, term_list: TermList) -> None:
        self._answerer, self._term_list = answerer, term_list
        self._kept: dict[tuple[int, int], list[float]] = {}

    def predict(self, terms: np.ndarray, parents: np.ndarray) -> dict[str, np.ndarray]:
        """Return each label's probability for each pair. A label that the judge lacks gets 0."""
        predicted, new_rows = np.empty((len(terms), len(_LABELS))), []
        for row, pair in enumerate(zip(terms, parents, strict=True)):
            if pair in self._kept:
                predicted[row] = self._kept[pair]
            else:
                new_rows.append(row)
        texts, word_class = self._term_list.terms, self._term_list.word_class
        pairs = ((texts[terms[row]], texts[parents[row]]) for row in new_rows)
        fine = bool(self._answerer.judge.fine_labels)
        answers = self._answerer.answers(pairs, fine, warn=False, word_class=word_class)
        tracked = track(answers, "judging parents", len(new_rows))
        for row, answer in zip(new_rows, tracked, strict=True):
            predicted[row] = [answer.probabilities.get(label, 0) for label in _LABELS]
            if len(self._kept) < _ANSWERS_KEPT:
                self._kept[terms[row], parents[row]] = predicted[row].tolist()
        return dict(zip(_LABELS, predicted.T, strict=True))
