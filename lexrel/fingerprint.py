"""Cache keys, made from all that went into a result: its data, its settings and its code."""

import ast
import hashlib
import io
import json
import tokenize
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_PACKAGES = ("lexrel", "pipeline")
# These modules move, check or report bytes. No result depends on them, so no key covers them.
PLUMBING = (
    *(f"lexrel.{name}" for name in ("errors", "fanout", "files", "fingerprint", "progress")),
    *(f"lexrel.{name}" for name in ("process", "settings", "sources", "telemetry")),
    *(f"pipeline.{name}" for name in ("costs", "params", "paths", "tables")),
)


def digest(*parts: object) -> str:
    """A short key for bytes, and for values that JSON can hold."""
    total = hashlib.sha256()
    for part in parts:
        content = part if isinstance(part, bytes) else json.dumps(part, sort_keys=True).encode()
        total.update(hashlib.sha256(content).digest())
    return total.hexdigest()[:16]


def _source(module: str) -> Path | None:
    """The file of one of this project's modules. It is found without importing the module."""
    package, *inner = module.split(".")
    if package not in _PACKAGES or not inner or f"{package}.{inner[0]}" in PLUMBING:
        return None
    spec = find_spec(package)
    place = Path(str(spec and spec.origin)).parent.joinpath(*inner)
    return next(filter(Path.is_file, (place / "__init__.py", place.with_suffix(".py"))), None)


@cache
def _imports(source: str, package: str) -> set[str]:
    """Every dotted name that an import in this source could make a module of."""
    found = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            above = package.rsplit(".", node.level - 1)[0] if node.level else None
            module = ".".join(filter(None, (above, node.module)))
            found |= {module, *(f"{module}.{alias.name}" for alias in node.names)}
    return found


@cache
def _without_remarks(source: str) -> str:
    """The source without comments and docstrings, so that rewording them reruns nothing.

    They are cut out of the text, because the syntax tree differs between Python versions.
    """
    lines = source.split("\n")
    kept = dict(enumerate(lines, 1))
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.NL and not token.line.partition("#")[0].strip():
            kept.pop(token.start[0], None)
        elif token.type == tokenize.COMMENT:
            kept[token.start[0]] = lines[token.start[0] - 1][: token.start[1]].rstrip()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            first, last = node.lineno, node.end_lineno or node.lineno
            if kept[first].lstrip().startswith('"""') and kept[last].endswith('"""'):
                for number in range(first, last + 1):
                    del kept[number]
    return "\n".join(kept.values())


def code_files(*modules: str) -> dict[Path, str]:
    """The text of these modules, and of all that they import from this project."""
    sources: dict[Path, str] = {}
    waiting = set(modules)
    while waiting:
        module = waiting.pop()
        if (file := _source(module)) and file not in sources:
            sources[file] = file.read_text(encoding="utf-8")
            package = module if file.name == "__init__.py" else module.rpartition(".")[0]
            waiting |= _imports(sources[file], package)
    return sources


def code_digest(*modules: str) -> str:
    """A key that changes with the code of these modules, or with any that they import."""
    return digest(*sorted(map(_without_remarks, code_files(*modules).values())))
