"""Gives each relation one name, in a labelled file and in all the systems that are scored on it."""

from collections.abc import Collection, Sequence

from lexrel.errors import LexrelError
from lexrel.pairs.label_names import FULL_NAMES, NO, YES, match_label
from lexrel.progress import notify
from lexrel.ready.labels import FINER

# EVALution and BLESS have these too. Each is only one kind of the relation that it maps to.
_KINDS_OF = {"madeof": "meronym", "hasproperty": "other", "attri": "other", "event": "other"}
_FAMILIAR = {*FULL_NAMES, *_KINDS_OF, *YES, *NO}


def _in_models_words(label: str, known: Collection[str]) -> str:
    """The model's name for the label, or else for the relation that it is a kind of."""
    relation = (FULL_NAMES | _KINDS_OF).get(label, label)
    found = (match_label(each, known) for each in (label, relation, FINER.get(relation, relation)))
    return next((each for each in found if each in known), label)


def common_labels(
    truth: Collection[str],
    answers: Sequence[Collection[str]],
    models: Sequence[Collection[str]],
    positive: str | None,
) -> dict[str, str]:
    """New names for the labels that one side draws more finely than another.

    `answers` holds the labels of each file of predictions. `models` holds all the relations of each
    of our models, whether it is asked here or wrote one of those files.
    """
    true, *said = (_FAMILIAR.intersection(each) for each in (truth, *answers, *models))
    foreign = set().union(*said) - true
    ambiguous = any("hyp" in each and each & {"hyper", "hypernym"} for each in (true, *said))
    if ambiguous and (foreign or positive):
        raise LexrelError(
            "HYP may mean hyponym beside a label for hypernyms; give --rename HYP=..."
        )
    names = {label: label for label in sorted(true | foreign)}
    for known in sorted(models, key=len, reverse=True):
        names = {label: _in_models_words(name, known) for label, name in names.items()}
    # If a system says "other" where the file has random-n and random-v, all three are one label.
    for relation in {FULL_NAMES.get(label) for label in foreign if not models} - {None}:
        if sum(FULL_NAMES.get(label) == relation for label in true) > 1:
            names |= {x: FULL_NAMES[x] for x in names if FULL_NAMES.get(x) == relation}
    if names := {label: name for label, name in names.items() if name != label}:
        notify(f"note: reading {', '.join(map(' as '.join, names.items()))}")
    return names
