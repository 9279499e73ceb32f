import shutil
from pathlib import Path

from lexrel import sources
from lexrel.errors import LexrelError
from lexrel.files import atomic
from lexrel.settings import unknown
from pipeline import paths
from pipeline.params import GroupName, load_params, pick


def raw_name(file: str) -> str:
    return "--".join(Path(file).parts[Path(file).is_absolute() :])


def fetch(group: GroupName) -> None:
    """Download and verify a group's files: from the cache, LEXREL_MIRROR or their address."""
    datasets = pick(load_params().datasets, group, "group")
    declared = sources.catalog()
    with atomic(paths.RAW / group) as folder:
        folder.mkdir()
        for file in sorted({file for dataset in datasets.values() for file in dataset.files()}):
            if file not in declared and not Path(file).is_file():
                hint = unknown("source", file, list(declared))
                raise LexrelError(f"there is no file {file}; {hint}")
            origin = sources.fetch(file) if file in declared else file
            shutil.copyfile(origin, folder / raw_name(file))
