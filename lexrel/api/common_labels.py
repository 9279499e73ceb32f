"""Gives each relation the same name in a gold file and in every system that is scored on it."""

from collections.abc import Collection, Sequence

from lexrel.errors import LexrelError
from lexrel.pairs.label_names import FULL_NAMES, NO, YES, match_label
from lexrel.progress import notify
from lexrel.ready.labels import FINER

# Labels of EVALution and BLESS, each with the broader relation of ours that includes it.
_BROADER = {"madeof": "meronym", "hasproperty": "other", "attri": "other", "event": "other"}
_FAMILIAR = {*FULL_NAMES, *_BROADER, *YES, *NO}


def _model_label(label: str, known: Collection[str]) -> str:
    """Return the model's name for the label, or else for the broader relation that includes it."""
    relation = (FULL_NAMES | _BROADER).get(label, label)
    found = (match_label(each, known) for each in (label, relation, FINER.get(relation, relation)))
    return next((each for each in found if each in known), label)


def common_labels(
    truth: Collection[str],
    answers: Sequence[Collection[str]],
    models: Sequence[Collection[str]],
    positive: str | None,
) -> dict[str, str]:
    """Map labels to new names, where the gold file and a system name or divide relations otherwise.

    `truth` holds the gold file's labels, and `answers` those of each file of predictions. `models`
    holds the relations of each lexrel model, whether it is run here or wrote one of those files.
    """
    true, *predicted = (_FAMILIAR.intersection(each) for each in (truth, *answers, *models))
    not_in_gold = set().union(*predicted) - true
    ambiguous = any("hyp" in each and each & {"hyper", "hypernym"} for each in (true, *predicted))
    if ambiguous and (not_in_gold or positive):
        raise LexrelError(
            "HYP may mean hyponym beside a label for hypernyms; give --rename HYP=..."
        )
    names = {label: label for label in sorted(true | not_in_gold)}
    for known in sorted(models, key=len, reverse=True):
        names = {label: _model_label(name, known) for label, name in names.items()}
    # If a system says "other" where the file has random-n and random-v, all three are one label.
    for relation in {FULL_NAMES.get(label) for label in not_in_gold} - {None}:
        if not models and sum(FULL_NAMES.get(label) == relation for label in true) > 1:
            names |= {x: FULL_NAMES[x] for x in names if FULL_NAMES.get(x) == relation}
    if names := {label: name for label, name in names.items() if name != label}:
        notify(f"note: reading {', '.join(map(' as '.join, names.items()))}")
    return names
