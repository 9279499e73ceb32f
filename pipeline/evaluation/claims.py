from collections.abc import Iterator
from typing import Any

from lexrel.evaluation.significance import Contest, holm, paired_bootstrap, verdict
from lexrel.files import write_json
from lexrel.progress import notify
from pipeline import paths
from pipeline.evaluation.scope import Groups, benchmark_groups, kept_rows
from pipeline.evaluation.scored import basis, claimed_runs, gold_of
from pipeline.params import Claim, Params, load_claims, load_params


def _effects(params: Params, name: str, claim: Claim) -> Iterator[dict[str, Any]]:
    task, scored = params.groups[claim.group].task, claimed_runs(params, claim)
    contests = {}
    for dataset, described in params.datasets[claim.group].items():
        if claim.split in described.splits:
            sides = [each for each in scored if each.run.dataset == dataset]
            if len(sides) < 2 * len(claim.compare):
                notify(f"not tested, for lack of scores on {dataset}, {claim.split}: {name}")
                return
            gold, *_ = map(gold_of, sides)
            said = [each.record.decisions() for each in sides]
            matches = list(zip(said[::2], said[1::2], strict=True))
            contests[dataset] = Contest(task.targets(gold), matches)
    pools = {"all": list(contests.values())}
    if claim.by_dataset:
        pools |= {dataset: [contest] for dataset, contest in contests.items()}
    for pool, chosen in pools.items():
        effect = paired_bootstrap(chosen, task.metric, params.evaluation.resamples)
        where = {"group": claim.group, "split": claim.split, "dataset": pool}
        yield {
            "claim": name,
            **where,
            "basis": basis(scored),
            "metric": task.metric,
        } | effect._asdict()


def evaluate_claims(groups: Groups = None) -> None:
    """Test each claim with a paired bootstrap, corrected over all of them. Reads no model."""
    params = load_params()
    kept = kept_rows(params, groups, "verdicts")
    rows: list[dict[str, Any]] = []
    for name, claim in load_claims(params).items():
        if groups and claim.group not in benchmark_groups(params, groups):
            rows += [row for row in kept if row["claim"] == name]
        else:
            rows += _effects(params, name, claim)
    for row, corrected in zip(rows, holm([row["p_value"] for row in rows]), strict=True):
        row |= {"corrected_p": corrected, "verdict": verdict(row["difference"], corrected)}
    write_json(paths.FACTS / "verdicts.json", rows, digits=8)
