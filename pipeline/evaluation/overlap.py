"""Checks that no search, choice or repeat used test pairs on which its result is later scored."""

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
from pipeline.data.tuning_pairs import SplitId, TuningData, pairs_digest, tunable_splits
from pipeline.params import Choice, Params
from pipeline.tables import read_split
from pipeline.training.models import create_model
from pipeline.training.runs import Run, plan
from pipeline.training.settings import resolve, search_file, search_for


class Tuning(NamedTuple):
    """A recorded search or choice, and the group on whose pairs it ran."""

    # The arguments of `python -m pipeline` that redo it, such as "search antonymy/siamese".
    command: str
    file: Path
    group: str


def _depends_on_choice(params: Params, choice: Choice, run: Run) -> bool:
    """Whether a run on a repeated split trains with a setting that the choice has varied.

    It does not if its short list, or the paper's Table 5, gives that setting a value instead.
    """
    model = create_model(params, run.group, run.model, split=run.split)
    if choice.cross_encoder is not None:
        return model.uses_cross_encoder
    families = {params.block(choice.group, name).family for name in choice.models}
    if params.block(run.group, run.model).family not in families:
        return False
    resolved = resolve(params, run.group, run.model, run.split).items()
    overridden = {key for key, each in resolved if each.layer.kind in ("shortlist", "table5")}
    used = dict(model.settings).keys() - model.idle_settings().keys() - overridden
    return any(len(choice.options[key]) > 1 for key in used & choice.options.keys())


def _tunings(params: Params, group: str) -> dict[Tuning, dict[SplitId, None]]:
    """Map each search and choice for the group to the test sets that its result is scored on."""
    found: dict[Tuning, dict[SplitId, None]] = defaultdict(dict)
    runs = [run for model in params.trained_blocks(group) for run in plan(params, group, model)]
    for run in runs:
        layers = (each.layer for each in resolve(params, group, run.model, run.split).values())
        for name in dict.fromkeys(str(layer.block) for layer in layers if layer.kind == "search"):
            search = search_for(params, group, name, run.split)
            for each in filter(None, (search, params.search.started_from(search))):
                tuning = Tuning(f"search {each}", search_file(each), each.partition("/")[0])
                found[tuning][SplitId(group, run.dataset, run.split)] = None
    for name, choice in params.search.choices.items():
        if group in (choice.group, *choice.also_for):
            tuning = Tuning(f"choose {name}", paths.CHOICES / f"{name}.json", choice.group)
            taking = (
                run for run in runs if run.repeated and _depends_on_choice(params, choice, run)
            )
            repeated = (SplitId(group, run.dataset, run.split) for run in taking)
            found[tuning] = dict.fromkeys([*tunable_splits(params, group), *repeated])
    return found


def _local_split(name: str) -> SplitId | None:
    """Parse "group/dataset/split", or return None if that split has not been made here."""
    where = SplitId(*name.split("/"))
    return where if Path(paths.SPLITS, *where).exists() else None


def _used_pairs(params: Params, tuning: Tuning) -> "Pairs | None":
    """Rebuild the pairs that a search or choice may have used. None if a split is missing."""
    described = json.loads(tuning.file.read_bytes()).get("data")
    if described is None:  # A record with no description removed no test pairs.
        sources = tunable_splits(params, tuning.group, [params.search.splits[tuning.group]])
        return pl.concat(part for where in sources for part in read_split(*where)[:2])
    data = TuningData.parse(described, str(tuning.file))
    parts: list[Pairs] = []
    for name, source in data.sources.items():
        if not (where := _local_split(name)):
            return None
        parts += read_split(*where)[:2]
        allowed = where.dataset in params.evaluation.overlap_allowed
        if pairs_digest(*parts[-2:]) != source.key and not allowed:
            raise LexrelError(
                f"{tuning.file} was made on other pairs than {name} now has; run python -m "
                f"pipeline {tuning.command}, or add {where.dataset} to evaluation.overlap_allowed"
            )
    used = pl.concat(parts)
    # The record lists the test sets that it left out. One that has changed since does not count.
    for name, key in data.without.items():
        if where := _local_split(name):
            test = read_split(*where).test
            if pairs_digest(test) == key:
                used = used.filter(unseen(test, used))
    return used


def _check_repeats(where: SplitId, repeats: int) -> None:
    """Raise if a repeat's test pairs occur among its own training or validation pairs."""
    for repeat in range(repeats):
        train, validation, test = read_split(*where, repeat)
        if count := int((~unseen(pl.concat([train, validation]), test)).sum()):
            raise LexrelError(
                f"{count:,} test pairs of {where}, repeat {repeat}, stand in its training or "
                f"validation pairs; run dvc repro --force split@{where.group}"
            )


def _row(group: str, tuning: str, splits: list[str], shared: int | None) -> dict[str, Any]:
    """A row of overlap.json. `shared` counts the test pairs that were tuned on, if it is known."""
    return {"group": group, "tuning": tuning, "meets": splits, "shared": shared}


def overlaps(params: Params, group: str) -> Iterator[dict[str, Any]]:
    """Yield a row for each search, choice and repeated split, and raise if one used a test pair.

    Datasets in `evaluation.overlap_allowed` are counted but do not raise.
    """
    for tuning, test_sets in _tunings(params, group).items():
        if not tuning.file.exists():
            continue
        used, shared = _used_pairs(params, tuning), 0
        for where in test_sets:
            count = 0 if used is None else int((~unseen(used, read_split(*where).test)).sum())
            if count and where.dataset not in params.evaluation.overlap_allowed:
                remedy = f"run python -m pipeline {tuning.command}"
                if params.is_repeated(group, where.split):
                    remedy = "list the settings that it chose in search.shortlists, and in no block"
                raise LexrelError(
                    f"{count:,} test pairs of {where} stand in the data of {tuning.file}; "
                    f"{remedy}, or add {where.dataset} to evaluation.overlap_allowed"
                )
            shared += count
        splits = list(dict.fromkeys(each.split for each in test_sets))
        yield _row(group, tuning.command, splits, None if used is None else shared)
    for name, dataset in params.datasets[group].items():
        for split, spec in dataset.splits.items():
            if spec.repeats:
                _check_repeats(SplitId(group, name, split), spec.repeats)
                yield _row(group, f"repeats of {name}", [split], 0)
