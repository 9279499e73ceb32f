"""Student's t distribution. SciPy has it too, but would add a quarter to the base install."""

import math
from functools import lru_cache

import numpy as np

# The tail beyond t is integrated numerically, with the substitution x = t + exp(s). The integrand
# then dies away quickly at both ends, so a sum over an even grid of s is right to about ten digits.
_STEP = 0.1
_TAIL_OFFSETS = np.exp(_STEP * np.arange(-400, 400))
# With more degrees of freedom the distribution is as good as normal, and rounding would spoil the
# normalising constant.
_MAX_DF = 1e6


def _density(t: np.ndarray | float, df: float) -> np.ndarray:
    df = min(df, _MAX_DF)
    scale = math.lgamma((df + 1) / 2) - math.lgamma(df / 2)
    logs = scale - (df + 1) / 2 * np.log1p(np.square(t) / df)
    return np.exp(logs) / math.sqrt(df * math.pi)


def two_sided_p(t: float, df: float) -> float:
    """The two-sided p-value of `t`, with `df` degrees of freedom, which must be at least 1."""
    return min(float(2 * _STEP * _density(abs(t) + _TAIL_OFFSETS, df) @ _TAIL_OFFSETS), 1.0)


@lru_cache(64)
def critical_value(level: float, df: float) -> float:
    """The value of t whose two-sided p-value is `level`, with `df` degrees of freedom."""
    t = 0.0
    # The tails are convex in t, so Newton's steps approach the answer from below.
    while (step := (two_sided_p(t, df) - level) / (2 * float(_density(t, df)))) > 1e-7 * t:
        t += step
    return t + step
