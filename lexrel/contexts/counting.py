"""Builds a vector space from counts of contexts, with positive PMI and a truncated SVD."""

from collections import Counter
from pathlib import Path

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from lexrel.contexts.extractors import EXTRACTORS
from lexrel.contexts.parsing import parsed_sentences
from lexrel.contexts.settings import CountSettings
from lexrel.errors import LexrelError
from lexrel.fanout import fan_out
from lexrel.vectors.table import Vectors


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
    """Turn co-occurrence counts into pointwise mutual information, with negatives set to 0."""
    cells = counts.tocoo()
    expected = counts.sum(axis=1)[cells.row] * counts.sum(axis=0)[cells.col] / counts.sum()
    weights = np.maximum(np.log(cells.data / expected), 0)
    return sparse.csr_array((weights, (cells.row, cells.col)), shape=counts.shape)


def count_space(shards: list[Path], targets: set[str], settings: CountSettings) -> Vectors:
    """Build vectors for the target words from the shards that `parse_corpus` wrote.

    A word is left out if it has too few contexts, or if its vector would be all zeros.
    """
    # This import is late, so that the workers that count don't spend time on it.
    from sklearn.utils.extmath import randomized_svd

    # Memory is bounded by the parse's cap on sentences per target, not by the corpus.
    counts: Counter[tuple[str, str]] = Counter()
    jobs = [(shard, settings.extractor, targets) for shard in shards]
    for shard_counts in fan_out(count_shard, jobs, "counting"):
        counts.update(shard_counts)
    # The columns are the contexts that most words share. A context of only one word is useless.
    word_counts = Counter(context for _, context in counts)
    ranked = sorted((-count, context) for context, count in word_counts.items() if count > 1)
    column = {context: number for number, (_, context) in enumerate(ranked[: settings.columns])}
    totals: Counter[str] = Counter()
    for (word, context), count in counts.items():
        if context in column:
            totals[word] += count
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
    weights = positive_pmi(matrix).astype(np.float32)
    # The SVD's rounding depends on the number of threads, so that must not follow the machine.
    with threadpool_limits(2):
        left, singular_values, _ = randomized_svd(weights, settings.dimensions, random_state=0)
    vectors = left * singular_values**settings.power
    informative = np.flatnonzero(vectors.any(axis=1))
    return Vectors([words[n] for n in informative], vectors[informative], settings.extractor)
