"""The antonym paper's Tables 2, 4 and 5: the networks' outputs and their searched settings."""

import json
from collections.abc import Sequence

from pipeline.params import Params
from pipeline.report import facts
from pipeline.report.cells import count, decimal, slashed, with_part
from pipeline.report.facts import Facts
from pipeline.report.marks import starred
from pipeline.report.rendering import make_table
from pipeline.report.table import Table
from pipeline.training.settings import published_settings, search_file

# The acceptance margin that the paper gives for its Table 4.
_PUBLISHED_MARGIN = 4.0
# The paper's Table 2: a pair's class, by whether Φ(p) and whether Φ(s) is below the margin.
_DECISIONS = {
    (True, False): "antonym",
    (False, True): "synonym",
    (True, True): "both",
    (False, False): "neither",
}
# The settings in the paper's Table 5, in the order of their headings in tables.yaml.
_SETTINGS = ["hidden", "activation", "positive_margin", "negative_margin"]
_SETTINGS += ["acceptance_margin", "learning_rate"]


def _decision(outputs: Sequence[float], margin: float) -> str:
    """Return the class that the paper's Table 2 gives to a pair with these two outputs."""
    parasiamese, siamese = outputs
    return _DECISIONS[parasiamese < margin, siamese < margin]


def _example_triangles(found: Facts) -> Table:
    """Rebuild Table 4: the paper's example pairs, with its network's outputs and with ours."""
    margins, rows = {"published": _PUBLISHED_MARGIN, "ours": found["margin"]}, []
    for row in found["examples"]:
        where = ", ".join(row["parts"]) or "absent"
        decisions = [_decision(row[side], margin) for side, margin in margins.items()]
        outputs = [slashed(("Φ(p)", "Φ(s)"), map("{:.2f}".format, row[side])) for side in margins]
        rows.append([row["left"], row["right"], where, *decisions, *outputs])
    headings = [f"{side.capitalize()}, margin {margin:.2f}" for side, margin in margins.items()]
    return make_table("table4", rows, headings, **found)


def _regions(found: Facts) -> Table:
    """Count the test pairs of each label in each of the four classes of Table 2."""
    regions = found["regions"]
    rows = [[label, *map(count, counts.values())] for label, counts in regions.items()]
    return make_table("regions", rows, next(iter(regions.values())), **found)


def _searched_settings(params: Params) -> Table:
    """Rebuild Table 5 from each recorded search that covers all of that table's settings."""
    rows, vectors = [], set()
    for name in (name for name in params.search.trials if search_file(name).exists()):
        search = json.loads(search_file(name).read_bytes())
        group, model, *other_split = name.split("/")
        ours = search["best"]["settings"]
        if not ours.keys() >= {*_SETTINGS, "acceptance_factor", "patience"} - {"acceptance_margin"}:
            continue
        if factor := ours["acceptance_factor"]:
            ours = ours | {"acceptance_margin": factor * ours["negative_margin"]}
        # The paper's Table 5 has no row for the lexical split, or for a model that we added.
        theirs = None if other_split else published_settings(group, model)
        cells = [
            with_part(str(ours.get(key)), "published", str(theirs[key]) if theirs else "")
            for key in _SETTINGS
        ]
        data = f"{group}, {other_split[0] if other_split else params.search.splits[group]}"
        counts = (str(ours["patience"]), str(len(search["trials"])))
        # A search records four decimals. Showing three would round the score twice.
        score = decimal(search["best"]["validation"], 4)
        rows.append([starred(model), data, *cells, *counts, score])
        vectors.add(search["vectors"])
    return make_table("table5", rows, vectors=sorted(vectors))


def network_tables(params: Params) -> dict[str, Table]:
    """Return Table 5 and, once the `evaluate-triangles` stage has run, Tables 2 and 4."""
    found = facts.probe(params, "triangles")
    tables = {"regions": _regions(found), "table4": _example_triangles(found)} if found else {}
    return tables | {"table5": _searched_settings(params)}
