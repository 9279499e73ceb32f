"""Where sources are kept in the cache, and whether the copy there can be trusted.

A stamp is a small file which records that a copy was verified, along with the sizes and
modification times that it had. While those are unchanged, a large copy is not hashed again.
"""

import hashlib
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from lexrel.errors import LexrelError
from lexrel.files import cache_folder, write_text
from lexrel.progress import notify
from lexrel.sources.declared import Source
from lexrel.sources.verify import files_of, verify

ALWAYS_HASHED_BYTES = 16_000_000


def location(source: Source) -> Path:
    """The path of the source's verified copy, whether or not it exists yet."""
    return cache_folder() / source.name


def work_path(source: Source, purpose: str) -> Path:
    """A path for unfinished work on a source. It is fixed, so that a later run can resume it."""
    path = cache_folder() / ".work" / f"{source.name}.{purpose}"
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def locked(source: Source) -> AbstractContextManager[object]:
    """Lock the source's whole collection, because one conda package fills all of its folders."""
    lock = FileLock(cache_folder() / ".locks" / source.collection)
    try:
        return lock.acquire(timeout=2)
    except Timeout:
        notify(f"waiting for another process that is fetching {source.collection}")
        return lock.acquire()


def has_intact_copy(source: Source) -> bool:
    """Whether the cache has an intact copy of the source. A damaged one causes a notice."""
    path = location(source)
    if not path.exists():
        return False
    # A small file is hashed on every use. A large file or a folder is trusted by its stamp.
    always_hashed = source.sha256 and path.is_file() and path.stat().st_size <= ALWAYS_HASHED_BYTES
    if not always_hashed and is_stamped(path, source):
        return True
    try:
        verify(path, source)
    except LexrelError as error:
        notify(f"the cached {source.name} is damaged or outdated ({error}); fetching it again")
        return False
    if not always_hashed:
        stamp(path, source)
    return True


def stamp(path: Path, source: Source) -> None:
    """Record that the copy at `path` has been verified."""
    write_text(_stamp_file(path), _stamp_text(path, source))


def is_stamped(path: Path, source: Source) -> bool:
    """Whether the copy at `path` was verified, and neither it nor its entry has changed since."""
    stamp_file = _stamp_file(path)
    both_exist = path.exists() and stamp_file.exists()
    return both_exist and stamp_file.read_bytes() == _stamp_text(path, source).encode()


def _stamp_file(path: Path) -> Path:
    return cache_folder() / ".verified" / path.relative_to(cache_folder())


def _stamp_text(path: Path, source: Source) -> str:
    """Hash the source's catalog entry with the sizes and modification times of its files."""
    stats = {name: file.stat() for name, file in files_of(path).items()}
    state = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats.items()]
    identity = (source.size, source.sha256 or source.url)
    return hashlib.sha256(ascii((identity, state)).encode()).hexdigest()
