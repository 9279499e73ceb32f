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
# Test labels are stored apart from the splits, so that no code reads them by accident.
GOLD = DATA / "gold"
# The test pairs without their labels, for systems that are run elsewhere.
TEST_PAIRS = DATA / "test-pairs"
WORDS = DATA / "words"
CORPUS = DATA / "corpus"
PARSED = DATA / "parsed"
CONTEXTS = DATA / "contexts"
FEATURES = DATA / "features"
STUDIES = DATA / "studies"
MODELS = DATA / "models"
# Each repeat's predictions are kept here, so that a killed stage resumes. DVC does not track them.
REPEATS = DATA / "repeats"
# DVC resets a stage's outputs before an experiment, so an interrupted stage keeps its work here.
UNFINISHED = DATA / "unfinished"
# Timings are stored apart from the models, so that one seed always gives the same model files.
TIMINGS = DATA / "timings"
REPORTS = Path("reports")
FACTS = REPORTS / "data"
KEYS = REPORTS / "keys"
COSTS = REPORTS / "costs.json"
INTERVALS = REPORTS / "intervals.csv"
PLOTS = REPORTS / "plots"
SCORES = REPORTS / "scores"
SEARCHES = REPORTS / "search"
CHOICES = REPORTS / "choices"
RESULTS = REPORTS / "results.csv"


def made_by(stage: str, path: Path) -> Path:
    """Return the path of an input, or if it is missing, raise an error that names its stage."""
    if not path.exists():
        # dvc.yaml has no stages for the shipped models' pairs, so their commands are run directly.
        command, _, group = stage.partition("@")
        direct = f"python -m pipeline {command} {group}"
        remedy = direct if group in ("relations", "multilingual") else f"dvc repro {stage}"
        raise LexrelError(f"{path} is missing; make it with: {remedy}")
    return path


def raw_name(file: str) -> str:
    """Flatten a dataset file's path into the single name under which data/raw stores it."""
    return "--".join(Path(file).parts[Path(file).is_absolute() :])


class FeatureTable(NamedTuple):
    """A group's table of vectors, and the stage that makes it."""

    path: Path
    stage: str
    # The table's folder under data/features/<group>. A model that reads the table must name this
    # folder, or a parent of it, as its `inputs` in params.yaml.
    inputs: str

    def is_among(self, inputs: str) -> bool:
        """Whether a model block with this value of `inputs` may read the table."""
        return Path(self.inputs).is_relative_to(inputs)


def space_table(group: str, space: str) -> FeatureTable:
    """The table of a group's word vectors in a space: "words", "encoder" or a context space."""
    stage, inputs = {
        "words": (f"embed@{group}", "words"),
        "encoder": (f"encode@{group}", "pretrained/encoder"),
    }.get(space, (f"embed-context@{space}", f"contexts/{space}"))
    return FeatureTable(FEATURES / group / inputs / "vectors.safetensors", stage, inputs)


def cross_encoder_table(group: str) -> FeatureTable:
    """The folder that holds the cross-encoders' outputs for a group's pairs."""
    inputs = "pretrained/readings"
    return FeatureTable(FEATURES / group / inputs, f"cross-encode@{group}", inputs)
