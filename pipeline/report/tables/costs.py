"""The tables that set scores beside what they cost, so that people can pick a model."""

from collections import defaultdict
from collections.abc import Iterator
from math import fsum

from pipeline import paths
from pipeline.costs import read_costs
from pipeline.evaluation.scored import Scored
from pipeline.params import Params
from pipeline.report.cells import count, with_part
from pipeline.report.marks import origin, starred, with_origin_marks
from pipeline.report.rendering import make_table
from pipeline.report.results import METRICS, Column, group_column
from pipeline.report.table import Table
from pipeline.report.tables.scores import ScoreTables
from pipeline.training.keys import source_name
from pipeline.training.records import Origin
from pipeline.training.runs import single_runs, stage_of

_STRONGEST = ("fusion-lite", "fusion", "finetuned", "best")


def _feature_stages(params: Params, group: str, inputs: Origin) -> set[str]:
    """Name the stages that compute the vectors and other features that a model reads."""
    stages = {paths.space_table(group, space).stage for space in inputs.spaces}
    built = params.contexts.built()
    for source in {source_name(params, group, space) for space in inputs.spaces} & built.keys():
        stage, _ = built[source]
        stages |= {"corpus", stage}
        if stage.startswith("count@"):
            stages.add("parse-corpus")
    return stages | ({paths.cross_encoder_table(group).stage} if inputs.cross_encoder else set())


def _cpu_minutes(params: Params, scored: list[Scored], costs: dict[str, dict]) -> str:
    """Write the cost of one seed of these runs of one model, or "" if any of it is not recorded."""
    if not scored or scored[0].run.repeated or params.is_outside(*scored[0].run[:2]):
        return ""
    group, model, *_ = scored[0].run
    # Feature stages count in full. A training stage counts by these runs' share of its trainings.
    shares = dict.fromkeys(_feature_stages(params, group, scored[0].record.origin), 1.0)
    for name in (model, *(params.models[group][model].blends or ())):
        trainings = sum(len(run.seeds) for run in single_runs(params, group, name))
        shares[stage_of(params, group, name)] = len(scored) / trainings
    if not shares.keys() <= costs.keys():
        return ""
    seconds = {s: costs[s]["cpu_seconds"] - costs[s].get("repeats_cpu_seconds", 0) for s in shares}
    minutes = sum(seconds[stage] * shares[stage] for stage in sorted(shares)) / 60
    return f"{minutes:.2f}" if minutes < 1 else f"{minutes:.1f}"


def _benchmarks(scores: ScoreTables) -> Iterator[Column]:
    """Yield one split of each group: the lexical one if its models run on that, else the first."""
    for group in scores.groups:
        splits = scores.params.groups[group].splits
        yield group_column(scores.params, group, "lexical" if "lexical" in splits else splits[0])


def _strongest_models(scores: ScoreTables, costs: dict[str, dict]) -> Table:
    """Compare our strongest models with the best published score, where we fine-tune a model."""
    results, rows, papers, columns = scores.results, [], [], []
    tests = [test for test in _benchmarks(scores) if test.heading in scores.params.finetune]
    for test in tests:
        best = next(iter(results.published_models(test)), "")
        if best:
            papers.append(results.paper(best, test))
        published = with_part(results.published(best, test), "model", best, " {}")
        rows.append([f"{test.heading}, {test.split}", METRICS[test.metric], published])
    for model in _STRONGEST:
        cells = []
        for test in tests:
            score, runs = results.cell(model, test), results.runs(model, test)
            minutes = _cpu_minutes(scores.params, runs, costs)
            cells.append((with_part(score, "CPU-minutes", minutes, ", {} min"), runs))
        columns.append(with_origin_marks(model, cells))
    vectors = results.vectors(_STRONGEST, tests)
    return make_table("field", rows, papers=papers, vectors=vectors).with_columns(columns)


def _by_model(scores: ScoreTables, costs: dict[str, dict]) -> Table:
    results, rows = scores.results, []
    for test in _benchmarks(scores):
        labels = [f"{test.heading}, {test.split}", METRICS[test.metric]]
        models = scores.models(test.heading)
        for model in sorted(models, key=lambda model: -(results.mean(model, test) or 0)):
            if runs := results.runs(model, test):
                figures = [results.cell(model, test), _cpu_minutes(scores.params, runs, costs)]
                rows.append([starred(model) + origin(runs), *labels, *figures])
    return make_table("cost-by-model", rows)


def _by_stage(costs: dict[str, dict]) -> Table:
    """Add up the recorded costs of each kind of stage, such as all that start with `embed@`."""

    def minutes(stages: list[dict], key: str) -> str:
        return f"{fsum(stage.get(key, 0) for stage in stages) / 60:.1f}"

    by_kind, everything, rows = defaultdict(list), list(costs.values()), []
    for stage, cost in costs.items():
        by_kind[stage.partition("@")[0]].append(cost)
    for kind, stages in (*by_kind.items(), ("all", everything)):
        if stages:
            times = [minutes(stages, "seconds"), minutes(stages, "cpu_seconds")]
            gigabytes = max(stage["peak_megabytes"] for stage in stages) / 1000
            rows.append([kind, count(len(stages)), *times, f"{gigabytes:.1f}"])
    machines = [cost.get("machine", "unknown") for cost in everything]
    repeats, total = minutes(everything, "repeats_cpu_seconds"), len(rows) - 1
    return make_table("costs", rows, summary_rows=[total], machines=machines, repeats=repeats)


def cost_tables(scores: ScoreTables) -> dict[str, Table]:
    """Return the tables of the Cost section, by name."""
    costs = read_costs()
    return {
        "field": _strongest_models(scores, costs),
        "cost-by-model": _by_model(scores, costs),
        "costs": _by_stage(costs),
    }
