"""Makes a copy of the pipeline in a folder of its own, and runs commands in a folder."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from lexrel.errors import LexrelError
from pipeline import paths
from pipeline.params import read_yaml

ROOT = Path(__file__).parents[2]
_FOLDERS = ("lexrel", "pipeline", "data/judged", "data/published", "data/starter")
# These keys are dropped from the starter's model blocks, because the starter has one seed, one
# split and no recorded search.
_UNUSED = ("seeds", "splits", "repeats", "preset")
# Matches the `metrics` section of dvc.yaml, which lists the fine-tuned models' scores. Those files
# are not copied, and DVC would warn about each of them.
_OUTSIDE_METRICS = re.compile(r"^metrics:\n(?: .*\n)+", re.MULTILINE)


def run_module(
    folder: Path, *command: str, stage: str = "", **options: Any
) -> subprocess.CompletedProcess:
    """Run `python -m` in a folder. Its output goes to standard error unless `stdout` is given.

    With `stage`, a command of the pipeline records its cost under that name, as it does under DVC.
    """
    # DVC's stages call `python`, which must resolve to the running interpreter.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "DVC_NO_ANALYTICS": "1"}
    if stage:
        environment["DVC_STAGE"] = stage
    options.setdefault("stdout", sys.stderr)
    ended = subprocess.run([sys.executable, "-m", *command], cwd=folder, env=environment, **options)
    if ended.returncode:
        raise LexrelError(f"{' '.join(command[:2])} failed in {folder.absolute()}")
    return ended


def starter_params() -> dict[str, Any]:
    """Return params.yaml with the overrides of starter.yaml, less the blocks that are variants."""
    params = read_yaml((ROOT / paths.PARAMS).read_text(encoding="utf-8"))
    changes = read_yaml((ROOT / "pipeline" / "starter.yaml").read_text(encoding="utf-8"))
    for family, settings in changes.pop("families").items():
        params["families"][family] |= settings
    params["search"] |= changes.pop("search")
    params |= changes | {"finetune": {}, "outside": {}, "ready": {}}
    # dvc.yaml refers to every group, so the groups that the starter does not use stay, empty.
    params["models"] = {
        group: {
            name: {key: value for key, value in block.items() if key not in _UNUSED}
            for name, block in blocks.items()
            if group in params["groups"] and not block.keys() & {"architecture", "like"}
        }
        for group, blocks in params["models"].items()
    }
    return params


def lay_out(folder: Path, params: dict[str, Any]) -> None:
    """Copy the code, the committed data and dvc.yaml to `folder`, and write these params there."""
    for name in _FOLDERS:
        shutil.rmtree(folder / name, ignore_errors=True)
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("ready"))
    shutil.copy(ROOT / ".dvcignore", folder)
    graph = (ROOT / paths.GRAPH).read_text(encoding="utf-8")
    (folder / paths.GRAPH).write_text(_OUTSIDE_METRICS.sub("", graph), encoding="utf-8")
    for empty in (paths.OWN, paths.SEARCHES, paths.CHOICES):
        (folder / empty).mkdir(parents=True, exist_ok=True)
        (folder / empty / ".keep").touch()
    yaml = YAML()
    yaml.representer.ignore_aliases = lambda _: True
    yaml.dump(params, folder / paths.PARAMS)
