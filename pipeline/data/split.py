"""The `split` stage, which divides each dataset into train, validation and test parts.

The test labels are written to a folder of their own, so that training never has to open them.
"""

from collections import Counter
from itertools import islice, tee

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
from pipeline.data.repeats import draw_repeats
from pipeline.datasets import Dataset, SplitSpec
from pipeline.params import GroupName, load_params, pick
from pipeline.tables import REPEAT, write_table

MIN_PAIRS_PER_LABEL = {"train": 5, "validation": 1, "test": 1}


def _label_shortage(parts: Split, task: Task) -> str:
    """Say which part has too few pairs of a label, and what to do. It is empty if none has."""
    for part, pairs in parts._asdict().items():
        counts = Counter(pairs["label"])
        rarest = min(task.labels, key=lambda label: counts[label])
        if task.graded and len(counts) < 2:
            return f"no two different ratings in {part}; add pairs, or change the shares"
        if not task.graded and counts[rarest] < MIN_PAIRS_PER_LABEL[part]:
            return (
                f"{counts[rarest]} of '{rarest}' in {part}, where each label needs "
                f"{MIN_PAIRS_PER_LABEL[part]}; add pairs, change the shares, or take the label out "
                "of the task and drop it with rename"
            )
    return ""


def _usable_repeats(pairs: Pairs, spec: SplitSpec, wanted: int, task: Task) -> list[Split]:
    """Draw `wanted` repeats, skipping any lexical split that has too few pairs of a label.

    If over half of the draws must be skipped, they are all returned, for the caller to refuse.
    """
    drawn = draw_repeats(pairs, spec, task.graded)
    if spec.build == "random":
        return list(islice(drawn, wanted))
    tried, all_tried = tee(islice(drawn, 2 * wanted))
    usable = list(islice((parts for parts in tried if not _label_shortage(parts, task)), wanted))
    return usable if len(usable) == wanted else list(all_tried)


def _make_splits(
    group: str, name: str, dataset: Dataset, spec: SplitSpec, task: Task
) -> tuple[list[Split], int]:
    """Return the split or its repeats, and the number of pairs that each was drawn from."""

    def read(file: str) -> Pairs:
        path = paths.PAIRS / group / name / f"{paths.raw_name(file)}.parquet"
        return pl.read_parquet(paths.made_by(f"parse@{group}", path), glob=False)

    if spec.build is None:
        parts = [pl.concat(map(read, files)) for files in spec.files_by_part()]
        if spec.cut:
            cut = splitter(spec.cut, task.graded)(parts[0], spec.seed, spec.validation, 0)
            parts = [cut.train, cut.validation, parts[1]]
        return [Split(*parts)], sum(map(len, parts))
    pairs = pl.concat(map(read, dataset.whole_files()))
    if dataset.sample:
        pairs = pairs.sample(min(dataset.sample, len(pairs)), seed=spec.seed)
    if spec.repeats:
        return _usable_repeats(pairs, spec, spec.repeats, task), len(pairs)
    build = splitter(spec.build, task.graded)
    return [build(pairs, spec.seed, spec.validation, spec.test)], len(pairs)


def _stack_repeats(repeats: list[Split]) -> Split:
    """Join each part of all the repeats in one table, whose last column has the repeat's number."""
    numbered = [
        [part.with_columns(pl.lit(number).alias(REPEAT)) for part in parts]
        for number, parts in enumerate(repeats)
    ]
    return Split(*map(pl.concat, zip(*numbered, strict=True)))


def _describe_sizes(parts: Split, dropped: int) -> str:
    """Describe a split for a notice: the sizes of its parts, and how many pairs it dropped."""
    sizes = ", ".join(f"{len(pairs):,} {part}" for part, pairs in parts._asdict().items())
    why = ", whose words lie in two parts" if dropped else ""
    return f"{sizes}; dropped {dropped:,} of {dropped + sum(map(len, parts)):,} pairs{why}"


def split(group: GroupName) -> None:
    """Write each dataset's splits: the published ones unchanged, the others from their seed."""
    params = load_params()
    task = pick(params.groups, group, "group").task
    tables: list[Pairs] = []
    with (
        atomic(paths.SPLITS / group) as folder,
        atomic(paths.GOLD / group) as gold_folder,
        atomic(paths.TEST_PAIRS / group) as test_folder,
    ):
        test_folder.mkdir()
        for name, dataset in pick(params.datasets, group, "group").items():
            for split_name, spec in dataset.splits.items():
                drawn, total = _make_splits(group, name, dataset, spec, task)
                dropped = total - sum(map(len, drawn[0]))
                which = f" (the first of {spec.repeats})" if spec.repeats else ""
                notify(f"{name}, {split_name}{which}: {_describe_sizes(drawn[0], dropped)}")
                for parts in drawn:
                    if shortage := _label_shortage(parts, task):
                        where = f"datasets.{group}.{name}.splits.{split_name}"
                        raise LexrelError(f"too few pairs: {where} leaves {shortage}")
                parts = _stack_repeats(drawn) if spec.repeats else drawn[0]
                without_test_labels = parts._replace(test=parts.test.drop("label"))
                for part, pairs in without_test_labels._asdict().items():
                    write_table(pairs, folder / name / split_name / f"{part}.parquet")
                write_table(parts.test, gold_folder / name / f"{split_name}.parquet")
                if not spec.repeats:
                    # An outside system predicts the pairs in this file, to be scored on them.
                    unlabelled_file = test_folder / f"{name}.{split_name}.tsv"
                    write_rows(unlabelled_file, ["left", "right"], sides(parts.test))
                tables += parts
                # The test labels are stored elsewhere. Their hash is written here so that DVC
                # reruns the scoring when only they change.
                facts = {"dropped": dropped, "test_key": digest(parts.test.write_csv())}
                write_json(folder / name / split_name / "facts.json", facts)
    write_text(paths.WORDS / f"{group}.txt", "".join(f"{word}\n" for word in vocabulary(*tables)))
