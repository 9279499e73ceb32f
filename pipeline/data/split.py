from collections import Counter

import polars as pl

from lexrel.errors import LexrelError
from lexrel.files import atomic, write_json, write_text
from lexrel.fingerprint import digest
from lexrel.models.core.task import Task
from lexrel.pairs.formats.writer import write_rows
from lexrel.pairs.splits import splitter
from lexrel.pairs.table import Pairs, Split, sides, vocabulary
from lexrel.progress import notify
from pipeline import paths
from pipeline.datasets import Dataset, SplitSpec
from pipeline.params import GroupName, load_params, pick
from pipeline.tables import write_table

MIN_PAIRS_PER_LABEL = {"train": 5, "validation": 1, "test": 1}


def _split(
    group: str, name: str, dataset: Dataset, spec: SplitSpec, graded: bool
) -> tuple[Split, int]:
    """Return the split, and the number of pairs dropped because their words are in two parts."""

    def read(file: str) -> Pairs:
        path = paths.PAIRS / group / name / f"{paths.raw_name(file)}.parquet"
        return pl.read_parquet(paths.made_by(f"parse@{group}", path), glob=False)

    if spec.cut:
        train, test = map(read, spec.part_files())
        cut = splitter(spec.cut, graded)(train, spec.seed, spec.validation, 0)
        return cut._replace(test=test), 0
    if spec.build is None:
        return Split(*map(read, spec.part_files())), 0
    pairs = read(str(dataset.file))
    if dataset.sample:
        pairs = pairs.sample(min(dataset.sample, len(pairs)), seed=spec.seed)
    parts = splitter(spec.build, graded)(pairs, spec.seed, spec.validation, spec.test)
    return parts, len(pairs) - sum(map(len, parts))


def _account(parts: Split, dropped: int) -> str:
    sizes = ", ".join(f"{len(pairs):,} {part}" for part, pairs in parts._asdict().items())
    why = ", whose words lie in two parts" if dropped else ""
    return f"{sizes}; dropped {dropped:,} of {dropped + sum(map(len, parts)):,} pairs{why}"


def _check_labels(parts: Split, task: Task, where: str) -> None:
    for part, pairs in parts._asdict().items():
        counts = Counter(pairs["label"])
        rarest = min(task.labels, key=lambda label: counts[label])
        if task.graded and len(counts) < 2:
            raise LexrelError(
                f"too few pairs: {where} leaves no two different ratings in {part}; add pairs, or "
                "change the shares"
            )
        if not task.graded and counts[rarest] < MIN_PAIRS_PER_LABEL[part]:
            raise LexrelError(
                f"too few pairs: {where} leaves {counts[rarest]} of '{rarest}' in {part}, where "
                f"each label needs {MIN_PAIRS_PER_LABEL[part]}; add pairs, change the shares, or "
                "take the label out of the task and drop it with rename"
            )


def split(group: GroupName) -> None:
    """Write each dataset's splits: the published ones unchanged, the others from their seed."""
    params = load_params()
    task = pick(params.groups, group, "group").task
    tables: list[Pairs] = []
    with (
        atomic(paths.SPLITS / group) as folder,
        atomic(paths.GOLD / group) as gold,
        atomic(paths.TEST_PAIRS / group) as asked,
    ):
        for name, dataset in pick(params.datasets, group, "group").items():
            for kind, spec in dataset.splits.items():
                parts, dropped = _split(group, name, dataset, spec, task.graded)
                notify(f"{name}, {kind}: {_account(parts, dropped)}")
                _check_labels(parts, task, f"datasets.{group}.{name}.splits.{kind}")
                blind = parts._replace(test=parts.test.drop("label"))
                for part, pairs in blind._asdict().items():
                    write_table(pairs, folder / name / kind / f"{part}.parquet")
                write_table(parts.test, gold / name / f"{kind}.parquet")
                write_rows(asked / f"{name}.{kind}.tsv", ["left", "right"], sides(parts.test))
                tables += parts
                # The test labels are stored elsewhere. Their hash is written here so that DVC
                # reruns the scoring when only they change.
                facts = {"dropped": dropped, "test_key": digest(parts.test.write_csv())}
                write_json(folder / name / kind / "facts.json", facts)
    write_text(paths.WORDS / f"{group}.txt", "".join(f"{word}\n" for word in vocabulary(*tables)))
