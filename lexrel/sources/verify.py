"""Whether a file or folder holds what the catalog declares."""

import hashlib
from collections.abc import Collection
from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.progress import notify, track
from lexrel.sources.compression import blocks, is_compressed
from lexrel.sources.declared import Source


def verify(path: Path, source: Source) -> None:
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
    """A folder's files by relative name, in order; for a file, that file."""
    if not path.is_dir():
        return {"": path}
    found = {file.relative_to(path).as_posix(): file for file in path.rglob("*") if file.is_file()}
    return {name: found[name] for name in sorted(found) if name not in unchecked}


def content_digest(path: Path, unchecked: Collection[str] = ()) -> str:
    """A file's SHA-256; for a folder, that of the listing `sha256sum` prints for its files."""
    digests = {}
    for name, file in track(files_of(path, unchecked).items(), f"verifying {path.name}"):
        with file.open("rb") as stream:
            digests[name] = hashlib.file_digest(stream, "sha256").hexdigest()
    if not path.is_dir():
        return digests[""]
    listing = "".join(f"{digest}  {name}\n" for name, digest in digests.items())
    return hashlib.sha256(listing.encode(errors="surrogateescape")).hexdigest()


def _verify_stream(path: Path, source: Source) -> None:
    if not is_compressed(path):
        raise LexrelError("it is not a compressed file")
    for _ in blocks(path, "verifying"):
        pass
    checked = "its size and " if source.size is not None else ""
    notify(
        f"note: no SHA-256 is known for {source.name}. Only {checked}the compressed stream's own "
        "checksum could be checked, which shows that it is whole, but not that it is the original."
    )
