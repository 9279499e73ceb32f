"""Checks that a file or folder has the size and checksum that the catalog declares."""

import hashlib
from collections.abc import Collection
from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.progress import notify, track
from lexrel.sources.compression import is_compressed, read_blocks
from lexrel.sources.declared import Source


def verify(path: Path, source: Source) -> None:
    """Raise a `LexrelError` that says how `path` differs from the catalog's entry, if it does."""
    if path.is_dir() != (source.folder is not None):
        raise LexrelError(f"expected a {'folder' if source.folder else 'file'}")
    size = sum(file.stat().st_size for file in files_of(path, source.unchecked).values())
    if source.size is not None and size != source.size:
        raise LexrelError(f"it holds {size:,} bytes, not {source.size:,}")
    if source.sha256 is None:
        _verify_stream(path, source)
    elif (digest := content_digest(path, source.unchecked)) != source.sha256.lower():
        raise LexrelError(f"its SHA-256 is {digest}, not {source.sha256}")


def files_of(path: Path, unchecked: Collection[str] = ()) -> dict[str, Path]:
    """Map the relative names of a folder's files to their paths, in sorted order.

    Names in `unchecked` are left out. If `path` is a file, it is given under the empty name.
    """
    if not path.is_dir():
        return {"": path}
    found = {file.relative_to(path).as_posix(): file for file in path.rglob("*") if file.is_file()}
    return {name: found[name] for name in sorted(found) if name not in unchecked}


def content_digest(path: Path, unchecked: Collection[str] = ()) -> str:
    """A file's SHA-256, or for a folder that of the listing `sha256sum` prints for its files."""
    digests = {}
    for name, file in track(files_of(path, unchecked).items(), f"verifying {path.name}"):
        with file.open("rb") as stream:
            digests[name] = hashlib.file_digest(stream, "sha256").hexdigest()
    if not path.is_dir():
        return digests[""]
    listing = "".join(f"{digest}  {name}\n" for name, digest in digests.items())
    return hashlib.sha256(listing.encode(errors="surrogateescape")).hexdigest()


def _verify_stream(path: Path, source: Source) -> None:
    """Check a file that has no known SHA-256 by decompressing it, which tests its checksum."""
    if not is_compressed(path):
        raise LexrelError("it is not a compressed file")
    for _ in read_blocks(path, "verifying"):
        pass
    checked = "its size and " if source.size is not None else ""
    notify(
        f"note: no SHA-256 is known for {source.name}. Only {checked}the compressed stream's own "
        "checksum could be checked, which shows that it is whole, but not that it is the original."
    )
