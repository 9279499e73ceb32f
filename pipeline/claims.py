from collections.abc import Iterator
from typing import Any

from lexrel.evaluation.significance import Contest, holm, paired_bootstrap, verdict
from lexrel.files import write_json
from pipeline import paths
from pipeline.params import Claim, Params, load_params
from pipeline.partial import Groups, Scope
from pipeline.runs import plan
from pipeline.tables import read_gold


def _contests(params: Params, claim: Claim) -> dict[str, Contest]:
    said = {
        (name, run.dataset): run.decisions()
        for name in {*claim.compare, *claim.compare.values()}
        for run in plan(params, claim.group, name)
        if run.split == claim.split
    }
    return {
        dataset: Contest(
            params.groups[claim.group].task.targets(read_gold(claim.group, dataset, claim.split)),
            [(said[ours, dataset], said[rival, dataset]) for ours, rival in claim.compare.items()],
        )
        for dataset, described in params.datasets[claim.group].items()
        if claim.split in described.splits
    }


def _effects(params: Params, name: str, claim: Claim) -> Iterator[dict[str, Any]]:
    contests = _contests(params, claim)
    objective = params.groups[claim.group].task.objective
    pools = {"all": list(contests.values())}
    if claim.by_dataset:
        pools |= {dataset: [contest] for dataset, contest in contests.items()}
    for pool, chosen in pools.items():
        effect = paired_bootstrap(chosen, objective, params.evaluation.resamples)
        where = {"group": claim.group, "split": claim.split, "dataset": pool}
        yield {"claim": name, **where, "metric": objective, **effect._asdict()}


def evaluate_claims(groups: Groups = None) -> None:
    """Test each claim in params.yaml with a paired bootstrap, corrected over all of them."""
    params = load_params()
    scope = Scope(params, groups)
    kept = scope.kept_rows("verdicts")
    rows: list[dict[str, Any]] = []
    for name, claim in params.evaluation.claims.items():
        if claim.group in scope.rest:
            rows += [row for row in kept if row["claim"] == name]
        else:
            rows += _effects(params, name, claim)
    for row, corrected in zip(rows, holm([row["p_value"] for row in rows]), strict=True):
        row |= {"corrected_p": corrected, "verdict": verdict(row["difference"], corrected)}
    write_json(paths.FACTS / "verdicts.json", rows, digits=8)
