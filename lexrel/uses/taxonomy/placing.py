"""Gives each term of a list its parent, keeping to the user's tree, root and corrections."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from lexrel.errors import LexrelError
from lexrel.progress import first_few, notify
from lexrel.uses.answers import Answerer
from lexrel.uses.review import ReviewRow, other_label
from lexrel.uses.taxonomy.choosing import choose_parents, review_rows
from lexrel.uses.taxonomy.duplicates import SURE, find_duplicates
from lexrel.uses.taxonomy.model.names import as_phrase
from lexrel.uses.taxonomy.model.predictor import ParentPredictor
from lexrel.uses.taxonomy.model.rounds import Chances
from lexrel.uses.taxonomy.model.term_list import TermList
from lexrel.uses.taxonomy.model.weights import kind_of, shipped_weights
from lexrel.uses.taxonomy.negation import negations
from lexrel.uses.taxonomy.numbering import Numbering, new_terms
from lexrel.uses.taxonomy.old_tree import corrected_edges, doubt_rows, doubted_edges

# An edge below this probability is more likely wrong than right, and is marked.
DOUBTFUL = 0.5
_PARENTS_OFFERED = 6


class Placement(NamedTuple):
    term: str
    parent: str | None
    # The probability that this is the term's parent, or 0 if it has none.
    probability: float


class Taxonomy(NamedTuple):
    rows: list[Placement]
    review: list[ReviewRow]
    # Each doubtful term's possible parents, its present one among them, the likeliest first.
    doubts: dict[str, list[tuple[str, float]]]
    # The label by which a correction rejects a parent, or "" if the model has no such label.
    rejection: str


class _Builder:
    """Holds a tree while it is built. It knows a term by its place in `numbering`."""

    def __init__(
        self,
        answerer: Answerer,
        existing: Mapping[str, Sequence[str]],
        new: list[str],
        root: str | None,
    ) -> None:
        # Corrections come in afterwards, so that mending one edge does not move others.
        self._answerer, self._existing = Answerer(answerer.judge), existing
        numbering = Numbering(answerer, existing, new)
        self._names, self._numbers = numbering.names, numbering.numbers
        self._phrases = list(map(as_phrase, self._names))
        old = {self._numbers[t]: [self._numbers[p] for p in up] for t, up in existing.items()}
        self._root = top = None if root is None else numbering.root(root)
        if top is not None and old.get(top):
            name = self._names[top]
            raise LexrelError(
                f"the root {name!r} stands under {existing[name][0]!r} in the given tree"
            )
        self._corrected = {p: said for p, said in numbering.corrected.items() if p[0] != top}
        if any(t == top and said == "hypernym" for (t, _), said in numbering.corrected.items()):
            notify(f"note: corrections can't move the root: {root!r}")
        self._kept, self._moved = corrected_edges(old, self._corrected)
        # Other terms are placed by an old one's first parent. A top term is its own parent here.
        self._known = {t: (up or [t])[0] for t, up in self._kept.items() if t not in self._moved}
        if top is not None:
            self._known[top] = top
        # The old term that a new one may be, and those of them that it surely is.
        self._alike: dict[int, tuple[int, float]] = {}
        self._duplicates: dict[int, tuple[int, float]] = {}
        self._doubted: Chances = {}
        self._chances: Chances = {t: {} for t in range(len(self._names)) if t not in self._known}
        self._parents: dict[int, int] = {}

    def predict(self, audit: bool) -> None:
        """Find the duplicates and the possible parents. With `audit`, doubt old edges too."""
        if len(self._names) < 2 or not (self._chances or audit):
            return
        answerer, known = self._answerer, self._known
        answerer.warn_if_foreign(self._phrases)
        listed = TermList(answerer.judge, self._phrases)
        new = [term for term in self._chances if term not in self._kept]
        self._alike = find_duplicates(answerer, listed, new, self._kept, self._corrected)
        self._duplicates = {term: same for term, same in self._alike.items() if same[1] >= SURE}
        weights = shipped_weights(kind_of(answerer.judge))
        predictor = ParentPredictor(answerer, listed, known, self._root, weights)
        right, leaves = predictor.fit()
        if leaves:
            notify(
                f"fitted to the tree: of {leaves:,} of its leaves, each held out in turn, "
                f"{right:,} ({right / leaves:.0%}) get the right parent"
            )
        self._chances = predictor.predict([t for t in self._chances if t not in self._duplicates])
        if audit:
            self._doubted = doubted_edges(self._kept, predictor.predict_known(), self._corrected)
            if self._kept:
                notify(f"old edges that look wrong, first in the review: {len(self._doubted):,}")

    def choose(self, least: float) -> None:
        """Give each term its parent, if that has a probability of `least` or more."""
        thesaurus, chances = self._answerer.judge.thesaurus, self._chances
        whole = chances | {t: {up: 1.0} for t, up in self._known.items() if up != t}
        negated = negations(thesaurus, self._phrases, whole) if thesaurus else ()
        labels = dict.fromkeys(negated, "antonym") | self._corrected
        given = {
            (term, parent): label
            for (term, parent), label in labels.items()
            if term in chances
            # Of an old term's hypernyms, only those that move it count.
            and (label != "hypernym" or parent in self._moved.get(term, [parent]))
        }
        chosen = choose_parents(self._names, chances, self._kept, given)
        self._parents = {t: parent for t, parent in chosen.items() if chances[t][parent] >= least}
        if (top := self._root) is None:
            return
        # The tops of an old tree go only under a root that is new to it, and then for certain.
        tops = [] if top in self._kept else [t for t, up in self._known.items() if t == up != top]
        for term in chain(chances.keys() - self._parents.keys(), tops):
            if (term, top) not in self._corrected:
                self._parents[term] = top
                chances.setdefault(term, {}).setdefault(top, float(term in self._known))

    def _duplicate_rows(self) -> dict[str, ReviewRow]:
        rows = {}
        for term, number in self._numbers.items():
            same, probability = self._duplicates.get(number, (number, 1.0))
            if same in self._kept and term not in self._existing:
                note = "already in the tree, so not added"
                rows[term] = ReviewRow(term, self._names[same], "synonym", probability, note)
        return rows

    def _placements(self, term: str) -> list[Placement]:
        number = self._numbers[term]
        edges = dict.fromkeys(self._kept.get(number, ()), 1.0)
        if (parent := self._parents.get(number)) is not None:
            edges = {parent: self._chances[number][parent]} | edges
        rows = [Placement(term, self._names[parent], p) for parent, p in edges.items()]
        return rows or [Placement(term, None, 0.0)]

    def _offers(self, row: Placement) -> list[tuple[str, float]]:
        """Return the parents to choose from, if the term's own is doubtful."""
        number = self._numbers[row.term]
        own = self._chances.get(number, {}) if row.probability < DOUBTFUL else {}
        chances = {self._names[t]: p for t, p in self._doubted.get(number, own).items()}
        ranked = enumerate(sorted(chances.items(), key=lambda each: -each[1]))
        return [each for rank, each in ranked if rank < _PARENTS_OFFERED or each[0] == row.parent]

    def result(self, apart: str) -> Taxonomy:
        duplicates, labels = self._duplicate_rows(), self._answerer.relations
        if duplicates:
            named = first_few([f"{row.left} = {row.right}" for row in duplicates.values()])
            notify(f"note: not added, since the tree has them under another name: {named}")
        placed = [self._placements(term) for term in self._numbers if term not in duplicates]
        new = {term: found for term, found in self._chances.items() if term not in self._known}
        review = [
            *doubt_rows(self._names, self._doubted, apart),
            *(duplicates.values() if "synonym" in labels else ()),
            *review_rows(apart, self._names, new, self._kept, self._parents, self._alike),
        ]
        doubts = {rows[0].term: offers for rows in placed if (offers := self._offers(rows[0]))}
        return Taxonomy([*chain(*placed)], review, doubts, apart)


def find_taxonomy(
    answerer: Answerer,
    given: Iterable[str],
    root: str | None,
    least: float | None,
    existing: Mapping[str, Sequence[str]],
    audit: bool = False,
) -> Taxonomy:
    """Place the terms that `existing` lacks, under parents whose probability is `least` or more.

    `existing` has each old term's parents. With `audit`, the review begins with those of its edges
    that look wrong. With a `root`, a term that has no likely parent goes under the root.
    """
    answerer.require_label("hypernym", "taxonomy")
    least = shipped_weights(kind_of(answerer.judge)).least if least is None else least
    if not 0 <= least <= 1:
        raise LexrelError(f"the least probability must be from 0 to 1, not {least}")
    new = new_terms(given, existing)
    rejection = other_label(answerer.relations, "hypernym", "hyponym", "synonym")
    if not (new or audit or answerer.corrections) and root is None:
        # The tree is only converted, which needs no model.
        rows = (
            [Placement(term, parent, 1.0) for parent in parents] or [Placement(term, None, 0.0)]
            for term, parents in existing.items()
        )
        return Taxonomy([*chain(*rows)], [], {}, rejection)
    builder = _Builder(answerer, existing, new, root)
    builder.predict(audit)
    builder.choose(least)
    return builder.result(rejection)
