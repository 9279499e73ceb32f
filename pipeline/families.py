"""The family of each architecture, so that a block of params.yaml need not name its own."""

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
    """Finding this out imports torch, so it is kept until the file of a family changes."""
    files = sorted(Path(lexrel.models.__file__).parent.glob("*.py"))
    key = digest([file.name for file in files], *(file.read_bytes() for file in files))
    if not (kept := cache_folder() / "families" / f"{key}.json").exists():
        from lexrel.models.core.registry import family, modules

        write_json(kept, {name: module for module in modules() for name in family(module)})
    return json.loads(kept.read_bytes())


def family_of(architecture: str) -> str:
    if architecture not in _families():
        fault = unknown("architecture", architecture, sorted(_families()))
        raise LexrelError(f"{fault} (a block of another name needs `architecture` or `like`)")
    return _families()[architecture]
