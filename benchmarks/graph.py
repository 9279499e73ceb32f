"""DVC's own CPU time in a fresh clone of this project, against a project of one stage."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

REPEATS = 3
COMMANDS = {"params_diff": "params diff", "metrics_diff": "metrics diff", "status": "status"}
EXPERIMENT = "exp run train-antonymy@siamese -S models.antonymy.siamese.pulls=synonyms"
# DVC runs in this process and its stages in others, so this counts DVC's time alone.
_TIMED_DVC = (
    "import sys, time; from dvc.cli import main; "
    "status = main(sys.argv[1:]); print(time.process_time()); sys.exit(status)"
)
_ONE_STAGE = """stages:
  only:
    cmd: cp params.yaml metrics.yaml
    params: [value]
    metrics: [metrics.yaml: {cache: false}]
"""


def _run(folder: Path, *command: str) -> str:
    identity = {
        f"GIT_{role}_{field}": "benchmark"
        for role in ("AUTHOR", "COMMITTER")
        for field in ("NAME", "EMAIL")
    }
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | identity | {"PATH": path, "DVC_NO_ANALYTICS": "1"}
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def _dvc_seconds(folder: Path, arguments: str) -> float:
    return float(_run(folder, "python", "-c", _TIMED_DVC, *arguments.split()).split()[-1])


def _one_stage_project(folder: Path) -> None:
    folder.mkdir()
    (folder / "params.yaml").write_text("value: 1\n")
    (folder / "dvc.yaml").write_text(_ONE_STAGE)
    for command in (
        "git init -q",
        "dvc init -q",
        "dvc repro -q",
        "git add .",
        "git commit -qm run",
    ):
        _run(folder, *command.split())


def measure() -> dict[str, float]:
    figures: dict[str, float] = {}
    with TemporaryDirectory() as scratch:
        clone, small = Path(scratch, "clone"), Path(scratch, "small")
        _run(Path(), "git", "clone", "--quiet", ".", str(clone))
        _one_stage_project(small)
        for name, arguments in COMMANDS.items():
            times = [[_dvc_seconds(f, arguments) for f in (clone, small)] for _ in range(REPEATS)]
            ours, theirs = map(median, zip(*times, strict=True))
            figures |= {f"dvc_{name}_ratio": ours / theirs, f"dvc_{name}_seconds": ours}
        figures["dvc_first_experiment_seconds"] = _dvc_seconds(clone, EXPERIMENT)
    return figures
