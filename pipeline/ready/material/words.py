"""Builds the ready model's table of word vectors."""

import re
from collections.abc import Sequence

import numpy as np

from lexrel.files import write_bytes
from lexrel.ready.compact import squeeze
from lexrel.ready.lexicon.forms import Forms
from lexrel.ready.lexicon.senses import Senses
from lexrel.ready.neighbours import embed_many
from lexrel.ready.packing import from_lines, pack, unpack
from lexrel.vectors.sources import open_source
from lexrel.vectors.table import Matrix, Vectors, unit_length
from pipeline.ready.material.frequency import read_pieces, whole_words
from pipeline.ready.settings import FORMS, SENSES, WORDS, load_settings


def word_arrays(tables: Sequence[Vectors], dimensions: int) -> dict[str, np.ndarray]:
    """Join several tables of the same words, reduce them by PCA, and quantise the result."""
    blocks: list[Matrix] = []
    for table in tables:
        block = unit_length(table.matrix)
        block = unit_length(block - block.mean(axis=0))
        # A vector that was guessed from a word's letters should not outvote a real one.
        block[[table.index[word] for word in table.unknown]] *= 0.3
        blocks.append(block)
    matrix = np.hstack(blocks)
    variances, axes = np.linalg.eigh(matrix.T @ matrix)
    # The axes are half whitened. Otherwise the first ones, which only tell rare words from common
    # ones, would dominate every cosine.
    reduced = matrix @ (axes[:, -dimensions:] / variances[-dimensions:] ** 0.25)
    return squeeze(unit_length(reduced)) | {"words": from_lines(tables[0].words)}


def ready_words() -> None:
    """Embed WordNet's most familiar words, and the commonest that it lacks."""
    settings = load_settings()
    senses, forms = Senses(unpack(SENSES.read_bytes())), Forms(FORMS.read_bytes())
    single = sorted(
        (-senses.familiarity(number), len(term), term)
        for number, term in enumerate(senses.terms)
        if re.fullmatch(r"[a-z]+(?:-[a-z]+)?|\d{1,3}", term)
    )
    words = [term for _, _, term in single[: settings.words.wordnet_words]]
    listed = set(words)
    others = [
        word
        for word in whole_words(read_pieces(settings.base))
        if not listed.intersection([word, *(found.lemma for found in forms.lemmas(word))])
    ]
    words += others[: settings.words.other_words]
    tables = [embed_many(open_source(name), words) for name in settings.words.sources]
    write_bytes(WORDS, pack(**word_arrays(tables, settings.words.dimensions)))
