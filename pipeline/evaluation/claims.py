"""The `evaluate-claims` stage, which tests each claim on the committed test decisions."""

from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import Any

from lexrel.evaluation.significance import LEVEL
from lexrel.progress import notify
from pipeline.evaluation.leads import Lead
from pipeline.evaluation.scope import Groups, benchmark_groups, kept_rows
from pipeline.evaluation.scored import predictions_key, runs_of_claim
from pipeline.evaluation.verdicts import claim_verdict
from pipeline.papers import claimed_datasets, read_published_scores
from pipeline.params import Claim, Params, load_claims, load_params
from pipeline.tables import write_facts

# For tasks with two labels, these metrics are reported beside the one that is tested.
_OTHER_METRICS = ("f1", "average_precision")


def _published_lead(claim: Claim, datasets: list[str], metric: str) -> float | None:
    """The lead in the published scores, or None if one of those is lacking."""
    scores = read_published_scores()
    leads = []
    for match in claim.compare.items():
        ahead, behind = (scores.mean(name, datasets, claim.single_split, metric) for name in match)
        if ahead is None or behind is None:
            return None
        leads.append(ahead - behind)
    return fmean(leads)


def _number_of_tests(
    params: Params, claims: Mapping[str, Claim], claim: Claim, pooled: bool
) -> int:
    """The number of tests that Bonferroni's correction is taken over.

    The pooled tests of one subject's claims are corrected together, and so are its tests on single
    datasets. A main claim's pooled test is not corrected.
    """
    alike = [each for each in claims.values() if each.about == claim.about]
    if pooled:
        return 1 if claim.main else sum(not each.main for each in alike)
    return sum(len(claimed_datasets(params, c, c.split)) for c in alike if c.by_dataset)


def _rows(params: Params, claims: Mapping[str, Claim], name: str) -> Iterator[dict[str, Any]]:
    """Yield the test of a claim pooled over its datasets, and then on each if it asks for that."""
    claim = claims[name]
    task, scored = params.groups[claim.group].task, runs_of_claim(params, claim)
    datasets = claimed_datasets(params, claim, claim.split)

    def lead_on(split: str, some: list[str]) -> Lead | None:
        runs = [each for each in scored if each.run.split == split and each.run.dataset in some]
        complete = some and len(runs) == len(some) * len(claim.models)
        return Lead(task, claim.compare, runs) if complete else None

    pools = {"all": datasets} | {dataset: [dataset] for dataset in datasets if claim.by_dataset}
    for pool, members in pools.items():
        if not (lead := lead_on(claim.split, members)):
            notify(f"not tested, for lack of scores on {claim.group}, {claim.split}: {name}")
            return
        # Bonferroni's correction widens the interval, so the verdict can be read off it.
        tests = _number_of_tests(params, claims, claim, pool == "all")
        effect, published = lead.effect(LEVEL / tests), _published_lead(claim, members, task.metric)
        single = lead_on(claim.published_split, members) if claim.published_split else None
        by_repeat = lead.by_repeat() if params.is_repeated(claim.group, claim.split) else None
        yield {
            "claim": name,
            "about": claim.about,
            "group": claim.group,
            "split": claim.split,
            "dataset": pool,
            "basis": predictions_key(scored),
            "metric": task.metric,
            "seeds": lead.trainings,
            "collapsed": [[s.run.model, s.run.dataset] for s in lead.scored if s.collapsed],
            "leads": {metric: lead.in_metric(metric) for metric in _OTHER_METRICS if task.binary},
            **effect._asdict(),
            "corrected_p": min(effect.p_value * tests, 1.0),
            "published": published,
            "verdict": claim_verdict(effect.low, effect.high, published),
            "repeats": {"lowest": min(by_repeat), "highest": max(by_repeat)} if by_repeat else None,
            "on_published_split": single.effect(LEVEL / tests)._asdict() if single else None,
        }


def evaluate_claims(groups: Groups = None) -> None:
    """Test each claim, and set its lead against the published one. Reads no model."""
    params = load_params()
    kept, claims = kept_rows(params, groups, "verdicts"), load_claims(params)
    rows: list[dict[str, Any]] = []
    for name, claim in claims.items():
        if groups and claim.group not in benchmark_groups(params, groups):
            rows += [row for row in kept if row["claim"] == name]
        else:
            rows += _rows(params, claims, name)
    write_facts("verdicts", rows)
