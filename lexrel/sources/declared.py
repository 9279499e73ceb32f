"""Reads the catalog, which declares each source's name, address, size and checksum.

The catalog is a TOML file with one table for each collection. docs/downloads.md describes it.
"""

import os
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pydantic import Field

from lexrel.errors import LexrelError
from lexrel.settings import Settings

BUILT_IN = Path(__file__).with_name("catalog.toml")
# These formats carry a checksum of their own, so a file in one of them may lack a SHA-256.
COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz")


@dataclass(frozen=True)
class Source:
    """One file or folder that lexrel can download."""

    # The name is `collection/path`. It is also the source's path in the cache and in a mirror.
    name: str
    # The address is empty where none is known.
    url: str
    # The size in bytes. For a folder, it is the total of the files that are checked.
    size: int | None = None
    sha256: str | None = None
    # For a folder, this is its path inside the zip archive at `url`. For a file it is None.
    folder: str | None = None
    # Files of the folder that its size and checksum leave out, because copies of them may differ.
    unchecked: tuple[str, ...] = ()
    # A conda-forge package that also holds the folder, and a glob that finds it in that package.
    conda_package: str | None = None
    conda_folder: str | None = None

    @property
    def collection(self) -> str:
        """The catalog's table that declares this source, which is the first part of its name."""
        return self.name.partition("/")[0]


class _Entry(Settings):
    """The keys that the catalog allows for both a file and a folder."""

    size: int | None = Field(None, ge=0)
    sha256: str | None = Field(None, pattern="^[0-9a-fA-F]{64}$")
    # The part of the address that follows the collection's `base`, if it is not the entry's name.
    path: str | None = None


class _FileEntry(_Entry):
    # Such a file has no known address, so the user must put it in a mirror.
    by_hand: bool = False


class _FolderEntry(_Entry):
    inside: str | None = None
    unchecked: tuple[str, ...] = ()


class _Collection(Settings):
    base: str = Field(pattern="^https?://")
    files: dict[str, _FileEntry] = Field(default_factory=dict)
    folders: dict[str, _FolderEntry] = Field(default_factory=dict)
    conda_package: str | None = None
    conda_root: str = "**"


def catalog() -> dict[str, Source]:
    """The built-in sources, added to or replaced by those in the file that LEXREL_CATALOG names."""
    extra = os.environ.get("LEXREL_CATALOG")
    return _read_catalog(BUILT_IN) | (_read_catalog(Path(extra)) if extra else {})


def _read_catalog(path: Path) -> dict[str, Source]:
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return {
            source.name: _validated(source)
            for name, table in tables.items()
            for source in _sources_in(name, _Collection.parse(table, name))
        }
    except (OSError, ValueError, LexrelError) as error:
        raise LexrelError(f"the catalog {path}: {error}") from None


def _sources_in(prefix: str, collection: _Collection) -> Iterator[Source]:
    """Yield a source for each file and folder in one of the catalog's tables."""
    base, package = collection.base.rstrip("/"), collection.conda_package
    for name, file in collection.files.items():
        url = "" if file.by_hand else f"{base}/{file.path or name}"
        yield Source(f"{prefix}/{name}", url, file.size, file.sha256)
    for name, entry in collection.folders.items():
        yield Source(
            f"{prefix}/{name}",
            f"{base}/{entry.path or name + '.zip'}",
            entry.size,
            entry.sha256,
            folder=entry.inside or name,
            unchecked=entry.unchecked,
            conda_package=package,
            conda_folder=f"{collection.conda_root}/{entry.inside or name}",
        )


def _validated(source: Source) -> Source:
    """Refuse a source whose paths could lead out of the cache, or that can't be verified."""
    if any(not part or part.startswith(".") or "\\" in part for part in source.name.split("/")):
        raise LexrelError(f"the name '{source.name}' is not a plain relative path")
    inside = PurePosixPath(source.folder or "")
    if inside.is_absolute() or ".." in inside.parts:
        raise LexrelError(f"'{source.folder}' is not a path inside the archive of {source.name}")
    if source.sha256 is None and (source.folder or not source.name.endswith(COMPRESSED_SUFFIXES)):
        raise LexrelError(f"{source.name} needs a sha256; only a compressed file may go without")
    return source
