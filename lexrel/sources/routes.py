"""Brings a source into the cache by the first route that works.

The routes are tried in this order: the local mirror that `LEXREL_MIRROR` names, the source's own
address, and a conda-forge package that holds it. They are not built on the library pooch, which can
neither resume a 4.5 GB transfer nor verify a folder.
"""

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
    """Return the path of the named file or folder in the cache, fetching it if need be."""
    source = _source_named(name)
    try:
        with cache.locked(source):
            if not cache.has_intact_copy(source):
                _try_routes(source)
    except OSError as error:
        raise LexrelError(f"cannot keep {name} in the cache (LEXREL_CACHE): {error}") from None
    return cache.location(source)


def fetch_decompressed(name: str) -> Path:
    """Return the path of a compressed source's content, which is unpacked once and kept."""
    source = _source_named(name)
    target = cache.location(source).with_suffix(".unpacked")
    if not cache.is_stamped(target, source):
        packed = fetch(name)
        with cache.locked(source):
            # Another process may have unpacked it while this one waited for the lock.
            if not cache.is_stamped(target, source):
                draft = cache.work_path(source, "unpacking")
                decompress(packed, draft)
                cache.stamp(draft.replace(target), source)
    return target


def _source_named(name: str) -> Source:
    sources = catalog()
    if name not in sources:
        raise LexrelError(unknown("source", name, list(sources)))
    return sources[name]


def _try_routes(source: Source) -> None:
    """Try each route in turn. If none works, raise an error that says why each one failed."""
    mirror = os.environ.get("LEXREL_MIRROR")
    routes = {f"LEXREL_MIRROR={mirror or ''}": _from_mirror}
    routes[source.url or "its address"] = _from_address
    if source.conda_package:
        routes[f"conda-forge's {source.conda_package}"] = _from_conda
    failures = []
    for place, route in routes.items():
        try:
            return route(source)
        except (LexrelError, OSError) as error:
            failures.append(f"{place}: {error}")
            # Most users have no mirror, so its absence deserves no notice.
            if mirror or route is not _from_mirror:
                notify(f"{source.name} did not come from {failures[-1]}")
    raise LexrelError(
        f"could not fetch {source.name} ({'; '.join(failures)}). "
        f"Get it elsewhere, save it as FOLDER/{source.name} and set LEXREL_MIRROR=FOLDER"
    )


def unreachable(name: str) -> str | None:
    """Return why `fetch` would fail, or None if some route looks open. It downloads nothing."""
    source = _source_named(name)
    cached = cache.location(source)
    with suppress(LexrelError):
        _mirror_path(source)
        return None
    if cached.exists() or cached.with_suffix(".unpacked").exists():
        return None
    from lexrel.sources.download import probe  # It imports requests, which slows every start.

    fault = probe(source.url) if source.url else NO_ADDRESS
    return None if source.conda_package and shutil.which("micromamba") else fault


def _mirror_path(source: Source) -> Path:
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


def _from_mirror(source: Source) -> None:
    _store(_mirror_path(source), source)


def _from_address(source: Source) -> None:
    """Download the source from its address, resuming a download that was interrupted."""
    from lexrel.sources.download import download

    if not source.url:
        raise LexrelError(NO_ADDRESS)
    partial = cache.work_path(source, "partial")
    # An earlier run's part may be of another version of the file. If the result is wrong, the
    # download starts once more from nothing.
    left_over = partial.exists() and partial.stat().st_size > 0
    download(source.url, partial, None if source.folder else source.size)
    try:
        _store(partial, source, move=True)
    except LexrelError:
        partial.unlink(missing_ok=True)
        if not left_over:
            raise
        _from_address(source)
    partial.unlink(missing_ok=True)


def _from_conda(source: Source) -> None:
    """Install the source's conda package, and keep every declared folder that it holds.

    The other folders are kept too, so that a large package is installed only once.
    """
    package = str(source.conda_package)
    with conda.temporary_install(package, cache.work_path(source, "conda")) as prefix:
        _store_from_package(prefix, source)
        for other in catalog().values():
            same_package = (other.collection, other.conda_package) == (source.collection, package)
            if same_package and not cache.has_intact_copy(other):
                try:
                    _store_from_package(prefix, other)
                except LexrelError as error:
                    notify(f"{other.name} did not come from {package}: {error}")


def _store_from_package(prefix: Path, source: Source) -> None:
    """Put a source in the cache from the conda package that is installed at `prefix`."""
    found = next(prefix.glob(str(source.conda_folder)), None)
    if found is None:
        raise LexrelError(f"the package has no {source.conda_folder}")
    # The files are copied rather than moved, because they are hard links into micromamba's cache.
    _store(found, source)


def _store(path: Path, source: Source, move: bool = False) -> None:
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
    """Extract one folder of a zip archive to `target`."""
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
    """Copy a file or folder without its modes: a read-only copy would be hard to replace."""
    if path.is_dir():
        target.mkdir()
        for child in path.iterdir():
            _copy(child, target / child.name)
    else:
        shutil.copyfile(path, target)
