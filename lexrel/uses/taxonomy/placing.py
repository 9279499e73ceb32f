"""Gives each term of a list its parent, keeping to the user's tree, root and corrections."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from lexrel.errors import LexrelError
from lexrel.progress import first_few, notify
from lexrel.uses.answers import Answerer
from lexrel.uses.review import ReviewRow, other_label
from lexrel.uses.taxonomy.choosing import choose_parents, review_rows
from lexrel.uses.taxonomy.duplicates import SURE_DUPLICATE, Duplicates, find_duplicates
from lexrel.uses.taxonomy.model.names import as_phrase
from lexrel.uses.taxonomy.model.predictor import ParentPredictor
from lexrel.uses.taxonomy.model.shortlist import ParentProbabilities
from lexrel.uses.taxonomy.model.term_list import TermList
from lexrel.uses.taxonomy.model.weights import judge_kind, shipped_weights
from lexrel.uses.taxonomy.negation import negated_edges
from lexrel.uses.taxonomy.numbering import Numbering, new_terms
from lexrel.uses.taxonomy.old_tree import apply_corrections, doubt_rows, doubted_edges

# An edge below this probability is more likely wrong than right, and is marked.
DOUBTFUL = 0.5
_PARENTS_OFFERED = 6


class Placement(NamedTuple):
    """A term with a parent of it, or with None if it is at the top."""

    term: str
    parent: str | None
    # The probability that this is the term's parent, or 0 if it has none.
    probability: float


def is_doubtful(row: Placement) -> bool:
    """Whether the row is an edge that is more likely wrong than right."""
    return row.parent is not None and row.probability < DOUBTFUL


def _placements(term: str, parents: Mapping[str, float]) -> list[Placement]:
    return [Placement(term, *edge) for edge in parents.items()] or [Placement(term, None, 0.0)]


class Taxonomy(NamedTuple):
    """A finished tree, with what a user needs in order to check it."""

    rows: list[Placement]
    review: list[ReviewRow]
    # Each doubtful term's possible parents, its present one among them, the likeliest first.
    doubts: dict[str, list[tuple[str, float]]]
    # The label by which a correction rejects a parent, or "" if the model has no such label.
    rejection: str


class _TreeBuilder:
    """Builds a tree in three steps: `predict`, `choose` and `result`.

    It knows a term by its number in a `Numbering`. An old term is one of the existing tree.
    """

    def __init__(
        self,
        answerer: Answerer,
        existing: Mapping[str, Sequence[str]],
        new: list[str],
        root: str | None,
    ) -> None:
        # The model is asked without the corrections, so that mending one edge does not move others.
        self._answerer, self._existing = Answerer(answerer.judge), existing
        numbering = Numbering(answerer, existing, new)
        self._names, self._numbers = numbering.names, numbering.numbers
        self._phrases = list(map(as_phrase, self._names))
        old = {self._numbers[t]: [self._numbers[p] for p in up] for t, up in existing.items()}
        self._root = top = None if root is None else numbering.find_root(root)
        if top is not None and old.get(top):
            name = self._names[top]
            raise LexrelError(
                f"the root {name!r} stands under {existing[name][0]!r} in the given tree"
            )
        corrections = numbering.corrections.items()
        self._corrections = {edge: label for edge, label in corrections if edge[0] != top}
        if any(term == top and label == "hypernym" for (term, _), label in corrections):
            notify(f"note: corrections can't move the root: {root!r}")
        self._old, self._moved = apply_corrections(old, self._corrections)
        # The model sees only an old term's first parent. A term at the top is its own parent here.
        self._known = {t: (up or [t])[0] for t, up in self._old.items() if t not in self._moved}
        if top is not None:
            self._known[top] = top
        self._maybe_duplicates: Duplicates = {}
        self._duplicates: Duplicates = {}
        self._doubted: ParentProbabilities = {}
        unplaced = (term for term in range(len(self._names)) if term not in self._known)
        self._probabilities: ParentProbabilities = {term: {} for term in unplaced}
        self._chosen: dict[int, int] = {}

    def predict(self, audit: bool) -> None:
        """Find the duplicates and the possible parents. With `audit`, check the old edges too."""
        unplaced = list(self._probabilities)
        if len(self._names) < 2 or not (unplaced or audit):
            return
        self._answerer.warn_if_foreign(self._phrases)
        term_list = TermList(self._answerer.judge, self._phrases)
        new = [term for term in unplaced if term not in self._old]
        matches = find_duplicates(self._answerer, term_list, new, self._old, self._corrections)
        self._maybe_duplicates = matches
        self._duplicates = {t: (same, p) for t, (same, p) in matches.items() if p >= SURE_DUPLICATE}
        predictor = ParentPredictor(self._answerer, term_list, self._known, self._root)
        right, leaves = predictor.fit()
        if leaves:
            notify(
                f"fitted to the tree: of {leaves:,} of its leaves, each held out in turn, "
                f"{right:,} ({right / leaves:.0%}) get the right parent"
            )
        self._probabilities = predictor.predict([t for t in unplaced if t not in self._duplicates])
        if audit:
            self._doubted = doubted_edges(self._old, predictor.predict_known(), self._corrections)
            if self._old:
                notify(f"old edges that look wrong, first in the review: {len(self._doubted):,}")

    def choose(self, min_probability: float) -> None:
        """Give each term its best parent if that is likely enough, and otherwise the root."""
        thesaurus, probabilities = self._answerer.judge.thesaurus, self._probabilities
        all_edges = probabilities | {t: {up: 1.0} for t, up in self._known.items() if up != t}
        negated = negated_edges(thesaurus, self._phrases, all_edges) if thesaurus else ()
        # An edge between a name and its negation is rejected, unless the user has said otherwise.
        labels = dict.fromkeys(negated, "antonym") | self._corrections
        constraints = {
            (term, parent): label
            for (term, parent), label in labels.items()
            if term in probabilities
            # Of the hypernyms that the user gave an old term, only those that move it count.
            and (label != "hypernym" or parent in self._moved.get(term, [parent]))
        }
        best = choose_parents(self._names, probabilities, self._old, constraints)
        self._chosen = {t: up for t, up in best.items() if probabilities[t][up] >= min_probability}
        if (root := self._root) is None:
            return
        # The tops of an old tree go only under a root that is new to it, and then for certain.
        tops = [] if root in self._old else [t for t, up in self._known.items() if t == up != root]
        for term in chain(probabilities.keys() - self._chosen.keys(), tops):
            if (term, root) not in self._corrections:
                self._chosen[term] = root
                probabilities.setdefault(term, {}).setdefault(root, float(term in self._known))

    def _duplicate_rows(self) -> dict[str, ReviewRow]:
        """Return a row for each new term that is an old one in another form or by another name."""
        rows = {}
        for term, number in self._numbers.items():
            same, probability = self._duplicates.get(number, (number, 1.0))
            if same in self._old and term not in self._existing:
                note = "already in the tree, so not added"
                rows[term] = ReviewRow(term, self._names[same], "synonym", probability, note)
        return rows

    def _parents(self, number: int) -> dict[str, float]:
        """Return a term's parents with their probabilities, a newly chosen one first."""
        parents = dict.fromkeys(self._old.get(number, ()), 1.0)
        if (chosen := self._chosen.get(number)) is not None:
            parents = {chosen: self._probabilities[number][chosen]} | parents
        return {self._names[parent]: p for parent, p in parents.items()}

    def _alternatives(self, row: Placement) -> list[tuple[str, float]]:
        """Return the parents for the user to choose from, or none if the term's own looks right."""
        number = self._numbers[row.term]
        predicted = self._probabilities.get(number, {}) if row.probability < DOUBTFUL else {}
        options = [(self._names[t], p) for t, p in self._doubted.get(number, predicted).items()]
        options.sort(key=lambda option: -option[1])
        present = [option for option in options[_PARENTS_OFFERED:] if option[0] == row.parent]
        return options[:_PARENTS_OFFERED] + present

    def result(self, rejection: str) -> Taxonomy:
        """Return the tree. Its review gives a parent that was not chosen the label `rejection`."""
        duplicates = self._duplicate_rows()
        if duplicates:
            named = first_few([f"{row.left} = {row.right}" for row in duplicates.values()])
            notify(f"note: not added, since the tree has them under another name: {named}")
        rows, doubts = [], {}
        for term, number in self._numbers.items():
            if term not in duplicates:
                placements = _placements(term, self._parents(number))
                rows += placements
                if alternatives := self._alternatives(placements[0]):
                    doubts[term] = alternatives
        names, chosen = self._names, self._chosen
        new = {t: parents for t, parents in self._probabilities.items() if t not in self._known}
        review = [
            *doubt_rows(names, self._doubted, rejection),
            *(duplicates.values() if "synonym" in self._answerer.relations else ()),
            *review_rows(rejection, names, new, self._old, chosen, self._maybe_duplicates),
        ]
        return Taxonomy(rows, review, doubts, rejection)


def find_taxonomy(
    answerer: Answerer,
    terms: Iterable[str],
    root: str | None,
    min_probability: float | None,
    existing: Mapping[str, Sequence[str]],
    audit: bool = False,
) -> Taxonomy:
    """Give a parent to each of the terms that the `existing` tree lacks.

    `existing` has each old term's parents. With `audit`, the review begins with those of its edges
    that look wrong. A term whose best parent is less likely than `min_probability` goes under the
    `root`, or stays at the top if there is none.
    """
    answerer.require_label("hypernym", "taxonomy")
    if min_probability is None:
        min_probability = shipped_weights(judge_kind(answerer.judge)).min_probability
    if not 0 <= min_probability <= 1:
        raise LexrelError(f"the least probability must be from 0 to 1, not {min_probability}")
    new = new_terms(terms, existing)
    rejection = other_label(answerer.relations, "hypernym", "hyponym", "synonym")
    if not (new or audit or answerer.corrections) and root is None:
        # The tree is only converted to another format, which needs no model.
        rows = (_placements(term, dict.fromkeys(up, 1.0)) for term, up in existing.items())
        return Taxonomy([*chain(*rows)], [], {}, rejection)
    builder = _TreeBuilder(answerer, existing, new, root)
    builder.predict(audit)
    builder.choose(min_probability)
    return builder.result(rejection)
