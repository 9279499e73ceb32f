"""Installs a conda-forge package with micromamba, so that data can be copied out of it."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.progress import notify

TIMEOUT_SECONDS = 3600


@contextmanager
def temporary_install(package: str, prefix: Path) -> Iterator[Path]:
    """Install the package alone at `prefix`, yield that folder, and remove it afterwards."""
    micromamba = shutil.which("micromamba")
    if micromamba is None:
        raise LexrelError("micromamba is not on PATH")
    notify(f"installing {package} from conda-forge, which can take minutes")
    command = [micromamba, "create", "--yes", "--quiet", "--no-deps", "--prefix", str(prefix)]
    command += ["--override-channels", "-c", "conda-forge", package]
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        result = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=TIMEOUT_SECONDS
        )
        if result.returncode:
            output = " ".join((result.stderr or result.stdout).split())[-300:]
            raise LexrelError(f"micromamba failed: {output}")
        yield prefix
    except subprocess.TimeoutExpired:
        raise LexrelError(f"micromamba did not finish in {TIMEOUT_SECONDS} s") from None
    finally:
        shutil.rmtree(prefix, ignore_errors=True)
