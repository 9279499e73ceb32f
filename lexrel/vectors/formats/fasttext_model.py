"""Reads fastText's .bin models, after checking that they are whole."""

import mmap
import struct
from pathlib import Path

import numpy as np

from lexrel.errors import LexrelError, require
from lexrel.sources.compression import uncompressed_path
from lexrel.vectors.formats.rows import check_dimensions
from lexrel.vectors.table import Matrix

MAGIC = struct.pack("<i", 793712314)
_VERSIONS = (11, 12)
# A model holds its training arguments, its dictionary, an input matrix and an output matrix.
# These are the layouts of the arguments, the dictionary's header and each matrix's header.
_ARGUMENTS = struct.Struct("<4xi12id")
_DICTIONARY = struct.Struct("<3i2q")
_MATRIX = struct.Struct("<?2q")
# In the dictionary, each word is followed by a zero byte, its count and its type.
_ENTRY_TAIL_BYTES = 10


class FastTextLexicon:
    """A `Lexicon` over a fastText model, which can also build vectors for unknown words."""

    def __init__(self, path: Path) -> None:
        fasttext = require("fasttext", "fasttext")
        self._path = path
        with uncompressed_path(path) as plain:
            _check_size(plain)
            try:
                self._model = fasttext.load_model(str(plain))
            except (ValueError, RuntimeError, MemoryError) as error:
                raise LexrelError(f"fastText cannot load {plain}: {error}") from None
        self.dimensions = int(self._model.get_dimension())

    def get(self, word: str) -> Matrix | None:
        return self.subwords(word) if self._model.get_word_id(word) >= 0 else None

    def subwords(self, word: str) -> Matrix:
        """fastText's vector for any word. It is zeros if the model has none of its n-grams."""
        vector = self._model.get_word_vector(word)
        if not np.isfinite(vector).all():
            raise LexrelError(f"{self._path}: the vector of '{word}' is NaN or infinite")
        return vector

    def sample(self) -> list[str]:
        return self._model.get_words(on_unicode_error="replace")


def _check_size(path: Path) -> None:
    """Refuse a file whose sizes disagree, which fastText would load wrongly or hang on."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        try:
            expected = _expected_size(data, path)
        except (struct.error, OverflowError):
            expected = None
        if expected is None or len(data) < expected:
            raise LexrelError(f"{path} is cut off: the fastText model ends at byte {len(data):,}")
        if len(data) > expected:
            raise LexrelError(f"{path} is damaged: bytes follow the end of the fastText model")


def _expected_size(data: mmap.mmap, path: Path) -> int | None:
    """Work out a model's size in bytes from its headers. It is None if the words are cut off."""
    version, dimensions, *arguments = _ARGUMENTS.unpack_from(data)
    buckets, _, longest_ngram = arguments[7:10]
    if version not in _VERSIONS:
        raise LexrelError(f"{path} is a fastText model of format {version}, which is not supported")
    check_dimensions(dimensions, path)
    entries, words, labels, _, pruned = _DICTIONARY.unpack_from(data, _ARGUMENTS.size)
    damaged = LexrelError(f"{path} is damaged: the fastText model's sizes disagree")
    if min(words - 1, labels, buckets) < 0 or entries != words + labels:
        raise damaged
    position = _ARGUMENTS.size + _DICTIONARY.size
    for _ in range(entries):
        if (terminator := data.find(b"\0", position)) < 0:
            return None
        position = terminator + _ENTRY_TAIL_BYTES
    if pruned >= 0 or _MATRIX.unpack_from(data, position)[0]:
        raise LexrelError(f"{path} is a quantized fastText model (.ftz); use the .bin")
    if longest_ngram and not buckets:
        raise damaged
    for allowed_rows in ({words + buckets}, {words, labels}):
        _, rows, columns = _MATRIX.unpack_from(data, position)
        if rows not in allowed_rows or columns != dimensions:
            raise damaged
        position += _MATRIX.size + 4 * rows * columns
    return position
