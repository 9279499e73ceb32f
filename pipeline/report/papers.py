"""The reproduced papers, and which of our models stand for them."""

from pydantic import Field

from lexrel.settings import Settings
from pipeline import paths
from pipeline.params import read_yaml
from pipeline.report.marks import PAPERS_BEST

# For each group of datasets, the model that its paper reports as the best.
PAPERS_MODELS = {
    "antonymy": "repelling-pair-sym-twin",
    "dictionary": "repelling-pair-sym-twin",
    "entailment": "cenn",
}


class Benchmark(Settings):
    group: str
    split: str


class Paper(Settings):
    title: str
    source: str
    link: str
    # The words that complete "The main claim is that".
    main_claim: str
    # The vectors that the paper used, by their names as lexrel's sources, and in plain words.
    vectors: tuple[str, ...]
    vectors_in_words: str
    # The paper's main table of scores, and the test sets in it, under the report's names for them.
    table: str
    benchmarks: dict[str, Benchmark]
    # The models that the paper ran itself, grouped as in the legend of the report's first figure.
    rows: dict[str, tuple[str, ...]]
    # Claims that qualify the main one, each with the words that complete "The claim that".
    beside: dict[str, str] = Field(default_factory=dict)


def read_papers() -> dict[str, Paper]:
    """The papers, keyed by the name that claims.yaml gives them under `about`."""
    file = paths.PUBLISHED / "papers.yaml"
    written = read_yaml(file.read_text(encoding="utf-8"))
    return {about: Paper.parse(paper, f"{file}: {about}") for about, paper in written.items()}


def starred(model: str) -> str:
    return model + PAPERS_BEST * (model in PAPERS_MODELS.values())
