from collections import Counter
from typing import Any

import polars as pl

from lexrel.errors import LexrelError
from lexrel.evaluation.triangles import triangle_shares
from lexrel.files import write_json
from lexrel.models.core.storage import load_model
from lexrel.models.parasiamese import REGIONS, Parasiamese
from pipeline import paths
from pipeline.evaluation.scored import probe_basis
from pipeline.params import load_params
from pipeline.tables import read_gold
from pipeline.training.models import stored_features, stored_space, vectors_label
from pipeline.training.runs import probed_runs


def evaluate_triangles() -> None:
    """Tables 2 and 4 of the antonym paper: the four regions, and antitransitive triangles."""
    params = load_params()
    run = probed_runs(params, params.evaluation.triangles)[0]
    model = load_model(run.trained())
    if not isinstance(model, Parasiamese):
        raise LexrelError("evaluation.triangles.model must be of the parasiamese family")
    features = stored_features(run.group, model)
    gold = read_gold(run.group, run.dataset, run.split)
    counted = Counter(zip(gold["label"], model.regions(gold, features), strict=True))
    facts: dict[str, Any] = {
        "model": run.model,
        "dataset": run.dataset,
        "vectors": vectors_label(features),
        "basis": probe_basis(params, params.evaluation.triangles),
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
    known = stored_space(run.group, "words").words
    examples = pl.read_csv(paths.PUBLISHED / "table4.csv").filter(
        pl.col("left").is_in(known) & pl.col("right").is_in(known)
    )
    distances = model.distances(examples, features).tolist() if len(examples) else []
    facts["examples"] = [
        [*row, *ours] for row, ours in zip(examples.rows(), distances, strict=True)
    ]
    write_json(paths.FACTS / "triangles.json", facts, digits=4)
