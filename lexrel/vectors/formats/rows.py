"""What the text and binary vector formats have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lexrel.errors import LexrelError
from lexrel.vectors.table import Matrix

MAX_DIMENSIONS = 16_384
MAX_LINE_BYTES = 1_000_000
MAX_WORD_BYTES = 10_000


class Row(NamedTuple):
    word: str
    # The values stay unparsed, since most rows are never wanted.
    values: bytes
    # Where the values end in the decompressed file.
    end: int
    number: int


@dataclass(frozen=True)
class RowFormat(ABC):
    path: Path
    dimensions: int
    announced_rows: int | None
    # The offset of the first row in the decompressed file.
    start: int

    def rows(self, blocks: Iterator[bytes]) -> Iterator[Row]:
        """Every row of the file that `blocks` holds; a fault anywhere in it is an error."""
        count = 0
        for row in self._split(blocks):
            count += 1
            if self.announced_rows is not None and count > self.announced_rows:
                cause = f"more rows than the {self.announced_rows:,} that the header announces"
                raise self.fault(row.number, cause)
            yield row
        if count < (self.announced_rows or 0):
            raise LexrelError(
                f"{self.path} is cut off: it ends after {count:,} of the "
                f"{self.announced_rows:,} rows that its header announces"
            )

    @abstractmethod
    def vector(self, values: bytes, number: int) -> Matrix: ...

    @abstractmethod
    def fault(self, number: int, cause: str) -> LexrelError: ...

    @abstractmethod
    def _split(self, blocks: Iterator[bytes]) -> Iterator[Row]: ...


def check_dimensions(dimensions: int, where: object) -> None:
    if not 1 <= dimensions <= MAX_DIMENSIONS:
        raise LexrelError(
            f"{where}: {dimensions:,} dimensions; the limit is 1 to {MAX_DIMENSIONS:,}"
        )
