"""The `watch` stage, which lets `dvc exp run --temp` see the user's own files in data/own."""

import os
from pathlib import Path

from lexrel.files import write_text
from pipeline import paths

# Git ignores this file, so a temporary experiment always lacks it and runs the stage.
IGNORED_MARKER = paths.DATA / "own.linked"
# The `check` stage depends on this second marker, so as to run after `watch`. It can't depend on
# the first, because a dry run fails on a dependency that is missing. This one is in git.
TRACKED_MARKER = paths.KEYS / "watch"


def watch() -> None:
    """Link data/own into a temporary experiment, whose copy lacks the files that git ignores."""
    workspace = Path(os.environ.get("DVC_ROOT", ".")).absolute()
    for folder, _, names in os.walk(workspace / paths.OWN, followlinks=True):
        for file in (Path(folder, name) for name in names):
            if not os.path.lexists(link := file.relative_to(workspace)):
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(file)
    for marker in (IGNORED_MARKER, TRACKED_MARKER):
        write_text(marker, "linked\n")
