"""Finds the new terms that a tree already has under another name."""

from collections.abc import Container, Mapping, Sequence

import numpy as np

from lexrel.process import MODEL_LOCK
from lexrel.progress import track
from lexrel.uses.answers import Answerer
from lexrel.uses.corrections import is_synonym_label
from lexrel.uses.taxonomy.model.term_list import TermList

# A duplicate is left out of the tree, so it must be nearly certain. From the second probability a
# term is placed, and the review names what it may be.
SURE, _LIKELY = 0.9, 0.5
# A new term is compared with the old ones among this many of its nearest neighbours.
_NEIGHBOURS = 3


def _probabilities(
    answerer: Answerer, listed: TermList, pairs: list[tuple[int, int]]
) -> list[float]:
    """Return each pair's probability of being synonyms, as `synonyms` would see it."""
    judge, texts = answerer.judge, [(listed.terms[a], listed.terms[b]) for a, b in pairs]
    answers = track(answerer.answers(iter(texts), warn=False), "looking for duplicates", len(pairs))
    alone = np.array([answer.probabilities["synonym"] for answer in answers])
    # No other terms of a long list bear on these pairs.
    near = np.union1d(pairs, listed.neighbours[np.ravel(pairs)])
    with MODEL_LOCK:
        adjust = judge.list_adjuster([listed.terms[term].lower() for term in near])
        found = adjust(texts, alone).tolist()
    rows = zip(found, texts, strict=True)
    return [p * judge.interchangeability(*pair) if p >= _LIKELY else p for p, pair in rows]


def find_duplicates(
    answerer: Answerer,
    listed: TermList,
    new: Sequence[int],
    old: Container[int],
    corrected: Mapping[tuple[int, int], str],
) -> dict[int, tuple[int, float]]:
    """Map each `new` term that may be a synonym of an old one to that, with the probability.

    `answerer` must have no corrections. A term to which `corrected` gives a place is no duplicate.
    """
    placed = {term for (term, _), label in corrected.items() if label in ("hypernym", "hyponym")}
    pairs = [
        (term, other)
        for term in new
        for other in listed.neighbours[term, :_NEIGHBOURS].tolist()
        if other in old and term not in placed and (term, other) not in corrected
    ]
    found: dict[int, tuple[int, float]] = {}
    if pairs and "synonym" in answerer.relations:
        weighed = sorted(zip(_probabilities(answerer, listed, pairs), pairs, strict=True))
        found = {term: (other, p) for p, (term, other) in weighed if p >= _LIKELY}
    unplaced = set(new) - placed
    return found | {
        term: (other, 1.0)
        for (term, other), label in corrected.items()
        if is_synonym_label(label) and term in unplaced and other in old
    }
