"""Read the labelled pairs that are to overrule a model's answers."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any

from lexrel.api.arguments import labelled_pairs
from lexrel.errors import LexrelError
from lexrel.pairs.formats.rows import NoRows
from lexrel.pairs.reader import Columns
from lexrel.settings import unknown
from lexrel.uses.corrections import Corrections


def read_corrections(
    given: Any,
    labels: Sequence[str],
    inverses: Mapping[str, str],
    normalise: Callable[[str], str],
    encoding: str | None,
) -> Corrections:
    """Return each pair's label, and the reversed pair's too where the label has an inverse."""
    where = str(given) if isinstance(given, str | PathLike) else "the corrections"
    try:
        pairs, _ = labelled_pairs(given, Columns(encoding=encoding, adjustable=False))
    except LexrelError as error:
        # A review in which nothing was found has only a header, and may come back as corrections.
        if isinstance(error.__cause__, NoRows):
            return {}
        raise
    corrections: Corrections = {}
    for left, right, label in pairs.iter_rows():
        if label not in labels:
            raise LexrelError(f"{where}, {left} / {right}: {unknown('label', label, [*labels])}")
        pair = normalise(left), normalise(right)
        for key, key_label in ((pair, label), (pair[::-1], inverses.get(label))):
            if key_label and corrections.setdefault(key, key_label) != key_label:
                raise LexrelError(
                    f"{where}: {key[0]} / {key[1]} is given as {corrections[key]} and as "
                    f"{key_label}, in one order or the other; keep one"
                )
    return corrections
