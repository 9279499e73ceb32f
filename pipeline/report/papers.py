"""The reproduced papers, and which of our models stand for them."""

from pydantic import Field

from lexrel.settings import Settings
from pipeline import paths
from pipeline.params import read_yaml
from pipeline.report.marks import PAPERS_BEST

# By group: the model that its paper reports as the best.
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
    # In plain words, to follow "that".
    main_claim: str
    # Its own, as sources of ours, and in words.
    vectors: tuple[str, ...]
    vectors_in_words: str
    # The table of its scores, and that table's parts by the names that the report gives them.
    table: str
    benchmarks: dict[str, Benchmark]
    # The models whose scores it measured itself, by the kind under which a figure shows them.
    rows: dict[str, tuple[str, ...]]
    # Claims that qualify the main one, each in plain words, to follow "That".
    beside: dict[str, str] = Field(default_factory=dict)


def read_papers() -> dict[str, Paper]:
    """By the `about` of their claims."""
    file = paths.PUBLISHED / "papers.yaml"
    written = read_yaml(file.read_text(encoding="utf-8"))
    return {about: Paper.parse(paper, f"{file}: {about}") for about, paper in written.items()}


def starred(model: str) -> str:
    return model + PAPERS_BEST * (model in PAPERS_MODELS.values())
