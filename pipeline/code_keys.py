"""Files that change with the code of a command, since DVC does not trace imports itself."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from lexrel.files import atomic
from lexrel.fingerprint import code_digest, digest
from lexrel.models.core.registry import modules
from lexrel.sources.verify import content_digest
from pipeline.commands import COMMANDS
from pipeline.params import Params, read_yaml

# These commands find models by name, so no import shows that they rest on the families' code.
_RUN_ANY_FAMILY = ("search", "keys", "audit", "ship", "ready-teacher", "ready-rival")


def modules_of(command: str) -> list[str]:
    """The modules that, with what they import, decide what the command writes."""
    families = [f"lexrel.models.{name}" for name in modules() if command in _RUN_ANY_FAMILY]
    jobs = ("models", "fit", "blending", "repeat", "score") if command == "keys" else ()
    return [f"pipeline.{COMMANDS[command]}", *families, *(f"pipeline.training.{j}" for j in jobs)]


def _local_folders(params: Params, command: str) -> Iterator[Path]:
    """The user's own corpus or transformers, which DVC cannot find behind a parameter."""
    groups = params.pretrained.values()
    names: dict[str, Iterable[str | None]] = {
        "corpus": [params.contexts.corpus.folder],
        "encode": [chosen.encoder for chosen in groups],
        "cross-encode": [reader.model for chosen in groups for reader in chosen.cross_encoders],
    }
    found = (Path(n.removeprefix("hf:")).expanduser() for n in names.get(command, ()) if n)
    return (folder for folder in found if folder.is_dir())


def write_code_keys(params: Params, graph: Path, target: Path) -> None:
    """Write `target/<command>` for each such file that a stage of the graph depends on."""
    stages = read_yaml(graph.read_text(encoding="utf-8"))["stages"].values()
    deps = (dep for stage in stages for dep in stage.get("do", stage).get("deps", ()))
    needed = {(graph.parent / dep).resolve() for dep in deps}
    with atomic(target) as folder:
        folder.mkdir()
        for command in (name for name in COMMANDS if (target / name).resolve() in needed):
            own = map(content_digest, _local_folders(params, command))
            (folder / command).write_text(f"{digest(code_digest(*modules_of(command)), *own)}\n")
