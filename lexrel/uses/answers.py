"""Asks a judge about pairs, and applies the user's corrections to its answers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, product
from math import nan

from lexrel.errors import LexrelError
from lexrel.pairs.label_names import FULL_NAMES
from lexrel.pairs.terms import check_term
from lexrel.process import MODEL_LOCK
from lexrel.progress import first_few, notify
from lexrel.ready.labels import FINER
from lexrel.ready.shipped import MULTILINGUAL
from lexrel.uses.corrections import Corrections, correction_for, correction_keys
from lexrel.uses.judge import Judge

# The judge gets this many pairs at a time.
CHUNK = 1024


@dataclass(frozen=True)
class Prediction:
    """The answer about one pair. `relation` says what `right` is to `left`."""

    left: str
    right: str
    relation: str
    probability: float
    probabilities: dict[str, float]
    # Where the answer came from: model, lexicon, both, or correction.
    source: str = "model"
    # Only a model that was trained on ratings gives a score, and it gives no relation.
    score: float | None = None
    # From `related`: the definition of the sense of `left` that links it to `right`, if one does.
    sense: str = ""


def _unrelated_label(labels: Sequence[str]) -> int:
    """Return the number of the label for unrelated terms, or 0 if there is no such label."""
    return next((n for n, label in enumerate(labels) if FULL_NAMES.get(label) == "other"), 0)


def _checked(term: str) -> str:
    if not isinstance(term, str):
        raise LexrelError(f"a term must be text, not {term!r}")
    return check_term(term)


class Answerer:
    """Checks terms, asks a judge about them, and lets the user's corrections overrule it."""

    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.relations = judge.labels
        self.corrections: Corrections = {}
        # Only the first warning about a language or a script is shown.
        self._warned = False

    def labels(self, fine: bool = False) -> tuple[str, ...]:
        """Return the labels that answers have, which with `fine` include the subdivisions."""
        if fine and not self.judge.fine_labels:
            raise LexrelError("only the ready model, distilled, has fine relations")
        return self.judge.fine_labels if fine else self.relations

    def require_relations(self, purpose: str) -> None:
        """Refuse a model that was trained on ratings. The error names the `purpose`."""
        if not self.relations:
            raise LexrelError(f"{purpose} needs a model of relations, and this one gives ratings")

    def require_label(self, label: str, purpose: str) -> None:
        """Refuse a model that lacks the label which the `purpose` needs."""
        self.require_relations(purpose)
        if label not in self.relations:
            raise LexrelError(f"the model has no label {label}, only {', '.join(self.relations)}")

    def normalise(self, term: str) -> str:
        """Check a term and tidy its spaces. It is put in lower case if the judge ignores case."""
        return _checked(term).lower() if self.judge.ignores_case else _checked(term)

    def correction(self, left: str, right: str) -> str | None:
        """Return the user's label for two terms from `normalise`, or for their singulars."""
        if not self.corrections:
            return None
        return correction_for(self.corrections, self.judge.thesaurus, left, right)

    def corrected_pairs(self, terms: Sequence[str]) -> dict[tuple[int, int], str]:
        """Return the user's label for each pair of a list's positions that a correction covers."""
        if not self.corrections:
            return {}
        positions = defaultdict(list)
        for position, term in enumerate(terms):
            for key in correction_keys(self.corrections, self.judge.thesaurus, term):
                positions[key].append(position)
        named = dict.fromkeys(chain(*self.corrections))
        if absent := [term for term in named if term not in positions]:
            notify(
                "note: corrections have no effect for terms that are not in the list, or were "
                f"left out: {first_few(absent)}"
            )
        return {
            (one, other): label
            for left, right in self.corrections
            for one, other in product(positions[left], positions[right])
            if one != other and (label := self.correction(terms[one], terms[other]))
        }

    def warn_if_foreign(self, terms: Iterable[str]) -> None:
        """Warn if the terms seem to be in a language that the judge does not know."""
        if not self._warned and (word := self.judge.foreign_word(terms)):
            self._warned = True
            notify(
                f"warning: '{word}' does not look like English, which is all the model knows; "
                f"for other languages, use --model {MULTILINGUAL}"
            )

    def _unreadable(self, terms: Iterable[str]) -> set[str]:
        """Return the terms in a script that the judge cannot read, and warn about them."""
        found = self.judge.unreadable(terms)
        if found and not self._warned:
            self._warned = True
            notify(
                f"warning: the model cannot read the script of {first_few(sorted(found))}, so it "
                "can tell nothing about such a term"
            )
        return found

    def answers(
        self,
        pairs: Iterator[tuple[str, str]],
        fine: bool = False,
        warn: bool = True,
        word_class: str | None = None,
    ) -> Iterator[Prediction]:
        """Yield a prediction for each pair, in constant memory.

        `warn` turns on the warning about other languages. `word_class` is WordNet's letter for the
        class in which the terms are meant.
        """
        labels = self.labels(fine)
        while chunk := list(islice(pairs, CHUNK)):
            checked = [(_checked(left), _checked(right)) for left, right in chunk]
            if warn:
                self.warn_if_foreign(map(self.normalise, chain(*checked)))
            with MODEL_LOCK:
                rows, decisions, sources = self.judge.probabilities(checked, fine, word_class)
                unreadable = self._unreadable(chain(*checked))
            # A network gives all unreadable terms the same answer, which may look confident. So
            # they get equal probabilities instead, which show that it knows nothing.
            for at, terms in enumerate(checked):
                if labels and sources[at] == "model" and not unreadable.isdisjoint(terms):
                    rows[at], decisions[at] = 1 / len(labels), _unrelated_label(labels)
            for pair, terms, row, best, source in zip(
                chunk, checked, rows.tolist(), decisions, sources, strict=True
            ):
                if not labels:
                    yield Prediction(*pair, "", nan, {}, source, float(best))
                    continue
                if self.corrections and (label := self.correction(*map(self.normalise, terms))):
                    best = labels.index(label if label in labels else FINER[label])
                    row, source = [float(n == best) for n in range(len(labels))], "correction"
                by_relation = dict(zip(labels, row, strict=True))
                yield Prediction(*pair, labels[best], row[best], by_relation, source)
