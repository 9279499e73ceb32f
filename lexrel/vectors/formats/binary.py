"""word2vec's binary rows: a word, a space, float32 values and perhaps a newline."""

from collections.abc import Iterator

import numpy as np

from lexrel.errors import LexrelError
from lexrel.vectors.formats.rows import MAX_WORD_BYTES, Row, RowFormat
from lexrel.vectors.table import Matrix


class BinaryFormat(RowFormat):
    def vector(self, values: bytes, number: int) -> Matrix:
        return np.frombuffer(values, dtype="<f4").astype(np.float32, copy=False)

    def fault(self, number: int, cause: str) -> LexrelError:
        return LexrelError(f"{self.path} (word2vec binary), row {number}: {cause}")

    def _split(self, blocks: Iterator[bytes]) -> Iterator[Row]:
        width = 4 * self.dimensions
        buffer, passed, position, number = b"", 0, self.start, 1
        for block in blocks:
            buffer += block
            while 0 <= (space := buffer.find(b" ", position)) < len(buffer) - width:
                word = buffer[position:space].lstrip(b"\r\n")
                # The token is a space, unless it is empty and the row would end as it should.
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
                    raise self._no_word(number)
                if not np.isfinite(self.vector(values, number)).all():
                    raise self.fault(number, "a value is NaN or infinite")
                yield Row(word.decode(errors="replace"), values, passed + position, number)
                number += 1
            buffer, passed, position = buffer[position:], passed + position, 0
            if len(buffer) > MAX_WORD_BYTES + width + 2:
                raise self._no_word(number)
        if buffer.strip():
            raise self.fault(number, "the file is cut off, or its header's dimensions are wrong")

    def _no_word(self, number: int) -> LexrelError:
        return self.fault(
            number,
            f"expected a word of at most {MAX_WORD_BYTES:,} bytes; "
            "the file is damaged, or its header's dimensions are wrong",
        )
