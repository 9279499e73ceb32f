"""Writes files and folders so that they appear whole or not at all, and locates the cache.

An output is first built as a draft in a hidden scratch folder beside it, and then renamed into
place. A lock file keeps two processes from writing the same output.
"""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from errno import EACCES
from pathlib import Path
from typing import IO

import platformdirs

from lexrel.errors import LexrelError

# The longest chain of symbolic links that `is_descriptor` follows.
MAX_LINKS = 8
# For a full disk, polars and safetensors raise their own errors, which quote the errno like this.
_RUST_OS_ERROR = re.compile(r"\(os error (\d+)\)")


def cache_folder() -> Path:
    """The folder for downloads and reusable results: `LEXREL_CACHE`, or the user's cache."""
    return Path(os.environ.get("LEXREL_CACHE") or platformdirs.user_cache_dir("lexrel"))


def _prefixed(target: Path, prefix: str) -> Path:
    """The target's path with a prefix on its name, cut to fit the limit of 255 bytes a name."""
    return target.with_name(prefix + os.fsencode(target.name)[:200].decode(errors="ignore"))


def _scratch_folder(target: Path) -> Path:
    """The hidden folder that holds the target's draft, and its old version while they swap."""
    return _prefixed(target, ".partial-")


def _clean_up(target: Path) -> None:
    """Remove the scratch folder, after restoring the old version if the swap was interrupted."""
    scratch = _scratch_folder(target)
    if (scratch / "old").exists() and not target.exists():
        (scratch / "old").rename(target)
    shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def claim(target: Path, wait: bool = True) -> Iterator[None]:
    """Lock `target` against other writers, and clean up after an earlier one that was killed.

    A thread may claim a target that it already holds. Without `wait`, a target that another writer
    holds is an error.
    """
    from filelock import FileLock, Timeout

    with suppress(FileNotFoundError):
        target.stat()  # This reports a loop of links as an OSError, which `resolve` would not.
    resolved = target.resolve()
    if _scratch_folder(resolved).is_symlink():
        raise LexrelError(
            f"{_scratch_folder(resolved)} is in the way of writing {target}; remove it"
        )
    lock = FileLock(_prefixed(resolved, ".partial-lock-"), is_singleton=True)
    if lock.is_locked:
        yield
        return
    try:
        held = lock.acquire(blocking=wait)
    except Timeout:
        raise LexrelError(f"another lexrel is writing {target}; wait, or choose another") from None
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from None
    with held:
        try:
            _clean_up(resolved)
            yield
        finally:
            _clean_up(resolved)
            # Removing the lock file is safe from filelock 4 on: a waiting writer makes a new one.
            with suppress(OSError):
                Path(lock.lock_file).unlink()


def recover(folder: Path) -> None:
    """Restore a folder that is missing because its writer was killed while replacing it.

    If the writer is still running, this waits for it to finish.
    """
    if not folder.exists() and (_scratch_folder(Path(os.path.realpath(folder))) / "old").exists():
        with claim(folder):
            pass


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a path at which to make a file or folder; on success it replaces `target`.

    If the target is a symbolic link, what it points to is replaced. The target's permissions are
    kept. A pipe or a device can't be replaced, so its own path is yielded.
    """
    with _errors_naming(target):
        if target.exists() and not (target.is_file() or target.is_dir()):
            yield target
            return
        check_permission(target)
        with claim(target):
            resolved = target.resolve()
            draft = _scratch_folder(resolved) / "new" / target.name
            _scratch_folder(resolved).mkdir(0o700, exist_ok=True)
            draft.parent.mkdir(exist_ok=True)
            yield draft
            _prepare_draft(draft, resolved)
            if draft.is_dir() and resolved.is_dir():
                resolved.rename(_scratch_folder(resolved) / "old")
            draft.replace(resolved)


def check_permission(target: Path) -> None:
    """Refuse a read-only target, which a rename would replace without complaint."""
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(EACCES, os.strerror(EACCES), str(target))


def _prepare_draft(draft: Path, target: Path) -> None:
    """Give each file and folder in the draft the mode and owner of the one that it replaces.

    A new one gets the mode that the umask allows. A file that replaces another is also flushed to
    the disk, so that a crash can't lose both versions.
    """
    allowed = draft.parent.stat().st_mode & 0o777
    for part in (draft, *draft.rglob("*")):
        old = target / part.relative_to(draft)
        if part.is_file() and old.is_file():
            with part.open("rb+") as written:
                os.fsync(written.fileno())
        # Some file systems have no modes, and only some users may give a file away.
        with suppress(PermissionError):
            if not old.exists():
                part.chmod(allowed if part.is_dir() else allowed & 0o666)
                continue
            shutil.copymode(old, part)
            if hasattr(os, "chown"):
                os.chown(part, old.stat().st_uid, old.stat().st_gid)


@contextmanager
def _errors_naming(target: Path) -> Iterator[None]:
    """Report an error such as a full disk as an OSError that names `target`, not its draft."""
    try:
        yield
    except LexrelError:
        raise
    except Exception as error:
        if quoted := _RUST_OS_ERROR.search(str(error)):
            raise OSError(int(quoted[1]), os.strerror(int(quoted[1])), str(target)) from None
        if isinstance(error, OSError) and error.errno:
            named = str(error.filename2 or error.filename or "")
            if not named or ".partial-" in named:
                raise OSError(error.errno, error.strerror, str(target)) from None
        raise


def is_standard_output(target: Path | None) -> bool:
    """Whether an output option means standard output, as it does when it is not given."""
    return target is None or target.as_posix() in ("-", "/dev/stdout", "/dev/fd/1")


def check_writable(target: Path | None) -> None:
    """Fail now, before any work, if `output_stream` would fail to open the target."""
    if target is None or is_standard_output(target):
        return
    if target.is_dir():
        raise LexrelError(f"{target} is a folder; name a file")
    check_permission(target)
    if is_descriptor(target):
        target.stat()
    elif target.is_file() or not target.exists():
        with claim(target):
            pass


@contextmanager
def output_stream(target: Path | None) -> Iterator[IO[bytes]]:
    """Open standard output for None or `-`, or else a file that appears whole or not at all."""
    if target is None or is_standard_output(target):
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    check_writable(target)
    if is_descriptor(target):
        with _errors_naming(target), target.open("ab") as stream:
            yield stream
        return
    with atomic(target) as draft, draft.open("wb") as stream:
        yield stream


def is_descriptor(path: Path) -> bool:
    """Whether the path leads to an open descriptor, such as /dev/fd/3.

    Its file must not be replaced, since the shell may have opened it for appending.
    """
    for _ in range(MAX_LINKS):
        if re.fullmatch(r"/(?:dev|proc/.+)/fd", os.path.realpath(path.parent)):
            return True
        path = path.parent / path.readlink() if path.is_symlink() else path
    return False


def write_bytes(target: Path, content: bytes) -> None:
    """Write a file atomically, and create its folder if need be."""
    with atomic(target) as draft:
        draft.write_bytes(content)


def write_text(target: Path, text: str) -> None:
    """Write a UTF-8 file atomically, without translating its line endings."""
    write_bytes(target, text.encode())


def write_json(target: Path, value: object, digits: int | None = None) -> None:
    """Write indented JSON atomically. If `digits` is given, floats are rounded to that many."""
    if digits is not None:
        value = json.loads(json.dumps(value), parse_float=lambda text: round(float(text), digits))
    write_text(target, json.dumps(value, indent=2, ensure_ascii=False) + "\n")
