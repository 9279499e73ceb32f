"""The params and the scores of a git revision, a DVC experiment or the workspace."""

import io
import subprocess
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from lexrel.errors import LexrelError
from pipeline import paths
from pipeline.params import read_yaml
from pipeline.training.records import Record

WORKSPACE = "workspace"
_RECORDS = "*/*.runs.jsonl"


class Revision(NamedTuple):
    # Each value of params.yaml as text, by its dotted name.
    params: dict[str, str]
    # By group, model, split and dataset.
    records: dict[tuple[str, str, str, str], Record]


def _git(*arguments: str) -> bytes:
    """What the command prints, which is nothing if it fails."""
    ended = subprocess.run(["git", *arguments], capture_output=True)
    return b"" if ended.returncode else ended.stdout


def _commit(name: str) -> str:
    """DVC keeps an experiment as refs/exps/<the commit it started from>/<name>."""
    if found := _git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}"):
        return found.decode().strip()
    listed = _git("for-each-ref", "--format=%(refname)", "refs/exps").decode().split()
    named = [ref for ref in listed if ref.split("/")[4:] == [name]]
    if not (head := _git("rev-parse", "HEAD").decode().strip()):
        raise LexrelError("this folder is in no git repository that has a commit")
    named = [ref for ref in named if "".join(ref.split("/")[2:4]) == head] or named
    if len(named) > 1:
        raise LexrelError(f"several experiments are named {name}; give one of {', '.join(named)}")
    if not named:
        raise LexrelError(f"'{name}' is neither a git revision nor a DVC experiment")
    return named[0]


def _files(name: str) -> dict[Path, bytes]:
    if name == WORKSPACE:
        return {file: file.read_bytes() for file in (paths.PARAMS, *paths.SCORES.glob(_RECORDS))}
    if not (archive := _git("archive", _commit(name), str(paths.PARAMS), paths.SCORES.as_posix())):
        raise LexrelError(f"{name} lacks {paths.PARAMS} or {paths.SCORES}")
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        streams = ((member.name, tar.extractfile(member)) for member in tar if member.isfile())
        return {Path(file): stream.read() for file, stream in streams if stream}


def _flat(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """A list is given as params.yaml writes it, so that its brackets make no difference."""
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        value = dict(enumerate(value))
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flat(inner, f"{name}.{key}" if name else key)
    else:
        yield name, ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def read_revision(name: str) -> Revision:
    files, records = _files(name), {}
    for file in sorted(file for file in files if file.match(_RECORDS)):
        model = file.name.removesuffix(".runs.jsonl")
        try:
            for record in map(Record.model_validate_json, files[file].splitlines()):
                records[file.parent.name, model, record.split, record.dataset] = record
        except ValueError:
            raise LexrelError(f"{file} in {name} is damaged, or older than version 0.3.0") from None
    return Revision(dict(_flat(read_yaml(files[paths.PARAMS].decode()))), records)
