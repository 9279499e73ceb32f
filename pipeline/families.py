"""Finds the family of an architecture, so that a block of params.yaml need not name it."""

import json
from functools import cache
from pathlib import Path

import lexrel.models
from lexrel.errors import LexrelError
from lexrel.files import cache_folder, write_json
from lexrel.fingerprint import digest
from lexrel.settings import unknown


@cache
def _families() -> dict[str, str]:
    """Map each architecture to its family.

    Working this out imports torch, so the result is cached on disk until a family's file changes.
    """
    files = sorted(Path(lexrel.models.__file__).parent.glob("*.py"))
    key = digest([file.name for file in files], *(file.read_bytes() for file in files))
    if not (cached := cache_folder() / "families" / f"{key}.json").exists():
        from lexrel.models.core.registry import family, modules

        write_json(cached, {name: module for module in modules() for name in family(module)})
    return json.loads(cached.read_bytes())


def family_of(architecture: str) -> str:
    """Return the name of the module in lexrel/models that defines the architecture."""
    if architecture not in _families():
        fault = unknown("architecture", architecture, sorted(_families()))
        raise LexrelError(f"{fault} (a block of another name needs `architecture` or `like`)")
    return _families()[architecture]
