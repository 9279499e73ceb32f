"""Outputs that appear whole or not at all, and the folder for downloads."""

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

MAX_LINKS = 8
# Polars and safetensors raise no OSError for a full disk, but quote its number like this.
_RUST_FAULT = re.compile(r"\(os error (\d+)\)")


def cache_folder() -> Path:
    return Path(os.environ.get("LEXREL_CACHE") or platformdirs.user_cache_dir("lexrel"))


def _beside(target: Path, prefix: str) -> Path:
    """A name beside `target`, cut so that it fits the 255 bytes that file systems allow."""
    return target.with_name(prefix + os.fsencode(target.name)[:200].decode(errors="ignore"))


def _scratch(target: Path) -> Path:
    """The hidden folder beside `target` that holds its draft, and the old folder in a swap."""
    return _beside(target, ".partial-")


def _tidy(target: Path) -> None:
    """Put back a folder that was moved aside and never replaced, and remove the scratch folder."""
    scratch = _scratch(target)
    if (scratch / "old").exists() and not target.exists():
        (scratch / "old").rename(target)
    shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def claim(target: Path, wait: bool = True) -> Iterator[None]:
    """Be the only writer of `target`, and clear up after one that was killed. Claims may nest."""
    from filelock import FileLock, Timeout

    with suppress(FileNotFoundError):
        target.stat()  # This reports a loop of links as an OSError, which `resolve` would not.
    real = target.resolve()
    if _scratch(real).is_symlink():
        raise LexrelError(f"{_scratch(real)} is in the way of writing {target}; remove it")
    lock = FileLock(_beside(real, ".partial-lock-"), is_singleton=True)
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
            _tidy(real)
            yield
        finally:
            _tidy(real)
            # From filelock 4 on, a writer that waited for a removed file locks a new one instead.
            with suppress(OSError):
                Path(lock.lock_file).unlink()


def recover(folder: Path) -> None:
    """Bring back a folder whose replacement was killed halfway, or wait for one under way."""
    if not folder.exists() and (_scratch(Path(os.path.realpath(folder))) / "old").exists():
        with claim(folder):
            pass


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a path at which to make a file or folder; on success it replaces `target`.

    A link is followed and a mode is kept. A pipe or a device is written as it is.
    """
    with _faults_named(target):
        if target.exists() and not (target.is_file() or target.is_dir()):
            yield target
            return
        check_permission(target)
        with claim(target):
            real = target.resolve()
            draft = _scratch(real) / "new" / target.name
            _scratch(real).mkdir(0o700, exist_ok=True)
            draft.parent.mkdir(exist_ok=True)
            yield draft
            _finish(draft, real)
            if draft.is_dir() and real.is_dir():
                real.rename(_scratch(real) / "old")
            draft.replace(real)


def check_permission(target: Path) -> None:
    """Refuse a read-only target, which a rename would replace without complaint."""
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(EACCES, os.strerror(EACCES), str(target))


def _finish(draft: Path, target: Path) -> None:
    """Give each part of the draft the mode and owner of the part that it replaces.

    A new part gets what the umask allows. A file that replaces another is flushed to the disk.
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
def _faults_named(target: Path) -> Iterator[None]:
    """Report a fault such as a full disk as an OSError that names `target`, and not its draft."""
    try:
        yield
    except LexrelError:
        raise
    except Exception as error:
        if quoted := _RUST_FAULT.search(str(error)):
            raise OSError(int(quoted[1]), os.strerror(int(quoted[1])), str(target)) from None
        if isinstance(error, OSError) and error.errno:
            named = str(error.filename2 or error.filename or "")
            if not named or ".partial-" in named:
                raise OSError(error.errno, error.strerror, str(target)) from None
        raise


def is_standard_output(target: Path | None) -> bool:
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
    """Standard output for None or `-`, and otherwise a file that appears whole or not at all."""
    if target is None or is_standard_output(target):
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    check_writable(target)
    if is_descriptor(target):
        with _faults_named(target), target.open("ab") as stream:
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
    with atomic(target) as draft:
        draft.write_bytes(content)


def write_text(target: Path, text: str) -> None:
    write_bytes(target, text.encode())


def write_json(target: Path, value: object, digits: int | None = None) -> None:
    if digits is not None:
        value = json.loads(json.dumps(value), parse_float=lambda text: round(float(text), digits))
    write_text(target, json.dumps(value, indent=2, ensure_ascii=False) + "\n")
