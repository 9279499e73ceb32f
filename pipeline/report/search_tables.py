"""The tables of the recorded searches."""

import json
from collections.abc import Iterator
from typing import Any

from lexrel.tuning.importance import importances
from pipeline import paths
from pipeline.params import Params
from pipeline.report.results import decimal
from pipeline.report.table import Table
from pipeline.training.runs import published_settings

_TABLE5 = {
    "hidden": "Hidden layers",
    "activation": "Activation",
    "positive_margin": "Positive",
    "negative_margin": "Negative",
    "acceptance_margin": "Acceptance",
    "learning_rate": "Learning rate",
}


def _recorded(params: Params) -> dict[str, Any]:
    files = {name: paths.SEARCHES / f"{name}.json" for name in params.search.trials}
    return {name: json.loads(file.read_bytes()) for name, file in files.items() if file.exists()}


def _best(trials: list[dict[str, Any]]) -> str:
    return decimal(max(trial["validation"] or 0 for trial in trials))


def _table5(searches: dict[str, Any]) -> Table:
    budget = min(len(search["trials"]) for search in searches.values())
    rows = []
    for name, search in searches.items():
        ours, trials = search["best"]["settings"], search["trials"]
        ours = ours | {"acceptance_margin": ours["acceptance_factor"] * ours["negative_margin"]}
        theirs = published_settings(*name.split("/")) or {}
        cells = [f"{ours.get(key, '')} ({theirs.get(key, 'none')})" for key in _TABLE5]
        scores = [str(len(trials)), _best(trials), _best(trials[:budget])]
        rows.append([name.partition("/")[2], *cells, *scores])
    header = ["Model", *_TABLE5.values(), "Trials", "Validation F1", f"After {budget} trials"]
    note = (
        "The winners of our random search, with the published ones in parentheses. Validation F1 "
        "is the mean over the word classes, with the parasiamese distance held against the "
        "acceptance margin, as in the paper; it is the best of many tries, and so flatters. The "
        f"last column compares the models fairly. Our vectors: {search['vectors']}."
    )
    return Table("Antonyms, Table 5: the settings found", header, rows, note, 3)


def _importance(searches: dict[str, Any]) -> Table:
    rows = []
    for name, search in searches.items():
        trials = search["trials"]
        outcomes = [trial["checkpoints"] + trial["last"] for trial in trials]
        for setting, found in importances([t["settings"] for t in trials], outcomes).items():
            winner = search["best"]["settings"][setting]
            values = [json.dumps(value).strip('"') for value in (found.best, winner)]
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
    papers = {n: s for n, s in recorded.items() if "acceptance_factor" in s["best"]["settings"]}
    if papers:
        yield "table5", _table5(papers)
    largest: dict[str, str] = {}
    for name in sorted(recorded, key=lambda name: -len(recorded[name]["trials"])):
        group, _, model = name.partition("/")
        largest.setdefault(params.models[group][model].family, name)
    yield "importance", _importance({name: recorded[name] for name in largest.values()})
