import shutil
from pathlib import Path

from lexrel import sources
from lexrel.errors import LexrelError
from lexrel.files import atomic
from lexrel.settings import unknown
from pipeline import paths
from pipeline.datasets import Dataset
from pipeline.params import GroupName, load_params, pick

_CUT = "if the split has no validation part, give it `cut: random`"


def fetch(group: GroupName) -> None:
    """Download and verify a group's files: from the cache, LEXREL_MIRROR or their address."""
    datasets: dict[str, Dataset] = pick(load_params().datasets, group, "group")
    declared = sources.catalog()
    splits = (split.files_by_part() for d in datasets.values() for split in d.splits.values())
    held_out = {file for parts in splits for part in parts[1:-1] for file in part}
    with atomic(paths.RAW / group) as folder:
        folder.mkdir()
        for file in sorted({file for dataset in datasets.values() for file in dataset.files()}):
            if file not in declared and not Path(file).is_file():
                hint = unknown("source", file, list(declared))
                raise LexrelError(f"there is no file {file}; {_CUT if file in held_out else hint}")
            origin = sources.fetch(file) if file in declared else file
            shutil.copyfile(origin, folder / paths.raw_name(file))
