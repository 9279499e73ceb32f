"""A judge's answers about pairs, with the user's corrections applied."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from math import nan

from lexrel.errors import LexrelError
from lexrel.pairs.label_names import FULL_NAMES
from lexrel.pairs.terms import check_term
from lexrel.process import MODEL_LOCK
from lexrel.progress import first_few, notify
from lexrel.ready.labels import FINER
from lexrel.ready.shipped import MULTILINGUAL
from lexrel.uses.corrections import Corrections, corrected_as, correction_for
from lexrel.uses.judge import Judge

# The judge gets this many pairs at a time.
CHUNK = 1024


@dataclass(frozen=True)
class Prediction:
    left: str
    right: str
    relation: str
    probability: float
    probabilities: dict[str, float]
    # Who gave the answer: model, lexicon, both, or correction.
    source: str = "model"
    # Only a model that was trained on ratings gives a score, and it gives no relation.
    score: float | None = None
    # From `related`: the definition of the sense of `left` that links it to `right`, if one does.
    sense: str = ""


def _unrelated(labels: Sequence[str]) -> int:
    """Return the number of the label for unrelated terms, or 0 if there is no such label."""
    return next((n for n, label in enumerate(labels) if FULL_NAMES.get(label) == "other"), 0)


class Answerer:
    """Checks terms, asks a judge about them, and lets the user's corrections overrule it."""

    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.relations = judge.labels
        self.corrections: Corrections = {}
        self._warned = False

    def labels(self, fine: bool = False) -> tuple[str, ...]:
        if fine and not self.judge.fine_labels:
            raise LexrelError("only the ready model, distilled, has fine relations")
        return self.judge.fine_labels if fine else self.relations

    def require_relations(self, purpose: str) -> None:
        if not self.relations:
            raise LexrelError(f"{purpose} needs a model of relations, and this one gives ratings")

    def require_label(self, label: str, purpose: str) -> None:
        self.require_relations(purpose)
        if label not in self.relations:
            raise LexrelError(f"the model has no label {label}, only {', '.join(self.relations)}")

    def normalise(self, term: str) -> str:
        """Return the checked term, in lower case if the judge ignores case."""
        if not isinstance(term, str):
            raise LexrelError(f"a term must be text, not {term!r}")
        return check_term(term).lower() if self.judge.ignores_case else check_term(term)

    def correction(self, left: str, right: str) -> str | None:
        """Return the user's label for two terms from `as_read`, or for their singulars."""
        if not self.corrections:
            return None
        return correction_for(self.corrections, self.judge.thesaurus, left, right)

    def corrected_pairs(self, terms: Sequence[str]) -> dict[tuple[int, int], str]:
        """Return the user's label for each pair of a list's terms that a correction covers."""
        covered = defaultdict(list)
        for number, term in enumerate(terms) if self.corrections else ():
            for name in corrected_as(self.corrections, self.judge.thesaurus, term):
                covered[name].append(number)
        named = dict.fromkeys(name for pair in self.corrections for name in pair)
        if absent := [name for name in named if name not in covered]:
            notify(
                "note: corrections have no effect for terms that are not in the list, or were "
                f"left out: {first_few(absent)}"
            )
        return {
            (one, other): label
            for left, right in self.corrections
            for one, other in product(covered.get(left, ()), covered.get(right, ()))
            if one != other and (label := self.correction(terms[one], terms[other]))
        }

    def warn_if_foreign(self, terms: Iterable[str]) -> None:
        if not self._warned and (word := self.judge.foreign_word(terms)):
            self._warned = True
            notify(
                f"warning: '{word}' does not look like English, which is all the model knows; "
                f"for other languages, use --model {MULTILINGUAL}"
            )

    def _unreadable(self, pairs: list[tuple[str, str]]) -> set[str]:
        found = self.judge.unreadable(term for pair in pairs for term in pair)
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
        labels = self.labels(fine)
        while chunk := list(islice(pairs, CHUNK)):
            terms = [(self.normalise(left), self.normalise(right)) for left, right in chunk]
            if warn:
                self.warn_if_foreign(term for pair in terms for term in pair)
            written = [(check_term(left), check_term(right)) for left, right in chunk]
            with MODEL_LOCK:
                rows, decisions, sources = self.judge.probabilities(written, fine, word_class)
                unreadable = self._unreadable(written)
            for at, pair in enumerate(written) if unreadable and labels else ():
                # What a network says of such a term is the same for all of them, however sure.
                if sources[at] == "model" and not unreadable.isdisjoint(pair):
                    rows[at], decisions[at] = 1 / len(labels), _unrelated(labels)
            for asked, pair, row, best, source in zip(
                chunk, terms, rows.tolist(), decisions, sources, strict=True
            ):
                if not labels:
                    yield Prediction(*asked, "", nan, {}, source, float(best))
                    continue
                if label := self.correction(*pair):
                    best = labels.index(label if label in labels else FINER[label])
                    row, source = [float(n == best) for n in range(len(labels))], "correction"
                by_relation = dict(zip(labels, row, strict=True))
                yield Prediction(*asked, labels[best], row[best], by_relation, source)
