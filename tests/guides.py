"""Follows a guide in docs/ as a reader would, and collects what its commands print.

A guide's fenced blocks are taken in order, in a temporary folder:

    ```text NAME    is written to the file NAME
    ```diff NAME    is applied to the file NAME
    ```console      holds commands that start with "$ ", each followed by its output

Other blocks are passed over. `python -m tests.guides [PAGE...]` writes the present output into the
guides.
"""

import os
import re
import shutil
import subprocess
import sys
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
GUIDES = sorted(ROOT.glob("docs/guide-*.md"))
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```$", re.M | re.S)
# What the pipeline's commands read in a clone. The code is imported from the checkout.
PROJECT = ("params.yaml", "reports", "data/published")


def uses_the_pipeline(page):
    return "$ python -m pipeline" in page.read_text(encoding="utf-8")


def run(command, folder):
    """Run a shell command, and return its standard output and standard error together."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT")}
    settings = {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "PYTHONPATH": str(ROOT),
        "PYTHONUNBUFFERED": "1",  # This keeps the two streams in the order of a terminal.
        "LEXREL_CACHE": str(folder / ".cache"),
        "LEXREL_JOBS": "1",
    }
    ended = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        env=inherited | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert ended.returncode == 0, f"$ {command}\n{ended.stdout}"
    return ended.stdout


def copy_project(folder):
    for name in PROJECT:
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, folder / name)
    identity = "-c user.name=test -c user.email=test"
    run(f"git init --quiet && git add --all && git {identity} commit --quiet -m Start", folder)


def apply_diff(diff, file):
    lines = diff.splitlines(keepends=True)
    old = "".join(line[1:] for line in lines if not line.startswith("+"))
    new = "".join(line[1:] for line in lines if not line.startswith("-"))
    text = file.read_text(encoding="utf-8")
    assert text.count(old) == 1, f"{file.name} should hold this once:\n{old}"
    file.write_text(text.replace(old, new), encoding="utf-8")


def aligned(output):
    """Replace tabs by the spaces that line the columns up, as the guides show tables."""
    rows = [line.split("\t") for line in output.splitlines()]
    columns = zip_longest(*(row for row in rows if len(row) > 1), fillvalue="")
    widths = [max(map(len, column)) for column in columns]
    lines = ("  ".join(map(str.ljust, row, widths)) if len(row) > 1 else row[0] for row in rows)
    return "".join(f"{line.rstrip()}\n" for line in lines)


def follow(page, folder):
    """Return the page's text with each command's present output in place of the shown one."""

    def follow_block(block):
        language, name, text = block.groups()
        if language == "console":
            commands = re.findall(r"^\$ (.*)", text, re.M)
            session = "".join(f"$ {line}\n{aligned(run(line, folder))}" for line in commands)
            return f"```console\n{session}```"
        if name and language == "diff":
            apply_diff(text, folder / name)
        elif name:
            (folder / name).write_text(text, encoding="utf-8")
        return block[0]

    if uses_the_pipeline(page):
        copy_project(folder)
    return BLOCK.sub(follow_block, page.read_text(encoding="utf-8"))


if __name__ == "__main__":
    for guide in [*map(Path, sys.argv[1:])] or GUIDES:
        with TemporaryDirectory() as temporary:
            guide.write_text(follow(guide, Path(temporary)), encoding="utf-8")
