"""The `fetch` stage, which copies the files of a group's datasets into the project."""

import shutil
from pathlib import Path

from lexrel import sources
from lexrel.errors import LexrelError
from lexrel.files import atomic
from lexrel.settings import unknown
from pipeline import paths
from pipeline.datasets import Dataset
from pipeline.params import GroupName, load_params, pick


def fetch(group: GroupName) -> None:
    """Download and verify a group's files: from the cache, LEXREL_MIRROR or their address."""
    datasets: dict[str, Dataset] = pick(load_params().datasets, group, "group")
    declared = sources.catalog()
    splits = [split for dataset in datasets.values() for split in dataset.splits.values()]
    # A split's parts are train, validation and test, or only train and test. If a validation file
    # is missing, the likely cause is that the split has none, so the error gives another hint.
    middle_parts = (part for split in splits for part in split.files_by_part()[1:-1])
    validation_files = {file for part in middle_parts for file in part}
    with atomic(paths.RAW / group) as folder:
        folder.mkdir()
        for file in sorted({file for dataset in datasets.values() for file in dataset.files()}):
            if file not in declared and not Path(file).is_file():
                hint = unknown("source", file, list(declared))
                if file in validation_files:
                    hint = "if the split has no validation part, give it `cut: random`"
                raise LexrelError(f"there is no file {file}; {hint}")
            origin = sources.fetch(file) if file in declared else file
            shutil.copyfile(origin, folder / paths.raw_name(file))
