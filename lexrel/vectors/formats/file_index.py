"""Looks words up in a text or word2vec binary file without loading its vectors."""

import hashlib
import mmap
import os
import weakref
from array import array

import numpy as np

from lexrel.errors import LexrelError
from lexrel.sources.compression import read_blocks, uncompressed_path
from lexrel.vectors.formats.rows import RowFormat
from lexrel.vectors.table import Matrix

SAMPLE_WORDS = 100_000


class FileIndex:
    """A `Lexicon` that scans a file once, and then reads each row from a memory map.

    It keeps only a hash of each word and the place of its row, which takes 32 bytes a word.
    """

    def __init__(self, file_format: RowFormat) -> None:
        self.dimensions = file_format.dimensions
        self._format = file_format
        self._first_words: list[str] = []
        hashes, self._ends, self._lengths, self._numbers = (array(code) for code in "qqII")
        with uncompressed_path(file_format.path) as plain, plain.open("rb") as file:
            for row in file_format.rows(read_blocks(plain)):
                hashes.append(_hash(row.word))
                self._ends.append(row.end)
                self._lengths.append(len(row.values))
                self._numbers.append(row.number)
                if len(self._first_words) < SAMPLE_WORDS:
                    self._first_words.append(row.word)
            self._content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            self._descriptor = os.dup(file.fileno())
        weakref.finalize(self, os.close, self._descriptor)
        self._stamp = self._current_stamp()
        # Where a word has several rows, `np.unique` gives the first.
        self._hashes, self._rows = np.unique(np.frombuffer(hashes, np.int64), return_index=True)

    def _current_stamp(self) -> tuple[int, int]:
        """The file's size and modification time, which show if it has been written over."""
        found = os.fstat(self._descriptor)
        return found.st_size, found.st_mtime_ns

    def get(self, word: str) -> Matrix | None:
        word_hash = _hash(word)
        place = self._hashes.searchsorted(word_hash)
        if place == len(self._hashes) or self._hashes[place] != word_hash:
            return None
        if self._current_stamp() != self._stamp:
            raise LexrelError(f"{self._format.path} was written over while it was in use")
        row = self._rows[place]
        values = self._content[self._ends[row] - self._lengths[row] : self._ends[row]]
        return self._format.vector(values, self._numbers[row])

    def sample(self) -> list[str]:
        return self._first_words


def _hash(word: str) -> int:
    """A 64-bit hash of the word, which is the same in every process."""
    return int.from_bytes(hashlib.blake2b(word.encode(), digest_size=8).digest(), signed=True)
