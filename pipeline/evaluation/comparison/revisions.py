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
    """The params and the score records at one point in the project's history."""

    # Each value of params.yaml as text, by its dotted name.
    params: dict[str, str]
    # By group, model, split and dataset.
    records: dict[tuple[str, str, str, str], Record]


def _git(*arguments: str) -> bytes:
    """Run git and return its output, which is empty if it fails."""
    ended = subprocess.run(["git", *arguments], capture_output=True)
    return b"" if ended.returncode else ended.stdout


def _commit(name: str) -> str:
    """Resolve the name of a git revision or of a DVC experiment to something that git can read.

    DVC keeps an experiment as refs/exps/<the commit it started from>/<name>. If several have the
    name, those that started from HEAD are preferred.
    """
    if found := _git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}"):
        return found.decode().strip()
    refs = _git("for-each-ref", "--format=%(refname)", "refs/exps").decode().split()
    named = [ref for ref in refs if ref.split("/")[4:] == [name]]
    if not (head := _git("rev-parse", "HEAD").decode().strip()):
        raise LexrelError("this folder is in no git repository that has a commit")
    named = [ref for ref in named if "".join(ref.split("/")[2:4]) == head] or named
    if len(named) > 1:
        raise LexrelError(f"several experiments are named {name}; give one of {', '.join(named)}")
    if not named:
        raise LexrelError(f"'{name}' is neither a git revision nor a DVC experiment")
    return named[0]


def _files(name: str) -> dict[Path, bytes]:
    """Read params.yaml and the files of scores, as they are in a revision."""
    if name == WORKSPACE:
        return {file: file.read_bytes() for file in (paths.PARAMS, *paths.SCORES.glob(_RECORDS))}
    if not (archive := _git("archive", _commit(name), str(paths.PARAMS), paths.SCORES.as_posix())):
        raise LexrelError(f"{name} lacks {paths.PARAMS} or {paths.SCORES}")
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        streams = ((member.name, tar.extractfile(member)) for member in tar if member.isfile())
        return {Path(file): stream.read() for file, stream in streams if stream}


def _flatten(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Yield the dotted name and the text of each value in nested params.

    A list is written without brackets, so that the two ways to write one compare as equal.
    """
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        value = dict(enumerate(value))
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flatten(inner, f"{name}.{key}" if name else key)
    else:
        yield name, ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def read_revision(name: str) -> Revision:
    """Read a git revision, a DVC experiment, or the files on disk if the name is "workspace"."""
    files, records = _files(name), {}
    for file in sorted(file for file in files if file.match(_RECORDS)):
        model = file.name.removesuffix(".runs.jsonl")
        try:
            for record in map(Record.model_validate_json, files[file].splitlines()):
                records[file.parent.name, model, record.split, record.dataset] = record
        except ValueError:
            raise LexrelError(f"{file} in {name} is damaged, or older than version 0.3.0") from None
    return Revision(dict(_flatten(read_yaml(files[paths.PARAMS].decode()))), records)
