"""Scores beside what they cost, so that people can pick a model."""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from pipeline import paths
from pipeline.costs import read_costs
from pipeline.evaluation.scope import benchmark_groups
from pipeline.evaluation.scored import Scored
from pipeline.params import Params
from pipeline.report.figures import Point
from pipeline.report.marks import add_model_column, run_marks
from pipeline.report.papers import starred
from pipeline.report.results import Column, decimal
from pipeline.report.table import Table
from pipeline.report.tables.scores import METRICS, ScoreTables
from pipeline.training.records import Origin, source_name
from pipeline.training.runs import plan

COMPARED = ("fusion-lite", "fusion", "finetuned", "best")
COST_NOTE = (
    "CPU-minutes are for one seed on all the benchmark's datasets: its share of the model's "
    "training and scoring, and the whole of the stages that make what the model reads. Searches "
    "are not counted. Stages shared their cores, and the fine-tuned models are from another "
    "run, so the minutes are rough."
)


class Benchmark(NamedTuple):
    group: str
    column: Column
    # Each model's runs.
    models: dict[str, list[Scored]]


def _feature_stages(params: Params, group: str, origin: Origin) -> set[str]:
    stages = {paths.space_table(group, space).stage for space in origin.spaces}
    built = params.contexts.built()
    for source in {source_name(params, group, space) for space in origin.spaces} & built.keys():
        stage, _ = built[source]
        stages |= {"corpus", stage, *["parse-corpus"] * stage.startswith("count@")}
    return stages | ({paths.readings_table(group).stage} if origin.cross_encoder else set())


def cpu_minutes(params: Params, scored: list[Scored], costs: dict[str, dict]) -> float | None:
    """Of one model on one split; None if a stage's cost is not recorded."""
    group, model, *_ = scored[0].run
    shares = dict.fromkeys(_feature_stages(params, group, scored[0].record.origin), 1.0)
    for name in (model, *(params.models[group][model].blends or ())):
        runs = plan(params, group, name)
        shares[runs[0].stage] = len(scored) / sum(len(run.seeds) for run in runs)
    if not shares.keys() <= costs.keys():
        return None
    return sum(costs[stage]["cpu_seconds"] * shares[stage] for stage in sorted(shares)) / 60


def _minutes(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}" if value < 1 else f"{value:.1f}"


class CostTables:
    def __init__(self, scores: ScoreTables) -> None:
        self.params, self.results, self._costs = scores.params, scores.results, read_costs()
        self.benchmarks = []
        for group in benchmark_groups(self.params):
            described = self.params.groups[group]
            split = "lexical" if "lexical" in described.splits else described.splits[0]
            runs = [s for s in scores.scored if (s.run.group, s.run.split) == (group, split)]
            datasets = tuple(dict.fromkeys(each.run.dataset for each in runs))
            heading = f"{group}, {split}"
            shown = [*scores.models(group), *self.params.finetune.get(group, ())]
            by_model = {m: [s for s in runs if s.run.model == m] for m in shown}
            whole = {m: some for m, some in by_model.items() if 0 < len(some) == len(datasets)}
            column = Column(heading, datasets, split, described.task.metric)
            self.benchmarks += [Benchmark(group, column, whole)] if whole else []

    def _cost(self, benchmark: Benchmark, model: str) -> float | None:
        runs = benchmark.models.get(model)
        return cpu_minutes(self.params, runs, self._costs) if runs else None

    def _score_and_cost(self, benchmark: Benchmark, model: str) -> tuple[str, bool]:
        """The cell, and whether its runs used a transformer."""
        column, cost = benchmark.column, self._cost(benchmark, model)
        text = self.results.ours(model, column) + (f", {_minutes(cost)} min" if cost else "")
        return text, self.results.is_pretrained(model, column)

    def field(self) -> Table:
        """The groups that have fine-tuned models."""
        rows = []
        papers: dict[str, None] = {}
        shown = [each for each in self.benchmarks if each.group in self.params.finetune]
        for benchmark in shown:
            column, published = benchmark.column, ""
            if rivals := self.results.published_models(column):
                published = f"{self.results.published(rivals[0], column)} {rivals[0]}"
                papers[self.results.paper(rivals[0], column)] = None
            rows.append([column.heading, METRICS[column.metric], published])
        header = ["Benchmark", "Metric", "Published"]
        for model in COMPARED:
            cells = [self._score_and_cost(benchmark, model) for benchmark in shown]
            add_model_column([header, *rows], model, cells)
        vectors = {
            name: None
            for benchmark in self.benchmarks
            for model in COMPARED
            for name in self.results.vectors(model, benchmark.column.datasets[0]).split("+")
        }
        vectors.pop("none", None)
        note = (
            "Test scores, as means over the datasets and seeds with the seeds' standard deviation, "
            f"and then CPU-minutes. {COST_NOTE} Published is the highest figure in the project's "
            f"files, from {'; '.join(papers)}. Our models draw on {', '.join(vectors)}."
        )
        return Table("Score and cost of our strongest models", header, rows, note, 3)

    def points(self) -> dict[str, list[Point]]:
        found = {
            f"{each.column.heading}: {METRICS[each.column.metric]}": [
                Point(
                    self.results.name(model, each.column),
                    self.params.models[each.group][model].family,
                    cost,
                    score,
                )
                for model in each.models
                if (cost := self._cost(each, model))
                and (score := self.results.mean(model, each.column)) is not None
            ]
            for each in self.benchmarks
        }
        return {title: points for title, points in found.items() if points}

    def by_benchmark(self) -> Iterator[tuple[str, Table]]:
        for each in self.benchmarks:
            ranked = sorted(each.models, key=lambda m: -(self.results.mean(m, each.column) or 0))
            rows = [
                [
                    self.results.name(model, each.column),
                    each.models[model][0].record.origin.vectors,
                    self.results.ours(model, each.column),
                    _minutes(self._cost(each, model)),
                ]
                for model in ranked
            ]
            header = ["Model", "Vectors", METRICS[each.column.metric], "CPU-minutes"]
            title = f"Score and cost: {each.column.heading}"
            yield f"cost-{each.group}", Table(title, header, rows, COST_NOTE, 2)

    def blends(self) -> Table:
        rows = [
            [
                each.run.dataset,
                starred(each.run.model) + run_marks(each),
                ", ".join(weights),
                decimal(each.record.mean("validation")),
            ]
            for benchmark in self.benchmarks
            for runs in benchmark.models.values()
            for each in runs
            for seeds in [[scores.weights for scores in each.record.seeds.values()]]
            if (weights := [f"{m} {fmean(s[m] for s in seeds):.2f}" for m in seeds[0]])
        ]
        note = "The weight of each member's log-probabilities, as a mean over the seeds."
        header = ["Dataset", "Blend", "Weights", "Validation score"]
        return Table("What validation gave each member of a blend", header, rows, note, 3)
