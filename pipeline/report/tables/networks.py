"""The antonym paper's Tables 2, 4 and 5: the networks' outputs and their searched settings."""

import json
from collections.abc import Iterator, Sequence

from pipeline.params import Params
from pipeline.report import facts
from pipeline.report.facts import Facts
from pipeline.report.marks import starred
from pipeline.report.results import decimal
from pipeline.report.table import Table
from pipeline.training.settings import published_settings, search_file

# The acceptance margin that the paper gives for its Table 4.
_PUBLISHED_MARGIN = 4.0
_DECISIONS = {
    (True, False): "antonym",
    (False, True): "synonym",
    (True, True): "both",
    (False, False): "neither",
}
_TABLE5 = {
    "hidden": "Hidden layers",
    "activation": "Activation",
    "positive_margin": "Positive margin",
    "negative_margin": "Negative margin",
    "acceptance_margin": "Acceptance margin",
    "learning_rate": "Learning rate",
}


def _decision(outputs: Sequence[float], margin: float) -> str:
    """The class that the paper's Table 2 gives to a pair with these two outputs."""
    parasiamese, siamese = outputs
    return _DECISIONS[parasiamese < margin, siamese < margin]


def _table4(found: Facts, about: str) -> Table:
    margins = {"published": _PUBLISHED_MARGIN, "ours": found["margin"]}
    rows = [
        [row["left"], row["right"], ", ".join(row["parts"]) or "absent"]
        + [_decision(row[side], margin) for side, margin in margins.items()]
        + ["{:.2f} / {:.2f}".format(*row[side]) for side in margins]
        for row in found["examples"]
    ]
    header = ["Word 1", "Word 2", "In our split", "Published decision", "Our decision"]
    header += [f"{side.capitalize()}, margin {margin:.2f}" for side, margin in margins.items()]
    lacking = {
        "not_in_dataset": "These words are not in our pairs, so the model never met them",
        "not_in_vectors": "These words have no vector, so one is built from their subwords",
    }
    notes = [
        f"{about} The figures are the two outputs, Φ(p) / Φ(s). The decision is antonym if only "
        "the first is below the margin, and synonym if only the second is. Where both are, our "
        "scores count it as antonym. The paper took these pairs from its own validation set. A "
        "triangle is two antonym pairs that share a word, so that their other two words should "
        f"not be antonyms. Our test set has {found['triangles']:,} triangles. The model finds both "
        f"antonym pairs in {found['sides']:.1%} of them, and also rejects the third pair in "
        f"{found['hold']:.1%}.",
        *(f"{text}: {', '.join(found[key])}." for key, text in lacking.items() if found[key]),
    ]
    title = f"Antonyms, Table 4: antitransitive triangles{found['stale']}"
    return Table(title, header, rows, " ".join(notes), 5)


def _regions(found: Facts, about: str) -> Table:
    regions = found["regions"]
    rows = [[label, *(f"{n:,}" for n in counts.values())] for label, counts in regions.items()]
    note = f"{about} Test pairs are counted by which of the two outputs are below the margin."
    header = ["True label", *next(iter(regions.values()))]
    return Table(f"Antonyms, Table 2: the four regions{found['stale']}", header, rows, note)


def _table5(params: Params) -> Table:
    rows, vectors = [], set()
    for name in (name for name in params.search.trials if search_file(name).exists()):
        search = json.loads(search_file(name).read_bytes())
        group, model, *other_split = name.split("/")
        ours = search["best"]["settings"]
        if ours.keys() >= {*_TABLE5, "acceptance_factor", "patience"} - {"acceptance_margin"}:
            if factor := ours["acceptance_factor"]:
                ours = ours | {"acceptance_margin": factor * ours["negative_margin"]}
            # The paper's Table 5 has no row for the lexical split, or for a model that we added.
            theirs = None if other_split else published_settings(group, model)
            cells = [
                f"{ours.get(k)} ({theirs[k]})" if theirs else str(ours.get(k)) for k in _TABLE5
            ]
            data = f"{group}, {other_split[0] if other_split else params.search.splits[group]}"
            counts = (str(ours["patience"]), str(len(search["trials"])))
            # A search records four decimals. Showing three would round the score twice.
            score = decimal(search["best"]["validation"], 4)
            rows.append([starred(model), data, *cells, *counts, score])
            vectors.add(search["vectors"])
    header = ["Model", "Data", *_TABLE5.values(), "Patience", "Trials", "Validation F1"]
    note = (
        "These are the best settings of each of our searches, with the paper's published ones in "
        "parentheses. The triplet loss does not use the positive margin. Validation F1 is the mean "
        "over the datasets that search.datasets names in params.yaml. It is the best of many "
        f"trials, so it is optimistic. Our vectors: {', '.join(sorted(vectors))}."
    )
    return Table("Antonyms, Table 5: the settings found", header, rows, note, 4)


def network_tables(params: Params) -> Iterator[tuple[str, Table]]:
    if found := facts.probe(params, "triangles"):
        about = (
            f"Our model is the first seed of {found['model']}, trained on {found['dataset']} with "
            f"{found['vectors']} vectors."
        )
        yield "regions", _regions(found, about)
        yield "table4", _table4(found, about)
    yield "table5", _table5(params)
