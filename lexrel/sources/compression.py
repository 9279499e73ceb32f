"""Reads a file's content, whatever it is compressed with."""

import lzma
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from xopen import xopen

from lexrel.errors import LexrelError
from lexrel.files import cache_folder
from lexrel.progress import progress_bar

BLOCK_BYTES = 1 << 20
# zipfile raises RuntimeError for an encrypted member or an unknown method.
ARCHIVE_ERRORS = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def read_blocks(path: Path, verb: str = "reading") -> Iterator[bytes]:
    """Yield the content of a plain, gzip, bzip2, xz or zstd file, or of a zip's only file.

    `verb` starts the label of the progress bar.
    """
    try:
        with (
            _open_decompressed(path) as stream,
            progress_bar(f"{verb} {path.name}", unit="B") as bar,
        ):
            while block := stream.read(BLOCK_BYTES):
                bar.update(len(block))
                yield block
    except LexrelError:
        raise
    except Exception as error:  # xopen's back ends share no base class for their errors.
        raise LexrelError(f"{path} is cut off or damaged: {error}") from None


def is_compressed(path: Path) -> bool:
    """Whether the file's content differs from its bytes on disk. Its suffix is ignored."""
    start = next(read_blocks(path), b"")[:16]
    with path.open("rb") as raw:
        return raw.read(16) != start


def decompress(path: Path, target: Path) -> None:
    """Write the decompressed content of `path` to `target`."""
    with target.open("wb") as output:
        output.writelines(read_blocks(path, "unpacking"))


@contextmanager
def uncompressed_path(path: Path) -> Iterator[Path]:
    """Yield `path` if it is not compressed, or else a temporary decompressed copy of it.

    This is for readers that need random access. Errors about the copy are made to name `path`.
    """
    if not is_compressed(path):
        yield path
        return
    # The copy goes in the cache, because the system's temporary folder is often held in memory.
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


@contextmanager
def _open_decompressed(path: Path) -> Iterator[IO[bytes]]:
    with path.open("rb") as raw:
        if raw.peek(4).startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(raw) as archive, archive.open(_only_member(archive, path)) as file:
                yield file
        else:
            # Given a file with no name, xopen tells the format by the content, not by the suffix.
            with open(raw.fileno(), "rb", closefd=False) as nameless:
                nameless.seek(0)
                with xopen(nameless, "rb", threads=0) as file:
                    yield file


def _only_member(archive: zipfile.ZipFile, path: Path) -> str:
    """The name of a zip archive's only file, not counting the metadata that macOS adds."""
    names = [name for name in archive.namelist() if not name.endswith("/")]
    names = [name for name in names if not name.startswith("__MACOSX/")]
    if len(names) != 1:
        shown = ", ".join(names[:5])
        raise LexrelError(f"{path} holds {len(names)} files ({shown}); unpack the one you want")
    return names[0]
