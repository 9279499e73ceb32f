"""Finds the user's correction that holds for a pair. In English, one also covers the plurals."""

from itertools import product
from typing import TypeAlias

from lexrel.ready.labels import FINER
from lexrel.ready.lexicon.suggestions import SURE_PLURAL, singulars
from lexrel.ready.lexicon.thesaurus import Thesaurus

# The label that the user gave each pair. The reversed pair is listed too, with the inverse label.
Corrections: TypeAlias = dict[tuple[str, str], str]


def is_synonym_label(label: str) -> bool:
    """Whether the label is synonym, or its subdivision form."""
    return FINER.get(label, label) == "synonym"


def correction_keys(
    corrections: Corrections, thesaurus: Thesaurus | None, term: str
) -> dict[str, float]:
    """Return the term and its singulars, each with the probability that its corrections apply.

    A plural that the user has set apart from its singular follows only its own corrections.
    """
    found = singulars(thesaurus, term).items() if thesaurus else ()
    kept = {one: p for one, p in found if is_synonym_label(corrections.get((term, one), "form"))}
    return {term: 1.0} | kept


def correction_for(
    corrections: Corrections, thesaurus: Thesaurus | None, left: str, right: str
) -> str | None:
    """Return the label of the correction that names the pair most exactly, if any does.

    Of two that are equally exact, one that keeps the terms apart wins. A doubtful plural, such as
    glasses, inherits only that kind of correction from its singular.
    """
    keys = (correction_keys(corrections, thesaurus, term).items() for term in (left, right))
    found = []
    for (one, sure), (other, other_sure) in product(*keys):
        label = corrections.get((one, other))
        if label and (min(sure, other_sure) >= SURE_PLURAL or not is_synonym_label(label)):
            inherited = (one != left) + (other != right)
            found.append((inherited, is_synonym_label(label), sorted((one, other)), label))
    return min(found)[-1] if found else None
