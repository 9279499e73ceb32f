"""`lexrel synonyms` against paraphrase mining by sentence-transformers, in time and in accuracy.

Both read terms with the encoder all-MiniLM-L6-v2. The baseline merges each pair whose cosine
reaches a threshold. That threshold is chosen on the validation lists, and both systems are scored
on the test lists, which are model-labelled.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

import lexrel
from benchmarks.inputs import sample_terms
from benchmarks.measuring import in_new_process, timed
from pipeline.ready.evaluation.sets import Part
from pipeline.ready.evaluation.term_lists import is_counted, pairs_within, trade_lists

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
THRESHOLDS = np.arange(0.5, 1, 0.01).tolist()
LIST_SIZES = (200, 8000)
# The pairs that a system merges in each trade's list, each with a score.
Merges = dict[str, dict[frozenset[str], float]]


@cache
def _encoder() -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(ENCODER, device="cpu")


def _mine(terms: list[str]) -> dict[frozenset[str], float]:
    from sentence_transformers.util import paraphrase_mining

    found = paraphrase_mining(_encoder(), terms)
    return {frozenset((terms[int(i)], terms[int(j)])): cosine for cosine, i, j in found}


def _group(terms: list[str]) -> dict[frozenset[str], float]:
    return dict.fromkeys(pairs_within(lexrel.load().synonyms(terms)), 1.0)


SYSTEMS = {"lexrel": _group, "mining": _mine}


def _merges(system: str, part: Part) -> Merges:
    lists = trade_lists(part).items()
    return {trade: SYSTEMS[system](sorted(chain(*groups))) for trade, groups in lists}


def _scores(merges: Merges, part: Part, threshold: float = 0) -> dict[str, float]:
    """Return the precision, recall and F1 of the pairs from `threshold`, over all the lists."""

    def counted(pairs: Iterable[frozenset[str]]) -> set[frozenset[str]]:
        return {pair for pair in pairs if is_counted(pair, part)}

    right = merged = true = 0
    for trade, groups in trade_lists(part).items():
        found = counted(pair for pair, score in merges[trade].items() if score >= threshold)
        synonyms = counted(pairs_within(groups))
        right += len(found & synonyms)
        merged += len(found)
        true += len(synonyms)
    precision, f1 = right / max(merged, 1), 2 * right / (merged + true)
    return {"precision": precision, "recall": right / true, "f1": f1}


def _accuracy() -> dict[str, float]:
    """Score lexrel at its default, and mining at its best F1 and at lexrel's recall."""
    validation, test = _merges("mining", "validation"), _merges("mining", "test")
    curve = {each: _scores(validation, "validation", each) for each in THRESHOLDS}
    recall = _scores(_merges("lexrel", "validation"), "validation")["recall"]
    best = max(curve, key=lambda each: curve[each]["f1"])
    matched = min(curve, key=lambda each: abs(curve[each]["recall"] - recall))
    rows = {
        "lexrel": _scores(_merges("lexrel", "test"), "test"),
        "mining_best_f1": _scores(test, "test", best) | {"threshold": best},
        "mining_same_recall": _scores(test, "test", matched) | {"threshold": matched},
    }
    return {f"synonyms_{row}_{name}": x for row in rows for name, x in rows[row].items()}


def _seconds(system: str, terms: Sequence[str]) -> float:
    """Time a system from a new process, so that its imports and its loading count."""
    return timed(SYSTEMS[system], list(terms))[0]


def measure() -> dict[str, float]:
    # This also downloads the encoder, which must not be timed.
    figures = _accuracy()
    for size in LIST_SIZES:
        terms = sample_terms(size)
        for system in SYSTEMS:
            seconds, peak = in_new_process(_seconds, system, terms)
            figures[f"synonyms_{size}_{system}_seconds"] = seconds
            figures[f"synonyms_{size}_{system}_peak_mb"] = peak
        ours, theirs = (figures[f"synonyms_{size}_{system}_seconds"] for system in SYSTEMS)
        figures[f"synonyms_{size}_speedup"] = theirs / ours
    return figures
