from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from lexrel.evaluation.significance import Contest, estimate, holm, verdict
from lexrel.progress import notify
from pipeline.evaluation.scope import Groups, benchmark_groups, kept_rows
from pipeline.evaluation.scored import Scored, basis, claimed_runs, gold_of
from pipeline.params import Claim, Params, load_claims, load_params
from pipeline.tables import write_facts

# For tasks with two labels, these metrics are reported beside the one that is tested.
_BESIDE = ("f1", "average_precision")


def _weights(matches: dict[str, str]) -> dict[str, float]:
    """Return a weight for each model, so that the weighted scores sum to the claim's mean lead.

    `matches` maps each model to the rival that it is claimed to beat.
    """
    counts = Counter(matches.keys())
    counts.subtract(matches.values())
    return {model: count / len(matches) for model, count in counts.items()}


def _leads(weights: dict[str, float], scored: list[Scored], datasets: int) -> dict[str, float]:
    return {
        metric: sum(
            weights[each.run.model] * fmean(s.test[metric] for s in each.record.seeds.values())
            for each in scored
        )
        / datasets
        for metric in _BESIDE
    }


def _contest(params: Params, weights: dict[str, float], scored: list[Scored]) -> Contest:
    """Gather one test set's labels, words and weighted predictions for the paired test."""
    gold, *_ = map(gold_of, scored)
    return Contest(
        params.groups[scored[0].run.group].task.targets(gold),
        gold.select("left", "right").to_numpy(),
        [(weights[each.run.model], each.record.decisions()) for each in scored],
    )


def _effects(params: Params, name: str, claim: Claim) -> Iterator[dict[str, Any]]:
    task, scored = params.groups[claim.group].task, claimed_runs(params, claim)
    datasets = [n for n, d in params.datasets[claim.group].items() if claim.split in d.splits]
    for dataset in datasets:
        if sum(each.run.dataset == dataset for each in scored) < len(claim.models):
            notify(f"not tested, for lack of scores on {dataset}, {claim.split}: {name}")
            return
    pools = {"all": datasets} | {dataset: [dataset] for dataset in datasets if claim.by_dataset}
    weights = _weights(claim.compare)
    contests = {
        dataset: _contest(params, weights, [s for s in scored if s.run.dataset == dataset])
        for dataset in datasets
    }
    for pool, members in pools.items():
        effect = estimate([contests[each] for each in members], task.metric, len(task.labels))
        pooled = [each for each in scored if each.run.dataset in members]
        yield {
            "claim": name,
            "about": claim.about,
            "group": claim.group,
            "split": claim.split,
            "dataset": pool,
            "basis": basis(scored),
            "metric": task.metric,
            "seeds": min(len(each.record.seeds) for each in scored),
            "collapsed": [[s.run.model, s.run.dataset] for s in pooled if s.collapsed],
            "leads": _leads(weights, pooled, len(members)) if task.binary else {},
        } | effect._asdict()


def evaluate_claims(groups: Groups = None) -> None:
    """Test each claim, and correct for the number of claims about its subject. Reads no model."""
    params = load_params()
    kept = kept_rows(params, groups, "verdicts")
    rows: list[dict[str, Any]] = []
    for name, claim in load_claims(params).items():
        if groups and claim.group not in benchmark_groups(params, groups):
            rows += [row for row in kept if row["claim"] == name]
        else:
            rows += _effects(params, name, claim)
    families = defaultdict(list)
    for row in rows:
        families[row["about"], row["dataset"] == "all"].append(row)
    for family in families.values():
        for row, corrected in zip(family, holm([row["p_value"] for row in family]), strict=True):
            row |= {"corrected_p": corrected, "verdict": verdict(row["difference"], corrected)}
    write_facts("verdicts", rows)
