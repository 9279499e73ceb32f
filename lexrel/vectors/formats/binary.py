"""Reads word2vec's binary format."""

from collections.abc import Iterator

import numpy as np

from lexrel.vectors.formats.rows import MAX_WORD_BYTES, Row, RowFormat
from lexrel.vectors.table import Matrix

_NO_WORD = (
    f"expected a word of at most {MAX_WORD_BYTES:,} bytes; "
    "the file is damaged, or its header's dimensions are wrong"
)


class BinaryFormat(RowFormat):
    """A file whose rows are each a word, a space, float32 values and perhaps a newline."""

    position_label = " (word2vec binary), row"

    def vector(self, values: bytes, number: int) -> Matrix:
        return np.frombuffer(values, dtype="<f4").astype(np.float32, copy=False)

    def _split(self, blocks: Iterator[bytes]) -> Iterator[Row]:
        width = 4 * self.dimensions
        # `buffer` starts `consumed` bytes into the file, and its next row starts at `position`.
        buffer, consumed, position, number = b"", 0, self.start, 1
        for block in blocks:
            buffer += block
            while 0 <= (space := buffer.find(b" ", position)) < len(buffer) - width:
                word = buffer[position:space].lstrip(b"\r\n")
                # Two spaces in a row mean that the word is itself a space. The exception is an
                # empty word whose first value starts with that byte: then a newline ends the row.
                if (
                    not word
                    and buffer[space + 1] == ord(" ")
                    and not buffer.startswith(b"\n", space + 1 + width)
                ):
                    word, space = b" ", space + 1
                    if space + width >= len(buffer):
                        break
                position = space + 1 + width
                values = buffer[space + 1 : position]
                if len(word) > MAX_WORD_BYTES or b"\0" in word:
                    raise self.error(number, _NO_WORD)
                if not np.isfinite(self.vector(values, number)).all():
                    raise self.error(number, "a value is NaN or infinite")
                yield Row(word.decode(errors="replace"), values, consumed + position, number)
                number += 1
            buffer, consumed, position = buffer[position:], consumed + position, 0
            if len(buffer) > MAX_WORD_BYTES + width + 2:
                raise self.error(number, _NO_WORD)
        if buffer.strip():
            raise self.error(number, "the file is cut off, or its header's dimensions are wrong")
