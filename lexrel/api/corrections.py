"""Labels that overrule a model's answers."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from os import PathLike
from typing import Any, TypeAlias

from lexrel.api.given import labelled_pairs
from lexrel.errors import LexrelError
from lexrel.pairs.formats.rows import NoRows
from lexrel.pairs.reader import Columns
from lexrel.ready.labels import FINER
from lexrel.ready.lexicon.suggestions import SURE_PLURAL, singulars
from lexrel.ready.lexicon.thesaurus import Thesaurus
from lexrel.settings import unknown

Corrections: TypeAlias = dict[tuple[str, str], str]


def read_corrections(
    given: Any,
    labels: Sequence[str],
    inverses: Mapping[str, str],
    as_read: Callable[[str], str],
    encoding: str | None,
) -> Corrections:
    """Each pair's label and, where that has an inverse, its reverse's."""
    where = str(given) if isinstance(given, str | PathLike) else "the corrections"
    try:
        pairs, _ = labelled_pairs(given, Columns(encoding=encoding, adjustable=False))
    except LexrelError as error:
        # The review of a list with no synonyms is a header alone.
        if isinstance(error.__cause__, NoRows):
            return {}
        raise
    corrections: Corrections = {}
    for left, right, label in pairs.iter_rows():
        if label not in labels:
            raise LexrelError(f"{where}, {left} / {right}: {unknown('label', label, [*labels])}")
        pair = as_read(left), as_read(right)
        for key, said in ((pair, label), (pair[::-1], inverses.get(label))):
            if said and corrections.setdefault(key, said) != said:
                raise LexrelError(
                    f"{where}: {key[0]} / {key[1]} is given as {corrections[key]} and as {said}, "
                    "in one order or the other; keep one"
                )
    return corrections


def is_alike(label: str) -> bool:
    return FINER.get(label, label) == "synonym"


def corrected_as(corrections: Corrections, thesaurus: Thesaurus, term: str) -> dict[str, float]:
    """The terms whose corrections may hold for this one, and how surely: itself and its singular.

    A plural that the user has set apart from its singular follows only its own corrections.
    """
    found = singulars(thesaurus, term).items()
    return {term: 1.0} | {s: p for s, p in found if is_alike(corrections.get((term, s), "form"))}


def correction_for(
    corrections: Corrections, thesaurus: Thesaurus, left: str, right: str
) -> str | None:
    """The label of the correction that names the pair most nearly. In doubt, apart wins."""
    names = (corrected_as(corrections, thesaurus, term).items() for term in (left, right))
    found = [
        ((one != left) + (other != right), is_alike(label), sorted((one, other)), label)
        for (one, sure), (other, other_sure) in product(*names)
        if (label := corrections.get((one, other)))
        and (min(sure, other_sure) >= SURE_PLURAL or not is_alike(label))
    ]
    return min(found)[-1] if found else None
