"""Which of the user's corrections holds for a pair. In English it also covers the plurals."""

from itertools import product
from typing import TypeAlias

from lexrel.ready.labels import FINER
from lexrel.ready.lexicon.suggestions import SURE_PLURAL, singulars
from lexrel.ready.lexicon.thesaurus import Thesaurus

Corrections: TypeAlias = dict[tuple[str, str], str]


def is_synonym_label(label: str) -> bool:
    return FINER.get(label, label) == "synonym"


def corrected_as(
    corrections: Corrections, thesaurus: Thesaurus | None, term: str
) -> dict[str, float]:
    """Return the term and its singulars, each with the probability that its corrections apply.

    A plural that the user has set apart from its singular follows only its own corrections.
    """
    found = singulars(thesaurus, term).items() if thesaurus else ()
    return {term: 1.0} | {
        s: p for s, p in found if is_synonym_label(corrections.get((term, s), "form"))
    }


def correction_for(
    corrections: Corrections, thesaurus: Thesaurus | None, left: str, right: str
) -> str | None:
    """Return the label of the correction that names the pair most exactly.

    Of two that are equally exact, one that keeps the terms apart wins.
    """
    names = (corrected_as(corrections, thesaurus, term).items() for term in (left, right))
    found = [
        ((one != left) + (other != right), is_synonym_label(label), sorted((one, other)), label)
        for (one, sure), (other, other_sure) in product(*names)
        if (label := corrections.get((one, other)))
        and (min(sure, other_sure) >= SURE_PLURAL or not is_synonym_label(label))
    ]
    return min(found)[-1] if found else None
