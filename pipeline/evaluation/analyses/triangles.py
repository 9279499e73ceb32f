"""The `evaluate-triangles` stage, which makes the data of the antonym paper's Tables 2 and 4."""

from collections import Counter
from typing import Any

import polars as pl

from lexrel.errors import LexrelError
from lexrel.evaluation.triangles import triangle_shares
from lexrel.models.core.features import Features
from lexrel.models.core.storage import load_model
from lexrel.models.parasiamese import REGIONS, Parasiamese
from lexrel.pairs.audit import unseen
from lexrel.pairs.table import vocabulary
from pipeline import paths
from pipeline.evaluation.scored import probe_key
from pipeline.features.embed import open_space
from pipeline.params import Params, load_params
from pipeline.tables import read_gold, read_split, write_facts
from pipeline.training.keys import source_name
from pipeline.training.models import stored_features, vectors_label
from pipeline.training.runs import Run, probed_runs


def _examples(params: Params, model: Parasiamese, run: Run) -> dict[str, Any]:
    """Compute our outputs for the example pairs in Table 4 of the antonym paper.

    Their words are embedded here, since the stored vectors cover only our datasets' words.
    """
    examples = pl.read_csv(paths.PUBLISHED / "table4.csv")
    words = vocabulary(examples)
    spaces = {
        space: open_space(source_name(params, run.group, space), params).embed(words)
        for space in model.spaces
    }
    parts = read_split(run.group, run.dataset, run.split)
    in_part = {name: ~unseen(part, examples) for name, part in parts._asdict().items()}
    outputs, rows = model.outputs(examples, Features(spaces)).tolist(), []
    for number, (left, right, *published) in enumerate(examples.rows()):
        row = {"left": left, "right": right, "published": published, "ours": outputs[number]}
        rows.append(row | {"parts": [name for name in in_part if in_part[name][number]]})
    return {
        "examples": rows,
        "not_in_dataset": sorted(set(words) - set(vocabulary(*parts))),
        "not_in_vectors": sorted({word for table in spaces.values() for word in table.unknown}),
    }


def evaluate_triangles() -> None:
    """Count a parasiamese network's test pairs in each region, and its antitransitive triangles."""
    params = load_params()
    run = probed_runs(params, params.evaluation.triangles)[0]
    model = load_model(run.trained_folder())
    if not isinstance(model, Parasiamese):
        raise LexrelError("evaluation.triangles.model must be of the parasiamese family")
    features = stored_features(run.group, model)
    gold = read_gold(run.group, run.dataset, run.split)
    counted = Counter(zip(gold["label"], model.regions(gold, features), strict=True))
    facts: dict[str, Any] = {
        "model": run.model,
        "dataset": run.dataset,
        "vectors": vectors_label(features, model),
        "basis": probe_key(params, params.evaluation.triangles),
        "margin": model.state["region_margin"].item(),
        "regions": {
            label: {region: counted[label, region] for region in REGIONS}
            for label in model.task.labels
        },
        **triangle_shares(
            gold.filter(label=model.task.labels[1]),
            lambda pairs: model.decide(model.probabilities(pairs, features)),
        ),
    }
    write_facts("triangles", facts | _examples(params, model, run))
