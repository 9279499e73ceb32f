"""Rows of a word and its numbers: fastText .vec, word2vec text, GloVe, Levy and Goldberg."""

import io
import re
from collections.abc import Iterator

import numpy as np

from lexrel.errors import LexrelError
from lexrel.vectors.formats.rows import MAX_LINE_BYTES, Row, RowFormat
from lexrel.vectors.table import Matrix

NUMBER = re.compile(rb"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
_NUMERALS = b"0123456789.-+eE"
_FLOAT32_MAX = float(np.finfo(np.float32).max)


class TextFormat(RowFormat):
    def vector(self, values: bytes, number: int) -> Matrix:
        fields = values.split()
        if len(fields) != self.dimensions:
            raise self._ragged(number, len(fields))
        try:
            vector = np.array(fields, dtype=np.float64)
        except ValueError:
            raise self._not_numbers(number, fields) from None
        if not np.abs(vector).max() <= _FLOAT32_MAX:
            raise self.fault(number, "a value is NaN, infinite or too large")
        return vector.astype(np.float32)

    def fault(self, number: int, cause: str) -> LexrelError:
        return LexrelError(f"{self.path}, line {number}: {cause}")

    def _split(self, blocks: Iterator[bytes]) -> Iterator[Row]:
        gaps = {gap: gap * (self.dimensions - 1) for gap in (b" ", b"\t")}
        gap, end = b" ", 0
        for number, raw in enumerate(self._lines(blocks), 1):
            begin, end = end, end + len(raw)
            if len(raw) > MAX_LINE_BYTES:
                raise self.fault(number, f"longer than the limit of {MAX_LINE_BYTES:,} bytes")
            if begin < self.start:
                raw, begin = raw[self.start - begin :], self.start
            if not (line := raw.rstrip()):
                continue
            word, _, values = line.partition(gap)
            # One pass in C shows that a row has the right number of fields and no letters.
            if not (word and values and values.translate(None, _NUMERALS) == gaps[gap]):
                word, values = self._split_irregular(line, number)
                gap = b"\t" if b"\t" in values else b" "
            elif b"\t" in word or b" " in word:
                word, values = self._split_irregular(line, number)
            # word2vec cuts long tokens in mid-character; they must not spoil the file.
            yield Row(word.decode(errors="replace"), values, begin + len(line), number)

    def _split_irregular(self, line: bytes, number: int) -> tuple[bytes, bytes]:
        if line[:2].isspace() and is_nameless(line, self.dimensions):
            return b" ", line
        word, *fields = line.rsplit(None, self.dimensions)
        values = line[len(word) :] if len(fields) == self.dimensions else b""
        found = count_values(line)
        # A token may hold spaces, but one that ends in a number is more likely a ragged row.
        if not values or found > self.dimensions:
            raise self._ragged(number, max(found, len(fields)))
        if found < self.dimensions:
            raise self._not_numbers(number, fields)
        word = word.strip()
        if b"\t" in word or b"\r" in word:
            shown = word[:40].decode(errors="replace")
            raise self.fault(number, f"expected one word before the numbers, but found {shown!r}")
        if values.translate(None, _NUMERALS).strip():
            raise self.fault(number, "a value is NaN or infinite")
        return word, values

    def _ragged(self, number: int, found: int) -> LexrelError:
        cause = "the row is cut off or ragged" if found < self.dimensions else "the row is ragged"
        return self.fault(number, f"{cause}: expected {self.dimensions} values, found {found}")

    def _not_numbers(self, number: int, fields: list[bytes]) -> LexrelError:
        wrong = [field for field in fields if not NUMBER.fullmatch(field)] or fields
        shown = wrong[-1][:30].decode(errors="replace")
        return self.fault(number, f"expected {self.dimensions} numbers, but found {shown!r}")

    @staticmethod
    def _lines(blocks: Iterator[bytes]) -> Iterator[bytes]:
        rest = b""
        for block in blocks:
            lines = io.BytesIO(rest + block).readlines()
            unfinished = not lines[-1].endswith(b"\n") and len(lines[-1]) <= MAX_LINE_BYTES
            rest = lines.pop() if unfinished else b""
            yield from lines
        yield rest


def is_nameless(line: bytes, dimensions: int) -> bool:
    """Whether the line is values alone, as when its token is white space."""
    fields = line.split()
    return len(fields) == dimensions and all(map(NUMBER.fullmatch, fields))


def count_values(line: bytes) -> int:
    """How many numbers end the line. Its first field, or all before a first tab, is the word."""
    word, tab, rest = line.strip().partition(b"\t")
    fields = rest.split() if tab else word.split()[1:]
    numeric = [bool(NUMBER.fullmatch(field)) for field in reversed(fields)]
    return [*numeric, False].index(False)
