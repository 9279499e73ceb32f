"""The synonyms file that a user already has: what its rules say, and which of them look wrong."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from string import punctuation

from lexrel.errors import LexrelError
from lexrel.pairs.formats.solr import Rule, has_stop_word, is_erased
from lexrel.pairs.terms import check_term
from lexrel.progress import track
from lexrel.ready.lexicon.forms import words_of
from lexrel.ready.lexicon.language import FUNCTION_WORDS
from lexrel.uses.answers import Answerer, Prediction
from lexrel.uses.review import ReviewRow

# Of a longer rule, only the pairs with one of this many first terms are judged.
_MOST_JUDGED_TERMS = 12
# These probabilities make a pair look wrong: as antonyms, and as siblings in the lexicon.
_ANTONYMS, _SIBLINGS = 0.6, 0.9
# The model alone takes many synonyms that it doesn't know for siblings. It is believed if it gives
# synonym less than the first number, and their vectors, with that cosine, show that it knows them.
# Two misspellings of one word lie near too, so the words must also be spelt right.
_NOT_ALIKE, _KNOWN = 0.03, 0.5


def is_lost_on_engine(term: str) -> bool:
    """Whether an engine would erase the term, or take it for a function word."""
    return is_erased(term) or term.lower().strip(punctuation) in FUNCTION_WORDS


def _readable(terms: Sequence[str] | None) -> list[str]:
    """Leave out what no model takes, such as a very long term. Its rule stays as it is."""
    found = []
    for term in terms or ():
        with suppress(LexrelError):
            found.append(check_term(term))
    return found


class Existing:
    """The rules' terms, as the judge reads them, and what an engine maps each one to."""

    def __init__(self, answerer: Answerer, rules: Sequence[Rule]) -> None:
        self.terms = [term for rule in rules for term in _readable(rule.terms)]
        self._named = set(map(answerer.as_read, self.terms))
        # For each term, the outputs of each of its rules, with their spelling there.
        self._outputs: dict[str, list[dict[str, str]]] = defaultdict(list)
        self.one_way: set[tuple[str, str]] = set()
        for rule in rules:
            outputs = {answerer.as_read(t): t for t in _readable(rule.outputs or rule.inputs)}
            for term in map(answerer.as_read, _readable(rule.inputs)):
                self._outputs[term].append(outputs)
                self.one_way.update((term, other) for other in (outputs if rule.outputs else ()))
        self.one_way = {(a, b) for a, b in self.one_way if not self._leads(b, a)}
        # The terms that an engine replaces by others, without keeping them.
        self.rewritten = {term for term in self._outputs if not self._leads(term, term)}

    def _leads(self, term: str, other: str) -> bool:
        return any(other in outputs for outputs in self._outputs.get(term, ()))

    def names(self, term: str) -> bool:
        return term in self._named

    def joins(self, one: str, other: str) -> bool:
        return self._leads(one, other) or self._leads(other, one)

    def expanded(self, spelt: dict[str, str]) -> list[str]:
        """Return what an engine makes of some terms, which are given with their spelling."""
        found = {term: shown for term, shown in spelt.items() if term not in self.rewritten}
        for outputs in (outputs for term in spelt for outputs in self._outputs.get(term, ())):
            found |= {term: shown for term, shown in outputs.items() if term not in found}
        return list(found.values())


def _fault(term: str, keep_stop_words: bool) -> str | None:
    if is_erased(term):
        return f"the analyser erases {term!r}, or the sign that gives it its meaning"
    if has_stop_word(term) and not keep_stop_words:
        return f"a stop filter erases {term!r}, or a word of it, and the engine rejects the file"
    if is_lost_on_engine(term):
        return f"{term!r} is also a function word, on which the rule would fire"
    return None


def _pairs(rule: Rule) -> Iterator[tuple[str, str]]:
    inputs = _readable(rule.inputs)
    if rule.outputs:
        outputs = _readable(rule.outputs)
        yield from product(inputs[:_MOST_JUDGED_TERMS], outputs)
        yield from product(inputs[_MOST_JUDGED_TERMS:], outputs[:_MOST_JUDGED_TERMS])
    for at, term in enumerate(() if rule.outputs else inputs[:_MOST_JUDGED_TERMS]):
        yield from product([term], inputs[at + 1 :])


def _alike(answer: Prediction) -> float:
    return answer.probabilities["synonym"] + answer.probabilities.get("form", 0)


def _objection(answerer: Answerer, answer: Prediction) -> str | None:
    if answer.relation == "antonym" and answer.probability >= _ANTONYMS:
        return "opposites"
    one, other, thesaurus = answer.left.lower(), answer.right.lower(), answerer.judge.thesaurus
    if answer.relation != "sibling" or thesaurus.share_a_base(one, other):
        return None
    listed = answer.probability >= (_SIBLINGS if answer.source == "both" else 1)
    words, others = words_of(one), words_of(other)
    near = (
        set(words).isdisjoint(others)
        and all(map(thesaurus.is_spelt_right, words + others))
        and thesaurus.closeness(one, other) >= _KNOWN
    )
    if listed or (near and _alike(answer) < _NOT_ALIKE):
        return "siblings, not names of one thing"
    return None


def doubts(answerer: Answerer, rules: Sequence[Rule], keep_stop_words: bool) -> list[ReviewRow]:
    """Return a row of the review for each term or pair that makes a rule look wrong."""
    asked = [(rule.line, pair) for rule in rules for pair in _pairs(rule)]
    fine = bool(answerer.judge.fine_labels)
    answers = answerer.answers((pair for _, pair in asked), fine, warn=False)
    found: dict[int, list[ReviewRow]] = defaultdict(list)
    labels: dict[frozenset[str], str] = {}
    for answer, (line, pair) in zip(
        track(answers, "judging rules", len(asked)), asked, strict=True
    ):
        if reason := _objection(answerer, answer):
            labels[frozenset(pair)] = answer.relation
            found[line].append(
                ReviewRow(*pair, answer.relation, _alike(answer), f"line {line}: {reason}")
            )
    for rule in rules:
        terms = list(dict.fromkeys(_readable(rule.terms)))
        for term in terms:
            if fault := _fault(term, keep_stop_words):
                other = next((each for each in terms if each != term), term)
                answer = next(answerer.answers(iter([(term, other)]), fine, warn=False))
                label = labels.get(frozenset((term, other)), "synonym")
                found[rule.line].append(
                    ReviewRow(term, other, label, _alike(answer), f"line {rule.line}: {fault}")
                )
    return [row for line in sorted(found) for row in found[line]]
