"""Scores beside what they cost, so that people can pick a model."""

from collections import defaultdict
from collections.abc import Iterator
from math import fsum

from pipeline import paths
from pipeline.costs import read_costs
from pipeline.evaluation.scored import Scored
from pipeline.params import Params
from pipeline.report.marks import add_model_column, origin, starred
from pipeline.report.results import METRICS, Column, group_column
from pipeline.report.table import Table
from pipeline.report.tables.scores import ScoreTables
from pipeline.training.keys import source_name
from pipeline.training.records import Origin
from pipeline.training.runs import single_runs, stage_of

_STRONGEST = ("fusion-lite", "fusion", "finetuned", "best")
_NOTE = (
    "CPU-minutes are for training and scoring one seed on all of the benchmark's datasets, plus "
    "the stages that compute the model's vectors. Searches and repeats are not counted. The "
    "minutes are rough, because stages shared their cores and the fine-tuned models come from "
    "another run."
)


def _feature_stages(params: Params, group: str, read: Origin) -> set[str]:
    stages = {paths.space_table(group, space).stage for space in read.spaces}
    built = params.contexts.built()
    for source in {source_name(params, group, space) for space in read.spaces} & built.keys():
        stage, _ = built[source]
        stages |= {"corpus", stage, *["parse-corpus"] * stage.startswith("count@")}
    return stages | ({paths.cross_encoder_table(group).stage} if read.cross_encoder else set())


def _cpu_minutes(params: Params, scored: list[Scored], costs: dict[str, dict]) -> str:
    """The cost of one seed of these runs of one model; empty if a stage has no recorded cost."""
    if not scored or scored[0].run.repeated or params.is_outside(*scored[0].run[:2]):
        return ""
    group, model, *_ = scored[0].run
    shares = dict.fromkeys(_feature_stages(params, group, scored[0].record.origin), 1.0)
    for name in (model, *(params.models[group][model].blends or ())):
        trainings = sum(len(run.seeds) for run in single_runs(params, group, name))
        shares[stage_of(params, group, name)] = len(scored) / trainings
    if not shares.keys() <= costs.keys():
        return ""
    once = {s: costs[s]["cpu_seconds"] - costs[s].get("repeats_cpu_seconds", 0) for s in shares}
    minutes = sum(once[stage] * shares[stage] for stage in sorted(shares)) / 60
    return f"{minutes:.2f}" if minutes < 1 else f"{minutes:.1f}"


def _benchmarks(scores: ScoreTables) -> Iterator[Column]:
    """One split of each group: the lexical one if its models run on that, and else the first."""
    for group in scores.groups:
        splits = scores.params.groups[group].splits
        yield group_column(scores.params, group, "lexical" if "lexical" in splits else splits[0])


def _field(scores: ScoreTables, costs: dict[str, dict]) -> Table:
    results, rows, papers = scores.results, [], []
    columns = [column for column in _benchmarks(scores) if column.heading in scores.params.finetune]
    for column in columns:
        best = results.published_models(column)[:1]
        published = "".join(f"{results.published(model, column)} {model}" for model in best)
        papers += [results.paper(model, column) for model in best]
        rows.append([f"{column.heading}, {column.split}", METRICS[column.metric], published])
    header = ["Benchmark", "Metric", "Published"]
    for model in _STRONGEST:
        cells = []
        for column in columns:
            runs = results.runs(model, column)
            minutes = _cpu_minutes(scores.params, runs, costs)
            cells.append((results.ours(model, column) + f", {minutes} min" * bool(minutes), runs))
        add_model_column([header, *rows], model, cells)
    note = (
        "Each cell has the mean test score over datasets and seeds, and then the CPU-minutes. "
        f"{_NOTE} “Published” is the highest score in data/published, from "
        f"{'; '.join(dict.fromkeys(papers))}. Our vectors: "
        f"{', '.join(results.vectors(_STRONGEST, columns))}."
    )
    return Table("Score and cost of our strongest models", header, rows, note, 3)


def _by_model(scores: ScoreTables, costs: dict[str, dict]) -> Table:
    results, rows = scores.results, []
    for column in _benchmarks(scores):
        models = scores.models(column.heading)
        for model in sorted(models, key=lambda model: -(results.mean(model, column) or 0)):
            if runs := results.runs(model, column):
                name = starred(model) + origin(runs)
                test = [f"{column.heading}, {column.split}", METRICS[column.metric]]
                minutes = _cpu_minutes(scores.params, runs, costs)
                rows.append([name, *test, results.ours(model, column), minutes])
    header = ["Model", "Benchmark", "Metric", "Score", "CPU-minutes"]
    note = f"{_NOTE} results.csv names each model's vectors."
    return Table("Score and cost of every model", header, rows, note, 3)


def _by_stage(costs: dict[str, dict]) -> Table:
    by_kind = defaultdict(list)
    for stage, cost in costs.items():
        by_kind[stage.partition("@")[0]].append(cost)
    rows = [
        [
            kind,
            str(len(stages)),
            *(f"{fsum(s[key] for s in stages) / 60:.1f}" for key in ("seconds", "cpu_seconds")),
            f"{max(s['peak_megabytes'] for s in stages) / 1000:.1f}",
        ]
        for kind, stages in (*by_kind.items(), ("all", [*costs.values()]))
        if stages
    ]
    machines = dict.fromkeys(cost.get("machine", "unknown") for cost in costs.values())
    repeats = fsum(cost.get("repeats_cpu_seconds", 0) for cost in costs.values()) / 60
    header = ["Stages", "Count", "Minutes", "CPU minutes", "Peak GB"]
    note = (
        "These are each stage's last run, without DVC's own time. Minutes grow when the cores have "
        "other work. A stage that was resumed counts only the work that it had left, except in the "
        "CPU minutes of training. Memory is the resident size of a stage and its workers together. "
        f"The repeated splits take {repeats:.1f} of the CPU minutes of training. "
        f"The stages ran on {'; '.join(machines)}."
    )
    return Table("Time and memory of the stages", header, rows, note, 1, [len(rows) - 1])


def cost_tables(scores: ScoreTables) -> Iterator[tuple[str, Table]]:
    costs = read_costs()
    yield "field", _field(scores, costs)
    yield "cost-by-model", _by_model(scores, costs)
    yield "costs", _by_stage(costs)
