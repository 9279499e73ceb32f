"""Vectors from counted contexts: positive PMI, then a truncated SVD."""

from collections import Counter
from pathlib import Path

import numpy as np
from scipy import sparse

from lexrel.contexts.extractors import EXTRACTORS
from lexrel.contexts.parsing import parsed_sentences
from lexrel.contexts.settings import CountSettings
from lexrel.errors import LexrelError
from lexrel.fanout import fan_out
from lexrel.vectors.table import Matrix, Vectors


def count_shard(shard: Path, extractor: str, targets: set[str]) -> Counter[tuple[str, str]]:
    """Count (target, context) pairs. A token counts both for its own form and for its lemma."""
    return Counter(
        (word, context)
        for sentence in parsed_sentences(shard)
        for position, token in enumerate(sentence)
        for word in {token.text, token.lemma} & targets
        for context in EXTRACTORS[extractor](sentence, position)
    )


def positive_pmi(counts: sparse.csr_array) -> sparse.csr_array:
    cells = counts.tocoo()
    expected = counts.sum(axis=1)[cells.row] * counts.sum(axis=0)[cells.col] / counts.sum()
    weights = np.maximum(np.log(cells.data / expected), 0)
    return sparse.csr_array((weights, (cells.row, cells.col)), shape=counts.shape)


def reduce(weights: sparse.csr_array, dimensions: int, power: float) -> Matrix:
    """The rows of a truncated SVD: U, with its columns scaled by the singular values to `power`."""
    from sklearn.utils.extmath import randomized_svd

    left, singular, _ = randomized_svd(weights.astype(np.float32), dimensions, random_state=0)
    return left * singular**power


def count_space(shards: list[Path], targets: set[str], settings: CountSettings) -> Vectors:
    # Memory is bounded by the parse's cap on sentences per target, not by the corpus.
    counts: Counter[tuple[str, str]] = Counter()
    for counted in fan_out(
        count_shard, [(s, settings.extractor, targets) for s in shards], "counting"
    ):
        counts.update(counted)
    spread = Counter(context for _, context in counts)
    # The columns are the contexts that most words share. A context of only one word is useless.
    ranked = sorted((c for c in spread if spread[c] > 1), key=lambda c: (-spread[c], c))
    column = {context: number for number, context in enumerate(ranked[: settings.columns])}
    totals: Counter[str] = Counter()
    for (word, context), count in counts.items():
        totals[word] += count * (context in column)
    words = sorted(word for word, total in totals.items() if total >= settings.min_count)
    if min(len(words), len(column)) < settings.dimensions:
        raise LexrelError(
            f"the corpus gives {len(words)} words and {len(column)} {settings.extractor} contexts, "
            f"too few for {settings.dimensions} dimensions"
        )
    row = {word: number for number, word in enumerate(words)}
    cells = np.array(
        [(n, row[w], column[c]) for (w, c), n in counts.items() if w in row and c in column]
    )
    matrix = sparse.csr_array((cells[:, 0], (cells[:, 1], cells[:, 2])), dtype=np.float64)
    vectors = reduce(positive_pmi(matrix), settings.dimensions, settings.power)
    informative = np.flatnonzero(vectors.any(axis=1))
    return Vectors([words[n] for n in informative], vectors[informative], settings.extractor)
