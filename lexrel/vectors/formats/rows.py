"""The base class of the text and word2vec binary formats, which are read row by row."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple

from lexrel.errors import LexrelError
from lexrel.vectors.table import Matrix

MAX_DIMENSIONS = 16_384
MAX_LINE_BYTES = 1_000_000
MAX_WORD_BYTES = 10_000


class Row(NamedTuple):
    """One word's row in a vector file."""

    word: str
    # The values stay unparsed, since most rows are never wanted.
    values: bytes
    # Where the values end in the decompressed file.
    end: int
    # The line or row number, counted from 1, for error messages.
    number: int


@dataclass(frozen=True)
class RowFormat(ABC):
    """The layout of one file whose rows are each a word and its values, and how to read it."""

    path: Path
    dimensions: int
    # The number of rows that the header gives, or None if there is no header.
    announced_rows: int | None
    # The offset of the first row in the decompressed file.
    start: int
    # In an error message, this stands between the file's path and the row's number.
    position_label: ClassVar[str]

    def rows(self, blocks: Iterator[bytes]) -> Iterator[Row]:
        """Yield every row in the file's blocks of bytes, and check their number at the end."""
        count = 0
        for row in self._split(blocks):
            count += 1
            if self.announced_rows is not None and count > self.announced_rows:
                cause = f"more rows than the {self.announced_rows:,} that the header announces"
                raise self.error(row.number, cause)
            yield row
        if count < (self.announced_rows or 0):
            raise LexrelError(
                f"{self.path} is cut off: it ends after {count:,} of the "
                f"{self.announced_rows:,} rows that its header announces"
            )

    @abstractmethod
    def vector(self, values: bytes, number: int) -> Matrix:
        """Convert the `values` of a `Row` to a vector. `number` is for error messages."""

    def error(self, number: int, cause: str) -> LexrelError:
        """Make an error that names the file and the line or row."""
        return LexrelError(f"{self.path}{self.position_label} {number}: {cause}")

    @abstractmethod
    def _split(self, blocks: Iterator[bytes]) -> Iterator[Row]:
        """Cut the file's blocks of bytes into rows, and refuse a malformed row."""


def check_dimensions(dimensions: int, where: object) -> None:
    """Refuse a vector size that only a damaged file would have. `where` starts the message."""
    if not 1 <= dimensions <= MAX_DIMENSIONS:
        raise LexrelError(
            f"{where}: {dimensions:,} dimensions; the limit is 1 to {MAX_DIMENSIONS:,}"
        )
