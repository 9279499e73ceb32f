"""The routes by which a source reaches the cache, in the order in which they are tried."""

import os
import shutil
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.files import atomic
from lexrel.progress import notify
from lexrel.settings import unknown
from lexrel.sources import cache, conda
from lexrel.sources.compression import ARCHIVE_ERRORS, decompress
from lexrel.sources.declared import Source, catalog
from lexrel.sources.verify import verify

NO_ADDRESS = "no working address is known"


def fetch(name: str) -> Path:
    """The verified file or folder of this name, in the cache."""
    source = _declared(name)
    try:
        with cache.locked(source):
            if not cache.holds(source):
                _obtain(source)
    except OSError as error:
        raise LexrelError(f"cannot keep {name} in the cache (LEXREL_CACHE): {error}") from None
    return cache.location(source)


def fetch_decompressed(name: str) -> Path:
    """The content of a compressed source, unpacked once beside it."""
    source = _declared(name)
    target = cache.location(source).with_suffix(".unpacked")
    if not cache.is_stamped(target, source):
        packed = fetch(name)
        with cache.locked(source):
            if not cache.is_stamped(target, source):
                draft = cache.workplace(source, "unpacking")
                decompress(packed, draft)
                cache.stamp(draft.replace(target), source)
    return target


def _declared(name: str) -> Source:
    sources = catalog()
    if name not in sources:
        raise LexrelError(unknown("source", name, list(sources)))
    return sources[name]


def _obtain(source: Source) -> None:
    mirror = os.environ.get("LEXREL_MIRROR")
    routes = {f"LEXREL_MIRROR={mirror or ''}": from_mirror}
    routes[source.url or "its address"] = from_address
    if source.conda_package:
        routes[f"conda-forge's {source.conda_package}"] = from_conda
    faults = []
    for place, route in routes.items():
        try:
            return route(source)
        except (LexrelError, OSError) as error:
            faults.append(f"{place}: {error}")
            if mirror or route is not from_mirror:
                notify(f"{source.name} did not come from {faults[-1]}")
    raise LexrelError(
        f"could not fetch {source.name} ({'; '.join(faults)}). "
        f"Get it elsewhere, save it as FOLDER/{source.name} and set LEXREL_MIRROR=FOLDER"
    )


def unreachable(name: str) -> str | None:
    """Why `fetch` would fail, found without downloading; None if some route looks open."""
    source = _declared(name)
    kept = cache.location(source)
    with suppress(LexrelError):
        _in_mirror(source)
        return None
    if kept.exists() or kept.with_suffix(".unpacked").exists():
        return None
    from lexrel.sources.download import probe  # It imports requests, which slows every start.

    fault = probe(source.url) if source.url else NO_ADDRESS
    return None if source.conda_package and shutil.which("micromamba") else fault


def _in_mirror(source: Source) -> Path:
    """The path of the source in the mirror. For a folder, it may be that of its zip archive."""
    mirror = os.environ.get("LEXREL_MIRROR")
    if not mirror:
        raise LexrelError("not set")
    copy = Path(mirror, source.name).expanduser()
    if copy.exists():
        return copy
    if source.folder and (archive := copy.with_name(source.url.rpartition("/")[2])).is_file():
        return archive
    raise LexrelError("it is not there")


def from_mirror(source: Source) -> None:
    _admit(_in_mirror(source), source)


def from_address(source: Source) -> None:
    from lexrel.sources.download import download

    if not source.url:
        raise LexrelError(NO_ADDRESS)
    partial = cache.workplace(source, "partial")
    # An earlier run's part may be of another version of the file. If the result is wrong, the
    # download starts once more from nothing.
    left_over = partial.exists() and partial.stat().st_size > 0
    download(source.url, partial, None if source.folder else source.size)
    try:
        _admit(partial, source, move=True)
    except LexrelError:
        partial.unlink(missing_ok=True)
        if not left_over:
            raise
        from_address(source)
    partial.unlink(missing_ok=True)


def from_conda(source: Source) -> None:
    """Install the package once, and keep every declared folder that it holds."""
    package = str(source.conda_package)
    with conda.installed(package, cache.workplace(source, "conda")) as prefix:
        _admit_installed(prefix, source)
        for other in catalog().values():
            shared = (other.collection, other.conda_package) == (source.collection, package)
            if shared and not cache.holds(other):
                try:
                    _admit_installed(prefix, other)
                except LexrelError as error:
                    notify(f"{other.name} did not come from {package}: {error}")


def _admit_installed(prefix: Path, source: Source) -> None:
    found = next(prefix.glob(str(source.conda_folder)), None)
    if found is None:
        raise LexrelError(f"the package has no {source.conda_folder}")
    # Copied, because these files are hard links into micromamba's own cache.
    _admit(found, source)


def _admit(path: Path, source: Source, move: bool = False) -> None:
    """Verify a file, a folder or a folder's zip archive, and only then put it in the cache."""
    target = cache.location(source)
    with atomic(target) as draft:
        if source.folder and path.is_file():
            _unzip(path, source.folder, draft)
        elif move:
            path.rename(draft)
        else:
            _copy(path, draft)
        verify(draft, source)
    cache.stamp(target, source)


def _unzip(archive: Path, folder: str, target: Path) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        try:
            with zipfile.ZipFile(archive) as opened:
                opened.extractall(scratch)
        except ARCHIVE_ERRORS as error:
            raise LexrelError(f"cannot unpack the archive: {error}") from None
        if not Path(scratch, folder).exists():
            raise LexrelError(f"the archive has no folder {folder}")
        Path(scratch, folder).rename(target)


def _copy(path: Path, target: Path) -> None:
    # Modes are not copied, since a mirror's read-only ones would make the copy hard to replace.
    if path.is_dir():
        target.mkdir()
        for child in path.iterdir():
            _copy(child, target / child.name)
    else:
        shutil.copyfile(path, target)
