"""The self-contained web page on which a tree is read and corrected."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template
from typing import TypeAlias

from lexrel.pairs.formats.writer import FORMULA
from lexrel.pairs.terms import MAX_TERM_LENGTH
from lexrel.uses.taxonomy.placing import Placement, is_doubtful

# Each doubtful term's possible parents with their probabilities, the likeliest first.
Doubts: TypeAlias = Mapping[str, Sequence[tuple[str, float]]]
Correction: TypeAlias = tuple[str, str, str]

# The scripts are joined in this order, since each uses those before it.
_SCRIPTS = ("tree.js", "corrections.js", "search.js", "outline.js", "offers.js", "controls.js")


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _each_pair_once(corrections: Sequence[Correction]) -> list[Correction]:
    """Drop the reversed pairs that say nothing more, and turn each hyponym into a hypernym."""
    kept: dict[Correction, None] = {}
    for left, right, label in corrections:
        if label == "hyponym":
            kept[right, left, "hypernym"] = None
        elif (right, left, label) not in kept:
            kept[left, right, label] = None
    return list(kept)


def tree_page(
    rows: Sequence[Placement], doubts: Doubts, corrections: Sequence[Correction], rejection: str
) -> str:
    """Return the page as HTML.

    It offers the user the parents in `doubts`. The file that it downloads repeats the `corrections`
    that this run was given, and rejects a parent with the label `rejection`.
    """
    # The page adds a term's present parent to its offers, so an empty list is enough to mark it.
    doubts = {**{row.term: () for row in rows if is_doubtful(row)}, **doubts}
    earlier = _each_pair_once(corrections)
    cells = {row.term for row in rows}.union(*earlier)
    data = {
        "rows": [(term, parent, round(p, 2)) for term, parent, p in rows],
        "doubts": [
            (term, [(parent, round(p, 2)) for parent, p in offers])
            for term, offers in doubts.items()
        ],
        "corrections": earlier,
        "rejection": rejection or "other",
        "formulas": sorted(filter(FORMULA.match, cells)),
        "maxTermLength": MAX_TERM_LENGTH,
    }
    return Template(_read("page.html")).substitute(
        style=_read("page.css"),
        # With no "<" in the data, no term can end the script element that holds it.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script="\n".join(map(_read, _SCRIPTS)),
    )
