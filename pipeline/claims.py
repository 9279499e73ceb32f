from typing import Any

from lexrel.evaluation.significance import Contest, holm, paired_bootstrap, verdict
from lexrel.files import write_json
from pipeline import paths
from pipeline.params import Claim, Params, load_params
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


def evaluate_claims() -> None:
    """Test each claim in params.yaml with a paired bootstrap, corrected over all of them."""
    params = load_params()
    rows: list[dict[str, Any]] = []
    for name, claim in params.evaluation.claims.items():
        contests = _contests(params, claim)
        objective = params.groups[claim.group].task.objective
        scopes = {"all": list(contests.values())}
        if claim.by_dataset:
            scopes |= {dataset: [contest] for dataset, contest in contests.items()}
        for scope, chosen in scopes.items():
            effect = paired_bootstrap(chosen, objective, params.evaluation.resamples)
            where = {"group": claim.group, "split": claim.split, "dataset": scope}
            rows.append({"claim": name, **where, "metric": objective, **effect._asdict()})
    for row, corrected in zip(rows, holm([row["p_value"] for row in rows]), strict=True):
        row |= {"corrected_p": corrected, "verdict": verdict(row["difference"], corrected)}
    write_json(paths.FACTS / "verdicts.json", rows, digits=4)
