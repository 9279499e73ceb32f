"""The synonyms file that a user already has: what its rules say, and which of them look wrong."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, product

from lexrel.errors import LexrelError
from lexrel.pairs.formats.solr import Rule
from lexrel.pairs.terms import check_term
from lexrel.progress import track
from lexrel.ready.lexicon.forms import words_of
from lexrel.uses.answers import Answerer, Prediction
from lexrel.uses.review import ReviewRow
from lexrel.uses.synonyms.analyser import (
    Tokens,
    has_stop_word,
    is_erased,
    is_function_word,
    tokens,
)
from lexrel.uses.synonyms.engine import Engine

# Of a longer rule, only the pairs with one of this many first terms are judged.
_MOST_JUDGED_TERMS = 12
# These probabilities make a pair look wrong: as antonyms, and as siblings in the lexicon.
_ANTONYMS, _SIBLINGS = 0.6, 0.9
# The model alone takes many synonyms that it doesn't know for siblings. It is believed if it gives
# synonym less than the first number, and their vectors, with that cosine, show that it knows them.
# Two misspellings of one word lie near too, so the words must also be spelt right.
_NOT_ALIKE, _KNOWN = 0.03, 0.5


def _readable(terms: Sequence[str] | None) -> list[str]:
    """Leave out what no model takes, such as a very long term. Its rule stays as it is."""
    found = []
    for term in terms or ():
        with suppress(LexrelError):
            found.append(check_term(term))
    return found


class Existing:
    """The terms of the user's rules, as an engine reads them, and how the rules join them."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._engine, self.terms = Engine(rules), list[str]()
        self._rules_naming: dict[Tokens, list[list[str]]] = defaultdict(list)
        for terms in (_readable(rule.terms) for rule in rules):
            self.terms += terms
            for term in terms:
                self._rules_naming[tokens(term)].append(terms)

    def names(self, term: str) -> bool:
        return tokens(term) in self._rules_naming

    def leads(self, term: str, other: str) -> bool:
        return self._engine.leads(tokens(term), tokens(other))

    def rewrites(self, term: str) -> bool:
        """Whether an engine replaces the term by others, without keeping it."""
        return self._engine.has_rule_for(tokens(term)) and not self.leads(term, term)

    def beside(self, term: str) -> list[str]:
        """Return the first terms of the rules that name this one. They show its sense."""
        rules = self._rules_naming.get(tokens(term), ())
        return list(islice(chain(*rules), _MOST_JUDGED_TERMS))


def _fault(term: str, keep_stop_words: bool, english: bool) -> str | None:
    if is_erased(term):
        return f"the analyser erases {term!r}, or the sign that gives it its meaning"
    if english and has_stop_word(term) and not keep_stop_words:
        return f"a stop filter erases {term!r}, or a word of it, and the engine rejects the file"
    if english and is_function_word(term):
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
    if answer.relation != "sibling" or not thesaurus or thesaurus.share_a_base(one, other):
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
            if fault := _fault(term, keep_stop_words, answerer.judge.thesaurus is not None):
                other = next((each for each in terms if each != term), term)
                answer = next(answerer.answers(iter([(term, other)]), fine, warn=False))
                label = labels.get(frozenset((term, other)), "synonym")
                found[rule.line].append(
                    ReviewRow(term, other, label, _alike(answer), f"line {rule.line}: {fault}")
                )
    return [row for line in sorted(found) for row in found[line]]
