"""Settings that a model takes from the paper or from a search, over those in params.yaml."""

import csv
import json
from typing import Any

from lexrel.errors import LexrelError
from lexrel.files import atomic, write_json
from pipeline import paths
from pipeline.params import Params, load_params

# The paper's Table 5 has one row for Nguyen's data and one for Fallows'.
_TABLE5_DATA = {"antonymy": "nguyen", "dictionary": "fallows"}


def published_settings(group: str, architecture: str) -> dict[str, Any] | None:
    with (paths.PUBLISHED / "table5.csv").open(encoding="utf-8") as stream:
        for row in csv.DictReader(stream):
            if (row.pop("model"), row.pop("dataset")) == (architecture, _TABLE5_DATA.get(group)):
                return {k: v if k == "activation" else json.loads(v) for k, v in row.items()}
    return None


def preset_settings(params: Params, group: str, name: str) -> dict[str, Any]:
    block = params.models[group][name]
    architecture = block.architecture or name
    if block.preset == "table5":
        if published := published_settings(group, architecture):
            # The margin is the paper's only if it is held against the distance, as there.
            return published | {"score": "parasiamese"}
        raise LexrelError(f"the table5 preset has no row for {architecture} in {group}")
    if block.preset == "search":
        for searched in (f"{group}/{name}", f"{group}/{architecture}"):
            if (path := paths.SEARCHES / f"{searched}.json").is_file():
                return json.loads(path.read_bytes())["best"]["settings"]
        raise LexrelError(
            f"models.{group}.{name}.preset is search, but no search is recorded for it; "
            f"run python -m pipeline search {group}/{architecture}"
        )
    return {}


def presets() -> None:
    """Write each model's preset apart, so that a new search retrains only the models it sets."""
    params = load_params()
    with atomic(paths.PRESETS) as folder:
        for group, blocks in params.models.items():
            for name in blocks:
                write_json(folder / group / f"{name}.json", preset_settings(params, group, name))
