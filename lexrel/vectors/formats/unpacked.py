"""Scratch copies of compressed vector files, for readers that need random access."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.files import cache_folder
from lexrel.sources.compression import decompress, is_compressed


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """`path` itself, or its decompressed copy, which is removed afterwards."""
    if not is_compressed(path):
        yield path
        return
    # In the cache, because the system's temporary folder is often held in memory.
    cache_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(
        prefix=".unpacked-", dir=cache_folder(), ignore_cleanup_errors=True
    ) as scratch:
        copy = Path(scratch, path.name)
        decompress(path, copy)
        try:
            yield copy
        except LexrelError as error:
            raise LexrelError(str(error).replace(str(copy), str(path))) from None
