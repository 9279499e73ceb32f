"""The names that the field's datasets give to relations, and to yes and no."""

from collections.abc import Collection, Mapping

from lexrel.pairs.table import Pairs

YES, NO = {"true", "yes", "1", "+1"}, {"false", "no", "0", "-1"}
# Like lexrel's own labels, each full name says what the right term is to the left one. "hypo" is
# left out, because the datasets that have it disagree about its direction.
_SHORT_NAMES = {
    "antonym": "ant",
    "synonym": "syn",
    "hypernym": "hyp hyper isa",
    "hyponym": "",
    "form": "",
    "sibling": "coord cohyp sibl",
    "meronym": "mero hasa",
    "holonym": "partof part_of",
    "other": "random random-n random-j random-v unrelated",
}
# This maps each name of a relation, short or full, to the full one.
FULL_NAMES = {name: full for full, short in _SHORT_NAMES.items() for name in (full, *short.split())}
_YES_OR_NO = dict.fromkeys(YES, "yes") | dict.fromkeys(NO, "no")


def labels_of(pairs: Pairs) -> list[str]:
    """Return the table's distinct labels, sorted."""
    return pairs["label"].unique().sort().to_list()


def rename_labels(pairs: Pairs, names: Mapping[str, str | None]) -> Pairs:
    """Rename some labels. The pairs of a label whose new name is None are dropped."""
    return pairs.with_columns(pairs["label"].replace(dict(names))).drop_nulls("label")


def match_label(label: str, known: Collection[str]) -> str:
    """Return the name among `known` that means the same as `label`, such as `antonym` for `ant`.

    If there is no such name, or more than one, the label is returned as it is.
    """
    meanings = FULL_NAMES | (_YES_OR_NO if are_yes_or_no(known) else {})
    same = [name for name in known if meanings.get(name, name) == meanings.get(label, label)]
    return same[0] if len(same) == 1 else label


def are_yes_or_no(labels: Collection[str]) -> bool:
    """Whether these distinct labels are a yes and a no, or just one of the two."""
    return (YES | NO).issuperset(labels) and len(NO.intersection(labels)) < 2
