"""Outputs that appear whole or not at all, and the folder for downloads."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("LEXREL_CACHE") or platformdirs.user_cache_dir("lexrel"))


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a path at which to make a file or folder; on success it replaces `target`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".partial-") as scratch:
        draft = Path(scratch, target.name)
        yield draft
        if draft.is_dir() and target.is_dir():
            target.rename(Path(scratch, f"{target.name}.replaced"))
        draft.replace(target)


def write_text(target: Path, text: str) -> None:
    with atomic(target) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def write_json(target: Path, value: object, digits: int | None = None) -> None:
    if digits is not None:
        value = json.loads(json.dumps(value), parse_float=lambda text: round(float(text), digits))
    write_text(target, json.dumps(value, indent=2, ensure_ascii=False) + "\n")
