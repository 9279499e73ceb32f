"""The `versus` command, which tests one model against another."""

from typing import Annotated

import typer

from lexrel.errors import LexrelError
from pipeline.evaluation.comparison.common import ByDataset, verdict_cells, workspace_gold
from pipeline.evaluation.leads import Lead
from pipeline.evaluation.scored import Scored, scored_runs, shared_runs
from pipeline.params import GroupName, ModelName, Params, load_params
from pipeline.tables import print_aligned
from pipeline.training.records import STALE
from pipeline.training.runs import how_to_train


def _comparable_runs(params: Params, group: str, model: str, rival: str) -> list[Scored]:
    """Both models' runs on the test sets that they share, those on a repeated split first."""
    if model == rival:
        raise LexrelError(f"give two different models, and not {model} twice")
    for name in (model, rival):
        if not scored_runs(params, group, [name]):
            raise LexrelError(f"{name} has no scores yet; run {how_to_train(group, name)}")
    if not (scored := shared_runs(params, group, [model, rival])):
        raise LexrelError(f"{model} and {rival} share no test set; give them a split in common")
    return sorted(scored, key=lambda each: not each.run.repeated)


def _score_cells(lead: Lead, models: tuple[str, str]) -> list[str]:
    """The first cells of a row: the split, the data, the trainings and the two scores."""
    first = lead.scored[0].run
    data = first.dataset if len(lead.datasets) == 1 else f"{len(lead.datasets)} datasets"
    kind = ("repeat" if first.repeated else "seed") + ("s" if lead.trainings > 1 else "")
    scores = (f"{lead.mean_score(name, lead.task.metric):.3f}" for name in models)
    return [first.split, data, f"{lead.trainings} {kind}", *scores]


def versus(
    group: GroupName,
    model: ModelName,
    rival: Annotated[str, typer.Argument(help="Another block, or an outside system.")],
    by_dataset: ByDataset = False,
) -> None:
    """Test a model's lead over a rival, on each split that both were scored on. Trains nothing."""
    params = load_params()
    scored = _comparable_runs(params, group, model, rival)
    task = params.groups[group].task
    pools: dict[tuple[str, str], list[Scored]] = {}
    for each in scored:
        workspace_gold(group, each.run.dataset, each.run.split)
        pools.setdefault((each.run.split, each.run.dataset if by_dataset else ""), []).append(each)
    leads = [Lead(task, {model: rival}, some) for some in pools.values()]
    rows = [["split", "data", "over", model, rival, "lead", "95% interval", "verdict"]]
    for lead, cells in zip(leads, verdict_cells([lead.effect() for lead in leads]), strict=True):
        rows.append([*_score_cells(lead, (model, rival)), *cells])
        if any(each.stale for each in lead.scored):
            rows[-1][-1] += STALE
    print_aligned(rows)
    vectors = {each.run.model: each.record.origin.vectors for each in scored}
    print(f"\nTest scores in {task.metric}. Vectors: {vectors[model]} against {vectors[rival]}.")
    print("The verdicts have Holm's correction over the rows, and the intervals do not.")
    if not scored[0].run.repeated:
        print("Each row rests on one split. For a firmer verdict, run both on a repeated one.")
