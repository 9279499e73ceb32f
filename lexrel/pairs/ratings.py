"""Labels that are numbers: the ratings of a graded task, or a system's scores."""

import math
from collections.abc import Collection
from itertools import islice

import numpy as np

from lexrel.errors import LexrelError
from lexrel.pairs.table import Pairs


def as_number(label: str) -> float:
    """Parse a label, which may have a decimal comma. Return NaN if it is not a finite number."""
    try:
        value = float(label.replace(",", "."))
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan


def mostly_numbers(labels: Collection[str]) -> bool:
    """Whether most of these distinct labels are numbers, judged from at most 1,000 of them.

    A stray "n/a" among ratings thus does not turn them into classes: `ratings` reports it instead.
    """
    sample = list(islice(labels, 0, None, len(labels) // 1000 + 1))
    return 2 * sum(not math.isnan(as_number(label)) for label in sample) > len(sample)


def look_like_ratings(labels: Collection[str], most_classes: int) -> bool:
    """Whether these distinct labels are numbers that can't be meant as classes.

    That is so if any has a fraction, or if there are more than `most_classes` of them.
    """
    fractions = (as_number(label) % 1 > 0 for label in labels)
    return mostly_numbers(labels) and (len(labels) > most_classes or any(fractions))


def ratings(pairs: Pairs, where: object = "the pairs") -> np.ndarray:
    """Return the labels as numbers, of which two must differ. Errors start with `where`."""
    values = np.fromiter(map(as_number, pairs["label"]), float, len(pairs))
    if np.isnan(values).any():
        left, right, label = pairs.row(int(np.isnan(values).argmax()))
        raise LexrelError(f"{where}: {left} / {right} has '{label}' where a number is needed")
    commas = pairs["label"].filter(pairs["label"].str.contains(","))
    if 0 < len(commas) < len(pairs) and commas.str.contains(r"^-?[1-9]\d{0,2},\d{3}$").all():
        raise LexrelError(
            f"{where}: the comma in '{commas[0]}' may mark thousands or decimals; write the "
            "numbers with a decimal point and no commas"
        )
    if len(values) and not np.ptp(values):
        raise LexrelError(f"{where}: every pair has the score {values[0]:g}, so there is no order")
    return values
