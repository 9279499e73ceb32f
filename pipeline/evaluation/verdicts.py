"""The verdict on a claim, from where its interval lies against zero and the published lead."""

from lexrel.evaluation.significance import UNCLEAR

HOLDS = "holds"
SMALLER = "holds, but is smaller than published"
FAILS = "does not hold"
NOT_AS_LARGE = "no lead as large as published"
VERDICTS = (HOLDS, SMALLER, NOT_AS_LARGE, FAILS, UNCLEAR)


def claim_verdict(low: float, high: float, published: float | None) -> str:
    """Judge a claim by the interval of its lead, and by the published lead if there is one."""
    below_published = published is not None and high < published
    if low > 0:
        return SMALLER if below_published else HOLDS
    if high < 0:
        return FAILS
    return NOT_AS_LARGE if below_published else UNCLEAR
