"""The reproduced papers, their datasets and scores, and which of our models stand for them."""

from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

import polars as pl

from lexrel.settings import Settings
from pipeline import paths
from pipeline.params import Claim, Params, read_yaml

_PAPERS = paths.PUBLISHED / "papers.yaml"
# For each group of datasets, the model that its paper reports as the best.
PAPERS_MODELS = {
    "antonymy": "repelling-pair-sym-twin",
    "dictionary": "repelling-pair-sym-twin",
    "entailment": "cenn",
}


class Benchmark(Settings):
    """The test sets behind one part of a paper's main table of scores."""

    group: str
    # The paper's own datasets. Any that a user adds to the group have no part in its results.
    datasets: tuple[str, ...]
    # The split that the paper's scores are filed under.
    split: str
    # If the paper's own split is not published, this repeated split is compared with its scores.
    within: str | None = None


class Paper(Settings):
    """One reproduced paper, as data/published/papers.yaml describes it."""

    title: str
    source: str
    link: str
    # The words that complete "The paper claims that".
    main_claim: str
    # The vectors that the paper used, by their names as lexrel's sources, and in plain words.
    vectors: tuple[str, ...]
    vectors_in_words: str
    # The paper's main table of scores, and the test sets in it, under the report's names for them.
    table: str
    benchmarks: dict[str, Benchmark]
    # The models that the paper ran itself, grouped as the report sums them up.
    rows: dict[str, tuple[str, ...]]


class PublishedScores:
    """The scores that papers have published, each with the name of its paper."""

    def __init__(self, table: pl.DataFrame) -> None:
        self._figures = {
            (model, dataset, split, metric): (value, paper)
            for dataset, split, model, metric, value, paper in table.rows()
        }
        self.models = list(dict.fromkeys(model for model, *_ in self._figures))

    def figures(
        self, model: str, datasets: Sequence[str], split: str, metric: str
    ) -> list[tuple[float, str | None]]:
        """The score and its paper for each dataset, or an empty list if any dataset lacks one."""
        keys = [(model, dataset, split, metric) for dataset in datasets]
        return [self._figures[key] for key in keys] if self._figures.keys() >= {*keys} else []

    def mean(self, model: str, datasets: Sequence[str], split: str, metric: str) -> float | None:
        """The model's mean score over the datasets, or None if any of them has no score."""
        figures = self.figures(model, datasets, split, metric)
        return fmean(value for value, _ in figures) if figures else None


@lru_cache(maxsize=1)
def _parse_papers(text: str) -> dict[str, Paper]:
    written = read_yaml(text).items()
    return {about: Paper.parse(paper, f"{_PAPERS}: {about}") for about, paper in written}


def read_papers() -> dict[str, Paper]:
    """The papers, keyed by the name that claims.yaml gives them under `about`."""
    return _parse_papers(_PAPERS.read_text(encoding="utf-8"))


def read_published_scores() -> PublishedScores:
    """Read data/published/scores.csv."""
    return PublishedScores(pl.read_csv(paths.PUBLISHED / "scores.csv"))


def _with_split(params: Params, group: str, split: str) -> list[str]:
    return [name for name, each in params.datasets.get(group, {}).items() if split in each.splits]


def _used_by_papers(names: list[str]) -> list[str]:
    """Keep those of the datasets that one of the reproduced papers used."""
    benchmarks = (each for paper in read_papers().values() for each in paper.benchmarks.values())
    own = {name for each in benchmarks for name in each.datasets}
    return [name for name in names if name in own]


def main_datasets(params: Params, group: str, split: str) -> list[str]:
    """The datasets that a group's mean is taken over: those of its paper if any, and else all."""
    return _used_by_papers(_with_split(params, group, split)) or _with_split(params, group, split)


def added_datasets(params: Params, group: str, split: str) -> list[str]:
    """The datasets of a group that its paper did not use, which are reported separately."""
    main = main_datasets(params, group, split)
    return [name for name in _with_split(params, group, split) if name not in main]


def claimed_datasets(params: Params, claim: Claim, split: str) -> list[str]:
    """The datasets on which a claim is tested.

    A claim about a paper uses that paper's own datasets. Any other claim uses all of its group's.
    """
    names = _with_split(params, claim.group, split)
    return _used_by_papers(names) if claim.about in read_papers() else names
