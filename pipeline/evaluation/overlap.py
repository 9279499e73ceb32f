"""Checks that no recorded search or choice used test pairs on which its result is later scored."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from lexrel.errors import LexrelError
from lexrel.pairs.audit import unseen
from lexrel.pairs.table import Pairs
from pipeline import paths
from pipeline.data.tuning_pairs import Place, TuningData, key_of, places
from pipeline.params import Params
from pipeline.tables import read_split
from pipeline.training.runs import plan
from pipeline.training.settings import search_file, search_for


class Tuning(NamedTuple):
    # The arguments of `python -m pipeline` that redo it, such as "search antonymy/siamese".
    command: str
    file: Path
    group: str


def _tunings(params: Params, group: str) -> dict[Tuning, dict[Place, None]]:
    """Map each search and choice for the group to the test sets that its result is scored on."""
    found: dict[Tuning, dict[Place, None]] = defaultdict(dict)
    for model in params.models.get(group, {}):
        blocks = params.lineage(group, model)
        for run in plan(params, group, model):
            for name in (n for n in blocks if params.block(group, n).takes_winner):
                search = search_for(params, group, name, run.split)
                for each in filter(None, (search, params.search.started_from(search))):
                    tuning = Tuning(f"search {each}", search_file(each), each.partition("/")[0])
                    found[tuning][Place(group, run.dataset, run.split)] = None
    for name, choice in params.search.choices.items():
        if group in (choice.group, *choice.also_for):
            tuning = Tuning(f"choose {name}", paths.CHOICES / f"{name}.json", choice.group)
            found[tuning] = dict.fromkeys(places(params, group))
    return found


def _at_hand(name: str) -> Place | None:
    place = Place(*name.split("/"))
    return place if Path(paths.SPLITS, *place).exists() else None


def _used_pairs(params: Params, tuning: Tuning) -> "Pairs | None":
    """Rebuild the pairs that a search or choice may have used. None if a split is missing."""
    described = json.loads(tuning.file.read_bytes()).get("data")
    if described is None:  # A record with no description removed no test pairs.
        sources = places(params, tuning.group, [params.search.splits[tuning.group]])
        return pl.concat(part for place in sources for part in read_split(*place)[:2])
    data = TuningData.parse(described, str(tuning.file))
    parts: list[Pairs] = []
    for name, source in data.sources.items():
        if not (place := _at_hand(name)):
            return None
        parts += read_split(*place)[:2]
        if (
            key_of(*parts[-2:]) != source.key
            and place.dataset not in params.evaluation.overlap_allowed
        ):
            raise LexrelError(
                f"{tuning.file} was made on other pairs than {name} now has; run python -m "
                f"pipeline {tuning.command}, or add {place.dataset} to evaluation.overlap_allowed"
            )
    used = pl.concat(parts)
    for name, key in data.without.items():
        if (place := _at_hand(name)) and key_of(test := read_split(*place).test) == key:
            used = used.filter(unseen(test, used))
    return used


def overlaps(params: Params, group: str) -> Iterator[dict[str, Any]]:
    """Yield an audit row for each search and choice, and raise if one used a test pair.

    Datasets in `evaluation.overlap_allowed` are counted but do not raise.
    """
    for tuning, met in _tunings(params, group).items():
        if not tuning.file.exists():
            continue
        used, shared = _used_pairs(params, tuning), 0
        for place in met:
            count = 0 if used is None else int((~unseen(used, read_split(*place).test)).sum())
            if count and place.dataset not in params.evaluation.overlap_allowed:
                raise LexrelError(
                    f"{count:,} test pairs of {place} stand in the data of {tuning.file}; run "
                    f"python -m pipeline {tuning.command}, or add {place.dataset} to "
                    "evaluation.overlap_allowed"
                )
            shared += count
        yield {
            "group": group,
            "tuning": tuning.command,
            "meets": list(dict.fromkeys(place.split for place in met)),
            "shared": None if used is None else shared,
        }
