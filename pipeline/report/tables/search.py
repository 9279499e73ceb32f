"""The tables of the recorded searches and choices."""

import json
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from lexrel.tuning.importance import importances
from pipeline import paths
from pipeline.params import Params
from pipeline.report.papers import PAPERS_MODELS, starred
from pipeline.report.results import decimal
from pipeline.report.table import Table
from pipeline.training.settings import published_settings, search_file

_TABLE5 = {
    "hidden": "Hidden layers",
    "activation": "Activation",
    "positive_margin": "Positive",
    "negative_margin": "Negative",
    "acceptance_margin": "Acceptance",
    "learning_rate": "Learning rate",
}


def _recorded(params: Params) -> dict[str, Any]:
    files = {name: search_file(name) for name in params.search.trials}
    return {name: json.loads(file.read_bytes()) for name, file in files.items() if file.exists()}


def _text(value: Any) -> str:
    return json.dumps(value).strip('"')


def _as_recorded(score: float) -> str:
    """Records hold four decimals, and three would round them a second time."""
    return decimal(score, 4)


def _table5(params: Params, searches: dict[str, Any]) -> Table:
    rows, vectors = [], set()
    for name, search in searches.items():
        group, model, *own = name.split("/")
        ours = search["best"]["settings"]
        if ours.keys() >= {*_TABLE5, "acceptance_factor", "patience"} - {"acceptance_margin"}:
            if factor := ours["acceptance_factor"]:
                ours = ours | {"acceptance_margin": factor * ours["negative_margin"]}
            # Table 5 has no row for Xie's split, nor for a block that is not one of its models.
            theirs = None if own else published_settings(group, model)
            cells = [
                f"{ours.get(k)} ({theirs[k]})" if theirs else str(ours.get(k)) for k in _TABLE5
            ]
            data = f"{group}, {own[0] if own else params.search.splits[group]}"
            counts = (str(ours["patience"]), str(len(search["trials"])))
            score = _as_recorded(search["best"]["validation"])
            rows.append([starred(model), data, *cells, *counts, score])
            vectors.add(search["vectors"])
    header = ["Model", "Data", *_TABLE5.values(), "Patience", "Trials", "Validation F1"]
    note = (
        "The winners of our searches, with the published ones of the repelling paper in "
        "parentheses. The triplet loss does not use the positive margin. Validation F1 is on the "
        "datasets of search.datasets; it is the best of many tries, and so flatters. Our vectors: "
        f"{', '.join(sorted(vectors))}."
    )
    return Table("Antonyms, Table 5: the settings found", header, rows, note, 4)


def _choices(params: Params) -> Table:
    rows, vectors = [], set()
    for name in params.search.choices:
        if (file := paths.CHOICES / f"{name}.json").exists():
            record = json.loads(file.read_bytes())
            vectors.add(record["vectors"])
            for trial in record["trials"]:
                option = ", ".join(f"{k} {_text(v)}" for k, v in trial["settings"].items())
                scores = ", ".join(f"{s} {_as_recorded(v)}" for s, v in trial["validation"].items())
                mean = _as_recorded(fmean(trial["validation"].values()))
                rows.append([name, option, "chosen" * (trial == record["best"]), scores, mean])
    note = (
        "Scores on validation pairs that stand in no test of the groups that take the winner. "
        "search.choices names the models, and says where the score is a likelihood. "
        f"Our vectors: {'; '.join(sorted(vectors))}."
    )
    return Table(
        "Settings chosen on validation", ["Choice", "Option", "", "By split", "Mean"], rows, note, 4
    )


def _importance(searches: dict[str, Any]) -> Table:
    rows = []
    for name, search in searches.items():
        trials = search["trials"]
        outcomes = [trial["checkpoints"] + trial["last"] for trial in trials]
        for setting, found in importances([t["settings"] for t in trials], outcomes).items():
            winner = search["best"]["settings"][setting]
            values = map(_text, (found.best, winner))
            rows.append([f"{name}, {len(trials)} trials", setting, *values, f"{found.share:.0%}"])
    header = ["Search", "Setting", "Best on average", "In the winner", "Variance explained"]
    note = (
        "For the largest search of each family. Trials are ranked by score, and a pruned one by "
        "how far it got, which counts against settings that learn slowly. The last column is the "
        "share of the ranks' variance that the setting explains alone, beyond chance."
    )
    return Table("Which settings matter", header, rows, note, 4)


def searches(params: Params) -> Iterator[tuple[str, Table]]:
    recorded = _recorded(params)
    yield "table5", _table5(params, recorded)
    yield "choices", _choices(params)
    largest: dict[str, str] = {}
    # Of several as large, the first is that of a paper's best model.
    by_rank = sorted(recorded, key=lambda name: name.split("/")[1] not in PAPERS_MODELS.values())
    for name in sorted(by_rank, key=lambda name: -len(recorded[name]["trials"])):
        group, model, *_ = name.split("/")
        largest.setdefault(params.models[group][model].family, name)
    yield "importance", _importance({name: recorded[name] for name in largest.values()})
