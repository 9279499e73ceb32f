"""Where each stage writes, relative to the folder that holds dvc.yaml."""

from pathlib import Path
from typing import NamedTuple

from lexrel.errors import LexrelError

PARAMS = Path("params.yaml")
GRAPH = Path("dvc.yaml")
DATA = Path("data")
OWN = DATA / "own"
PUBLISHED = DATA / "published"
JUDGED = DATA / "judged" / "errors.json"
RAW = DATA / "raw"
PAIRS = DATA / "pairs"
SPLITS = DATA / "splits"
# Test labels lie apart from the splits, so that no process reads them without saying so.
GOLD = DATA / "gold"
WORDS = DATA / "words"
CORPUS = DATA / "corpus"
PARSED = DATA / "parsed"
CONTEXTS = DATA / "contexts"
FEATURES = DATA / "features"
STUDIES = DATA / "studies"
MODELS = DATA / "models"
# Apart from the models, whose files a seed decides.
TIMINGS = DATA / "timings"
REPORTS = Path("reports")
FACTS = REPORTS / "data"
COSTS = REPORTS / "costs.json"
INTERVALS = REPORTS / "intervals.csv"
PLOTS = REPORTS / "plots"
SCORES = REPORTS / "scores"
SEARCHES = REPORTS / "search"
CHOICES = REPORTS / "choices"
RESULTS = REPORTS / "results.csv"


def made_by(stage: str, path: Path) -> Path:
    """An input, or an error that names the stage to run for it."""
    if not path.exists():
        raise LexrelError(f"{path} is missing; make it with: dvc repro {stage}")
    return path


def raw_name(file: str) -> str:
    return "--".join(Path(file).parts[Path(file).is_absolute() :])


class FeatureTable(NamedTuple):
    path: Path
    stage: str
    # The narrowest `inputs` of a model that reads it.
    inputs: str


def space_table(group: str, space: str) -> FeatureTable:
    kind, stage, inputs = {
        "words": ("words", f"embed@{group}", "words"),
        "encoder": ("pretrained", f"encode@{group}", "pretrained/encoder"),
    }.get(space, ("contexts", f"embed-context@{space}", f"contexts/{space}"))
    return FeatureTable(FEATURES / kind / group / f"{space}.safetensors", stage, inputs)


def readings_table(group: str) -> FeatureTable:
    folder = FEATURES / "pretrained" / group / "readings"
    return FeatureTable(folder, f"cross-encode@{group}", "pretrained/readings")
