"""Reads vectors from text: fastText .vec, word2vec text, GloVe, and Levy and Goldberg's."""

import io
import re
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from lexrel.errors import LexrelError
from lexrel.vectors.formats.rows import MAX_LINE_BYTES, Row, RowFormat
from lexrel.vectors.table import Matrix

NUMBER = re.compile(rb"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
_NUMERALS = b"0123456789.-+eE"
_FLOAT32_MAX = float(np.finfo(np.float32).max)


class TextFormat(RowFormat):
    """A file whose lines are each a word and its numbers, separated by spaces or tabs."""

    position_label = ", line"

    def vector(self, values: bytes, number: int) -> Matrix:
        fields = values.split()
        if len(fields) != self.dimensions:
            raise self._ragged_error(number, len(fields))
        try:
            vector = np.array(fields, dtype=np.float64)
        except ValueError:
            raise self._non_numeric_error(number, fields) from None
        if not np.abs(vector).max() <= _FLOAT32_MAX:
            raise self.error(number, "a value is NaN, infinite or too large")
        return vector.astype(np.float32)

    def _split(self, blocks: Iterator[bytes]) -> Iterator[Row]:
        # Without its numerals, a regular row's values are just this run of separators.
        separators = {separator: separator * (self.dimensions - 1) for separator in (b" ", b"\t")}
        separator, end = b" ", 0
        for number, raw in enumerate(self._lines(blocks), 1):
            begin, end = end, end + len(raw)
            if len(raw) > MAX_LINE_BYTES:
                raise self.error(number, f"longer than the limit of {MAX_LINE_BYTES:,} bytes")
            if begin < self.start:
                raw, begin = raw[self.start - begin :], self.start
            if not (line := raw.rstrip()):
                continue
            word, _, values = line.partition(separator)
            # Parsing every row would be slow. One call of `translate` shows that a row has the
            # right number of fields and no letters.
            if not (word and values and values.translate(None, _NUMERALS) == separators[separator]):
                word, values = self._split_irregular(line, number)
                separator = b"\t" if b"\t" in values else b" "
            elif b"\t" in word or b" " in word:
                word, values = self._split_irregular(line, number)
            # word2vec cuts long tokens in mid-character, so invalid UTF-8 is not an error.
            yield Row(word.decode(errors="replace"), values, begin + len(line), number)

    def _split_irregular(self, line: bytes, number: int) -> tuple[bytes, bytes]:
        """Split a line that failed the quick check into its word and values, or refuse it.

        Its word may hold spaces, or its fields may be separated in an unusual way.
        """
        if line[:2].isspace() and is_only_values(line, self.dimensions):
            return b" ", line
        word, *fields = line.rsplit(None, self.dimensions)
        values = line[len(word) :] if len(fields) == self.dimensions else b""
        found = count_values(line)
        # A token may hold spaces, but one that ends in a number is more likely a ragged row.
        if not values or found > self.dimensions:
            raise self._ragged_error(number, max(found, len(fields)))
        if found < self.dimensions:
            raise self._non_numeric_error(number, fields)
        word = word.strip()
        if b"\t" in word or b"\r" in word:
            shown = word[:40].decode(errors="replace")
            raise self.error(number, f"expected one word before the numbers, but found {shown!r}")
        if values.translate(None, _NUMERALS).strip():
            raise self.error(number, "a value is NaN or infinite")
        return word, values

    def _ragged_error(self, number: int, found: int) -> LexrelError:
        cause = "the row is cut off or ragged" if found < self.dimensions else "the row is ragged"
        return self.error(number, f"{cause}: expected {self.dimensions} values, found {found}")

    def _non_numeric_error(self, number: int, fields: list[bytes]) -> LexrelError:
        wrong = [field for field in fields if not NUMBER.fullmatch(field)] or fields
        shown = wrong[-1][:30].decode(errors="replace")
        return self.error(number, f"expected {self.dimensions} numbers, but found {shown!r}")

    @staticmethod
    def _lines(blocks: Iterator[bytes]) -> Iterator[bytes]:
        """Yield the lines in the blocks. One that is over the length limit is not completed."""
        rest = b""
        for block in blocks:
            lines = io.BytesIO(rest + block).readlines()
            unfinished = not lines[-1].endswith(b"\n") and len(lines[-1]) <= MAX_LINE_BYTES
            rest = lines.pop() if unfinished else b""
            yield from lines
        yield rest


def is_only_values(line: bytes, dimensions: int) -> bool:
    """Whether the line holds a full row of values and no word, as when its word is a space."""
    fields = line.split()
    return len(fields) == dimensions and all(map(NUMBER.fullmatch, fields))


def count_values(line: bytes) -> int:
    """Count the numbers that end a line. Its first field, or all before a tab, is the word."""
    word, tab, rest = line.strip().partition(b"\t")
    fields = rest.split() if tab else word.split()[1:]
    return len(list(takewhile(NUMBER.fullmatch, reversed(fields))))
