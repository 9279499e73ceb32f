"""Where each stage writes, relative to the folder that holds dvc.yaml."""

from pathlib import Path

PARAMS = Path("params.yaml")
DATA = Path("data")
CHECKED = DATA / "params.checked"
PUBLISHED = DATA / "published"
RAW = DATA / "raw"
PAIRS = DATA / "pairs"
SPLITS = DATA / "splits"
# Test labels lie apart from the splits, so that no stage reads them without saying so.
GOLD = DATA / "gold"
WORDS = DATA / "words"
CORPUS = DATA / "corpus"
PARSED = DATA / "parsed"
CONTEXTS = DATA / "contexts"
FEATURES = DATA / "features"
PRESETS = DATA / "presets"
STUDIES = DATA / "studies"
MODELS = DATA / "models"
REPORTS = Path("reports")
FACTS = REPORTS / "data"
COSTS = REPORTS / "costs.json"
INTERVALS = REPORTS / "intervals.csv"
SEARCHES = REPORTS / "search"
RESULTS = REPORTS / "results.csv"
