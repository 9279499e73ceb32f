"""Student's t distribution. SciPy has it too, but would add a quarter to the base install."""

import math
from functools import lru_cache

import numpy as np

# With x = t + exp(s), the density dies away quickly at both ends of s. The sum over an even grid
# of s then gives the area of the tail to about ten digits.
_STEP = 0.1
_BEYOND = np.exp(_STEP * np.arange(-400, 400))
# Beyond this the distribution is as good as normal, and its scale would be lost in rounding.
_MOST_FREEDOM = 1e6


def _density(t: np.ndarray | float, freedom: float) -> np.ndarray:
    freedom = min(freedom, _MOST_FREEDOM)
    scale = math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)
    logs = scale - (freedom + 1) / 2 * np.log1p(np.square(t) / freedom)
    return np.exp(logs) / math.sqrt(freedom * math.pi)


def two_tails(t: float, freedom: float) -> float:
    """The chance of a value at least as far from 0 as `t`. `freedom` is at least 1."""
    return min(float(2 * _STEP * _density(abs(t) + _BEYOND, freedom) @ _BEYOND), 1.0)


@lru_cache(64)
def critical_value(level: float, freedom: float) -> float:
    """The t whose two tails hold the chance `level`."""
    t = 0.0
    # The tails are convex in t, so Newton's steps approach the answer from below.
    while (step := (two_tails(t, freedom) - level) / (2 * float(_density(t, freedom)))) > 1e-7 * t:
        t += step
    return t + step
