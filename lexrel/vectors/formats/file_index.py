"""Random access to a text or binary vector file, at 32 bytes of memory a word."""

import hashlib
import mmap
import os
import weakref
from array import array

import numpy as np

from lexrel.errors import LexrelError
from lexrel.sources.compression import blocks
from lexrel.vectors.formats.rows import RowFormat
from lexrel.vectors.formats.unpacked import unpacked
from lexrel.vectors.table import Matrix

SAMPLE_WORDS = 100_000


class FileIndex:
    def __init__(self, layout: RowFormat) -> None:
        self.dimensions = layout.dimensions
        self._layout = layout
        self._first_words: list[str] = []
        keys, self._ends, self._lengths, self._numbers = (array(code) for code in "qqII")
        with unpacked(layout.path) as plain, plain.open("rb") as file:
            for row in layout.rows(blocks(plain)):
                keys.append(_key(row.word))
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
        self._keys, self._rows = np.unique(np.frombuffer(keys, np.int64), return_index=True)

    def _current_stamp(self) -> tuple[int, int]:
        found = os.fstat(self._descriptor)
        return found.st_size, found.st_mtime_ns

    def get(self, word: str) -> Matrix | None:
        key = _key(word)
        place = self._keys.searchsorted(key)
        if place == len(self._keys) or self._keys[place] != key:
            return None
        if self._current_stamp() != self._stamp:
            raise LexrelError(f"{self._layout.path} was written over while it was in use")
        row = self._rows[place]
        values = self._content[self._ends[row] - self._lengths[row] : self._ends[row]]
        return self._layout.vector(values, self._numbers[row])

    def sample(self) -> list[str]:
        return self._first_words


def _key(word: str) -> int:
    return int.from_bytes(hashlib.blake2b(word.encode(), digest_size=8).digest(), signed=True)
