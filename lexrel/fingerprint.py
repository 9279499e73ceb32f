"""Keys for kept work, made from the content that went into it: data, settings and code."""

import ast
import hashlib
import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_PACKAGES = ("lexrel.", "pipeline.")
# These move, check or report bytes, and decide nothing that a result holds.
PLUMBING = (
    *(f"lexrel.{name}" for name in ("errors", "fanout", "files", "fingerprint", "progress")),
    *(f"lexrel.{name}" for name in ("process", "settings", "sources", "telemetry")),
    *(f"pipeline.{name}" for name in ("costs", "params", "paths", "receipts", "tables")),
)


def digest(*parts: object) -> str:
    """A short key for bytes, and for values that JSON can hold."""
    total = hashlib.sha256()
    for part in parts:
        content = part if isinstance(part, bytes) else json.dumps(part, sort_keys=True).encode()
        total.update(hashlib.sha256(content).digest())
    return total.hexdigest()[:16]


def _source(module: str) -> Path | None:
    if not module.startswith(_PACKAGES) or ".".join(module.split(".")[:2]) in PLUMBING:
        return None
    spec = find_spec(module)
    return Path(spec.origin) if spec and spec.origin else None


@cache
def _imports(source: bytes, package: str) -> set[str]:
    found = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            above = package.rsplit(".", node.level - 1)[0] if node.level else None
            module = ".".join(filter(None, (above, node.module)))
            found.add(module)
            if (file := _source(module)) and file.name == "__init__.py":
                found |= {f"{module}.{alias.name}" for alias in node.names}
    return found


def code_digest(*modules: str) -> str:
    """A key for these modules' source, and for that of all they import from this project."""
    sources: dict[str, bytes] = {}
    waiting = set(modules)
    while waiting:
        module = waiting.pop()
        if module not in sources and (file := _source(module)):
            sources[module] = file.read_bytes()
            package = module if file.name == "__init__.py" else module.rpartition(".")[0]
            waiting |= _imports(sources[module], package)
    return digest(*(sources[module] for module in sorted(sources)))
