"""Cache keys, made from all that went into a result: its data, its settings and its code.

The code of a result is found by following names through the source, without importing it. The
modules that compute the result count in full. Of each module that they import, only the functions
and classes that they use count, along with the statements that run on import. Comments, docstrings
and the wording of errors and notices are left out, so editing those reruns nothing.
"""

import ast
import hashlib
import io
import json
import re
import tokenize
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

_PACKAGES = ("lexrel", "pipeline")
# No key covers these modules. They only move, check or report data, or choose where and with which
# library a job runs, so they can't change a result by more than its rounding.
PLUMBING = (
    *(f"lexrel.{name}" for name in ("errors", "fanout", "files", "fingerprint", "progress")),
    *(f"lexrel.{name}" for name in ("process", "settings", "sources", "telemetry")),
    *(f"lexrel.encoders.{name}" for name in ("device", "products")),
    *(f"pipeline.{name}" for name in ("costs", "params", "paths")),
)
# These stand in for a name in a module. They mean all of it, and the statements that run on import.
_WHOLE, _ON_IMPORT = "*", ""
# A function with one of these decorators runs only where it is named. Any other decorator might
# register it somewhere, so the function is then treated as code that runs on import.
_PLAIN_DECORATORS = {"cache", "lru_cache", "contextmanager", "dataclass"}


def digest(*parts: object) -> str:
    """Hash bytes and JSON-serialisable values into a key of 16 hex digits."""
    total = hashlib.sha256()
    for part in parts:
        content = part if isinstance(part, bytes) else json.dumps(part, sort_keys=True).encode()
        total.update(hashlib.sha256(content).digest())
    return total.hexdigest()[:16]


def _module_file(module: str) -> Path | None:
    """Find a module's file without importing it. It is None for a module that no key covers."""
    package, *inner = module.split(".")
    if package not in _PACKAGES or not inner:
        return None
    if any(f"{module}.".startswith(f"{name}.") for name in PLUMBING):
        return None
    spec = find_spec(package)
    place = Path(str(spec and spec.origin)).parent.joinpath(*inner)
    return next(filter(Path.is_file, (place / "__init__.py", place.with_suffix(".py"))), None)


def _message_call(node: ast.AST) -> ast.Call | None:
    """If the statement raises an error or prints a notice, return the call that words it."""
    if isinstance(node, ast.Raise) and isinstance(call := node.exc, ast.Call):
        only_text = all(isinstance(each, ast.JoinedStr | ast.Constant) for each in call.args)
        return call if only_text or ast.unparse(call.func).endswith("Error") else None
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return node.value if ast.unparse(node.value.func) == "notify" else None
    return None


def _walk(node: ast.AST) -> Iterator[ast.AST]:
    """Yield a node and its descendants in source order, but not those inside a message."""
    yield node
    if not _message_call(node):
        for child in ast.iter_child_nodes(node):
            yield from _walk(child)


def _without_wording(source: str, tree: ast.Module) -> dict[int, str]:
    """Return the source's lines by number, less comments, docstrings and messages' arguments.

    They are cut out of the text, rather than out of the syntax tree, because the tree differs
    between Python versions and a key must not.
    """
    lines = source.split("\n")
    kept = dict(enumerate(lines, 1))
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.NL and not token.line.partition("#")[0].strip():
            kept.pop(token.start[0], None)
        elif token.type == tokenize.COMMENT:
            kept[token.start[0]] = lines[token.start[0] - 1][: token.start[1]].rstrip()
    # Cut from the end backwards, so that the positions of the remaining nodes stay valid.
    for node in reversed([*_walk(tree)]):
        if call := _message_call(node):
            first, last = call.func.end_lineno or 0, call.end_lineno or 0
            # The tree counts columns in bytes.
            line = kept[first].encode()[: call.func.end_col_offset]
            line += kept[last].encode()[call.end_col_offset :]
            kept = {n: text for n, text in kept.items() if not first < n <= last}
            kept[first] = line.decode()
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            first, last = node.lineno, node.end_lineno or node.lineno
            if kept[first].lstrip().startswith('"""') and kept[last].endswith('"""'):
                kept = {n: text for n, text in kept.items() if not first <= n <= last}
    return kept


class _Piece(NamedTuple):
    """The unit of code that a key includes or omits: a top-level statement or imported name."""

    text: str
    # The names that it uses, which may be those of other pieces of its module.
    uses: frozenset[str]
    # What it imports, each as a module and a name in it.
    imports: frozenset[tuple[str, str]]


def _imports(node: ast.AST, package: str) -> Iterator[tuple[str, str, str]]:
    """For each name that an import binds, yield it, the module, and the name in that module."""
    if isinstance(node, ast.Import):
        yield from ((alias.asname or _ON_IMPORT, alias.name, _WHOLE) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        above = package.rsplit(".", node.level - 1)[0] if node.level else None
        module = ".".join(filter(None, (above, node.module)))
        for alias in node.names:
            bound = alias.asname or alias.name
            yield _ON_IMPORT if bound == _WHOLE else bound, module, alias.name


def _names_used(node: ast.AST) -> Iterator[str]:
    """The names that a node uses, including those in its annotation, which may be in quotes."""
    if isinstance(node, ast.Name):
        yield node.id
    elif isinstance(node, ast.AnnAssign):
        yield from re.findall(r"\w+", ast.unparse(node.annotation))


def _name_defined(node: ast.stmt) -> str:
    """The name of a function or class that runs only where it is named, or else `_ON_IMPORT`."""
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        return _ON_IMPORT
    decorators = {ast.unparse(each).partition("(")[0] for each in node.decorator_list}
    return node.name if decorators <= _PLAIN_DECORATORS else _ON_IMPORT


def _is_type_checking_block(node: ast.stmt) -> bool:
    return (
        isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING" and not node.orelse
    )


@cache
def _pieces(source: str, package: str) -> dict[str, list[_Piece]]:
    """Split a module into pieces, grouped by the name that each defines or else `_ON_IMPORT`."""
    tree = ast.parse(source)
    lines, pieces = _without_wording(source, tree), defaultdict(list)
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for bound, module, name in _imports(node, package):
                text = f"from {module} import {name} as {bound}"
                pieces[bound].append(_Piece(text, frozenset(), frozenset({(module, name)})))
        elif not _is_type_checking_block(node):
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            span = range(first, (node.end_lineno or first) + 1)
            inner = list(_walk(node))
            piece = _Piece(
                "\n".join(lines[number] for number in span if number in lines),
                frozenset(name for each in inner for name in _names_used(each)),
                frozenset(found[1:] for each in inner for found in _imports(each, package)),
            )
            pieces[_name_defined(node)].append(piece)
    return dict(pieces)


def code_files(*modules: str) -> dict[Path, str]:
    """Return the text of the code that these modules can run, for each file that holds some."""
    parsed: dict[str, tuple[Path, dict[str, list[_Piece]]]] = {}
    reached: dict[str, set[str]] = defaultdict(set)
    pending = {(module, _WHOLE) for module in modules}
    while pending:
        module, name = pending.pop()
        # In `from package import name`, the name may itself be a module.
        if name.isidentifier() and _module_file(f"{module}.{name}"):
            pending.add((f"{module}.{name}", _WHOLE))
        if name in reached[module] or not (file := _module_file(module)):
            continue
        if module not in parsed:
            package = module if file.name == "__init__.py" else module.rpartition(".")[0]
            parsed[module] = file, _pieces(file.read_text(encoding="utf-8"), package)
        pieces = parsed[module][1]
        reached[module].add(name)
        pending |= {(module, each) for each in (pieces if name == _WHOLE else [_ON_IMPORT])}
        for piece in pieces.get(name, ()):
            pending |= piece.imports | {(module, used) for used in piece.uses & pieces.keys()}
    return {
        file: "\n".join(
            piece.text
            for name in sorted(reached[module])
            for piece in pieces.get(name, ())
            if piece.text
        )
        for module, (file, pieces) in parsed.items()
    }


def code_digest(*modules: str) -> str:
    """A key that changes with the code of these modules, or with any that they use."""
    return digest(*sorted(filter(None, code_files(*modules).values())))
