"""The cache's layout. A stamp records that an entry was verified, to spare hashing it again."""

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
    return cache_folder() / source.name


def workplace(source: Source, purpose: str) -> Path:
    """A fixed path for unfinished work, so that a later run resumes or replaces it."""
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


def holds(source: Source) -> bool:
    path = location(source)
    if not path.exists():
        return False
    # A small file is hashed on every use. A large file or a folder is trusted by its stamp.
    cheap = source.sha256 and path.is_file() and path.stat().st_size <= ALWAYS_HASHED_BYTES
    if not cheap and is_stamped(path, source):
        return True
    try:
        verify(path, source)
    except LexrelError as error:
        notify(f"the cached {source.name} is damaged or outdated ({error}); fetching it again")
        return False
    if not cheap:
        stamp(path, source)
    return True


def stamp(path: Path, source: Source) -> None:
    write_text(_stamp_file(path), _fingerprint(path, source))


def is_stamped(path: Path, source: Source) -> bool:
    kept = _stamp_file(path)
    both_exist = path.exists() and kept.exists()
    return both_exist and kept.read_bytes() == _fingerprint(path, source).encode()


def _stamp_file(path: Path) -> Path:
    return cache_folder() / ".verified" / path.relative_to(cache_folder())


def _fingerprint(path: Path, source: Source) -> str:
    stats = {name: file.stat() for name, file in files_of(path).items()}
    state = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats.items()]
    identity = (source.size, source.sha256 or source.url)
    return hashlib.sha256(ascii((identity, state)).encode()).hexdigest()
