from typing import Any

import polars as pl

from lexrel.errors import LexrelError
from lexrel.files import atomic, write_json, write_text
from lexrel.pairs.splits import lexical_split, random_split
from lexrel.pairs.table import Pairs, Split, vocabulary
from pipeline import paths
from pipeline.fetch import raw_name
from pipeline.params import Dataset, GroupName, SplitSpec, load_params, pick
from pipeline.tables import write_table

BUILDERS = {"random": random_split, "lexical": lexical_split}


def _split(group: str, name: str, dataset: Dataset, spec: SplitSpec) -> tuple[Split, int]:
    """The parts, and the number of pairs dropped for straddling two of them."""

    def read(file: str) -> Pairs:
        return pl.read_parquet(paths.PAIRS / group / name / f"{raw_name(file)}.parquet")

    if spec.build is None:
        return Split(*map(read, spec.part_files())), 0
    pairs = read(str(dataset.file))
    if dataset.sample:
        pairs = pairs.sample(min(dataset.sample, len(pairs)), seed=spec.seed)
    parts = BUILDERS[spec.build](pairs, spec.seed, spec.validation, spec.test)
    return parts, len(pairs) - sum(map(len, parts))


def split(group: GroupName) -> None:
    """Write each dataset's splits: the published ones unchanged, the others from their seed."""
    facts: dict[str, Any] = {}
    tables: list[Pairs] = []
    with atomic(paths.SPLITS / group) as folder, atomic(paths.GOLD / group) as gold:
        for name, dataset in pick(load_params().datasets, group, "group").items():
            for kind, spec in dataset.splits.items():
                parts, dropped = _split(group, name, dataset, spec)
                if any(part["label"].n_unique() < 2 for part in parts):
                    raise LexrelError(f"a part of {name}'s {kind} split has fewer than two labels")
                blind = parts._replace(test=parts.test.drop("label"))
                for part, pairs in blind._asdict().items():
                    write_table(pairs, folder / name / kind / f"{part}.parquet")
                write_table(parts.test, gold / name / f"{kind}.parquet")
                tables += parts
                facts.setdefault(name, {})[kind] = {"dropped": dropped}
    write_text(paths.WORDS / f"{group}.txt", "".join(f"{w}\n" for w in vocabulary(*tables)))
    write_json(paths.FACTS / f"split-{group}.json", facts)
