"""Reading a file's content, whatever it is compressed with."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from xopen import xopen

from lexrel.errors import LexrelError
from lexrel.progress import progress_bar

BLOCK = 1 << 20
# zipfile raises RuntimeError for an encrypted member or an unknown method.
ARCHIVE_ERRORS = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def blocks(path: Path, doing: str = "reading") -> Iterator[bytes]:
    """The decompressed content of a plain, gzip, bzip2, xz or zstd file, or of a zip of one.

    `doing` is the verb on the progress bar.
    """
    try:
        with _opened(path) as stream, progress_bar(f"{doing} {path.name}", unit="B") as bar:
            while block := stream.read(BLOCK):
                bar.update(len(block))
                yield block
    except LexrelError:
        raise
    except Exception as error:  # xopen's back ends share no base class for their errors.
        raise LexrelError(f"{path} is cut off or damaged: {error}") from None


def is_compressed(path: Path) -> bool:
    start = next(blocks(path), b"")[:16]
    with path.open("rb") as raw:
        return raw.read(16) != start


def decompress(path: Path, target: Path) -> None:
    with target.open("wb") as output:
        output.writelines(blocks(path, "unpacking"))


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    with ExitStack() as stack:
        raw = stack.enter_context(path.open("rb"))
        if raw.peek(4).startswith(b"PK\x03\x04"):
            archive = stack.enter_context(zipfile.ZipFile(raw))
            yield stack.enter_context(archive.open(_only_member(archive, path)))
        else:
            # Without a name, xopen goes by the content and not by the suffix.
            nameless = stack.enter_context(open(raw.fileno(), "rb", closefd=False))
            nameless.seek(0)
            yield stack.enter_context(xopen(nameless, "rb", threads=0))


def _only_member(archive: zipfile.ZipFile, path: Path) -> str:
    names = [name for name in archive.namelist() if not name.endswith("/")]
    names = [name for name in names if not name.startswith("__MACOSX/")]
    if len(names) != 1:
        listed = ", ".join(names[:5])
        raise LexrelError(f"{path} holds {len(names)} files ({listed}); unpack the one you want")
    return names[0]
