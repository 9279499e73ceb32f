"""Finds the new terms that a tree already has under another name."""

from collections.abc import Container, Sequence
from typing import TypeAlias

import numpy as np

from lexrel.process import MODEL_LOCK
from lexrel.progress import track
from lexrel.uses.answers import Answerer
from lexrel.uses.corrections import is_synonym_label
from lexrel.uses.taxonomy.model.term_list import TermList
from lexrel.uses.taxonomy.old_tree import EdgeLabels

# For each new term, the old term that may be its synonym, and the probability of that.
Duplicates: TypeAlias = dict[int, tuple[int, float]]

# A duplicate is left out of the tree, so it must be nearly certain. A term that is only likely to
# be one is placed, and the review names the old term that it may repeat.
SURE_DUPLICATE, _LIKELY = 0.9, 0.5
# A new term is compared with the old ones among this many of its nearest neighbours.
_NEIGHBOURS = 3


def _synonym_probabilities(
    answerer: Answerer, term_list: TermList, pairs: list[tuple[int, int]]
) -> list[float]:
    """Return each pair's probability of being synonyms, as `synonyms` would see it."""
    judge, texts = answerer.judge, [(term_list.terms[a], term_list.terms[b]) for a, b in pairs]
    answers = track(answerer.answers(iter(texts), warn=False), "looking for duplicates", len(pairs))
    alone = np.array([answer.probabilities["synonym"] for answer in answers])
    # A pair is weighed against its terms' neighbours alone, so the rest of the list is left out.
    near = np.union1d(pairs, term_list.neighbours[np.ravel(pairs)])
    with MODEL_LOCK:
        adjust = judge.list_adjuster([term_list.terms[term].lower() for term in near])
        found = adjust(texts, alone).tolist()
    rows = zip(found, texts, strict=True)
    return [p * judge.interchangeability(*pair) if p >= _LIKELY else p for p, pair in rows]


def find_duplicates(
    answerer: Answerer,
    term_list: TermList,
    new: Sequence[int],
    old: Container[int],
    corrections: EdgeLabels,
) -> Duplicates:
    """Find the `new` terms that may be synonyms of `old` ones, by the model or by a correction.

    `answerer` must have no corrections of its own. A term that `corrections` give a parent or a
    child is no duplicate.
    """
    placed = {term for (term, _), label in corrections.items() if label in ("hypernym", "hyponym")}
    pairs = [
        (term, other)
        for term in new
        for other in term_list.neighbours[term, :_NEIGHBOURS].tolist()
        if other in old and term not in placed and (term, other) not in corrections
    ]
    found: Duplicates = {}
    if pairs and "synonym" in answerer.relations:
        scored = sorted(zip(_synonym_probabilities(answerer, term_list, pairs), pairs, strict=True))
        found = {term: (other, p) for p, (term, other) in scored if p >= _LIKELY}
    unplaced = set(new) - placed
    return found | {
        term: (other, 1.0)
        for (term, other), label in corrections.items()
        if is_synonym_label(label) and term in unplaced and other in old
    }
