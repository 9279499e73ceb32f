"""The tables of the recorded searches and choices."""

import json
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from lexrel.tuning.importance import importances
from pipeline import paths
from pipeline.params import Params
from pipeline.report.papers import PAPER_TRACK, starred
from pipeline.report.results import decimal
from pipeline.report.table import Table
from pipeline.training.settings import architecture_of, published_settings, search_file

_TABLE5 = {
    "hidden": "Hidden layers",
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
        if model.endswith(PAPER_TRACK) and params.models[group][model].track:
            ours, first = search["best"]["settings"], search["trials"][0]["validation"]
            if factor := ours["acceptance_factor"]:
                ours = ours | {"acceptance_margin": factor * ours["negative_margin"]}
            theirs = published_settings(group, architecture_of(params, group, model))
            cells = [
                f"{ours[key]} ({theirs[key]})" if theirs else str(ours[key]) for key in _TABLE5
            ]
            scores = [
                _as_recorded(search["best"]["validation"]),
                _as_recorded(first) if theirs and first else "",
            ]
            data = f"{group}, {own[0] if own else params.search.splits[group]}"
            rows.append(
                [
                    starred(model),
                    data,
                    *cells,
                    str(ours["patience"]),
                    str(len(search["trials"])),
                    *scores,
                ]
            )
            vectors.add(search["vectors"])
    header = [
        "Model",
        "Data",
        *_TABLE5.values(),
        "Patience",
        "Trials",
        "Validation F1",
        "With Table 5's",
    ]
    note = (
        "The winners of our random search, with the published ones of the repelling paper in "
        "parentheses. Those are each search's first trial. Validation F1 is the mean over the "
        "group's datasets; it is the best of many tries, and so flatters. Our vectors: "
        f"{', '.join(sorted(vectors))}."
    )
    return Table("Antonyms, Table 5: the settings found", header, rows, note, 3)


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
        "For the largest search of each family. Trials are ranked by how far they got before "
        "pruning, then by score. The last column is the share of the ranks' variance that the "
        "setting explains alone, beyond chance. Pruning counts against settings that learn slowly."
    )
    return Table("Which settings matter", header, rows, note, 4)


def searches(params: Params) -> Iterator[tuple[str, Table]]:
    recorded = _recorded(params)
    yield "table5", _table5(params, recorded)
    yield "choices", _choices(params)
    largest: dict[str, str] = {}
    for name in sorted(recorded, key=lambda name: -len(recorded[name]["trials"])):
        group, model, *_ = name.split("/")
        largest.setdefault(params.models[group][model].family, name)
    yield "importance", _importance({name: recorded[name] for name in largest.values()})
