"""The rules of a user's synonyms file that look wrong, as rows of the review."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice, pairwise, product
from typing import NamedTuple

from lexrel.pairs.formats.solr import Rule
from lexrel.progress import track
from lexrel.ready.lexicon.forms import words_of
from lexrel.ready.lexicon.language import FUNCTION_WORDS
from lexrel.ready.model import shipped_model
from lexrel.ready.networks.sentence_encoder import SentenceEncoder
from lexrel.uses.answers import Answerer, Prediction
from lexrel.uses.review import ReviewRow, other_label
from lexrel.uses.synonyms.analyser import has_stop_word, is_erased, is_function_word
from lexrel.uses.synonyms.english_checks import (
    LIKELY,
    SURE,
    UNLIKE,
    EnglishChecks,
    letters_of,
    may_shorten,
    synonym_probability,
)
from lexrel.uses.synonyms.existing import MOST_JUDGED_TERMS, readable

# A possible typo is compared with at most this many terms of its rule.
_MOST_COMPARED = 50
_COMMENT = re.compile(r"^(?://|/\*|<!--|;|--(?:\s|$))|\s(?://|/\*|#\s)")
_ACRONYM = re.compile(r"(?:[a-zA-Z]\.?){3,8}")


class _Doubt(NamedTuple):
    answer: Prediction
    reason: str
    label: str = "synonym"


def _of_term(term: str, reason: str) -> _Doubt:
    """Pair the term with itself. As a correction, any other pair would spread it to new rules."""
    return _Doubt(Prediction(term, term, "synonym", 1.0, {"synonym": 1.0}), reason)


def _pairs(rule: Rule) -> list[tuple[str, str]]:
    """Return the pairs that a rule joins. A rule that joins none gives its term with itself."""
    inputs, outputs = readable(rule.inputs), readable(rule.outputs)
    first, rest = inputs[:MOST_JUDGED_TERMS], inputs[MOST_JUDGED_TERMS:]
    if rule.outputs:
        pairs = chain(product(first, outputs), product(rest, outputs[:MOST_JUDGED_TERMS]))
    else:
        pairs = chain(combinations(first, 2), product(first, rest))
    distinct = dict.fromkeys(pair for pair in pairs if pair[0] != pair[1])
    return list(distinct) or [(term, term) for term in (inputs + outputs)[:1]]


def _split_name(terms: Sequence[str], whole_rule: Sequence[str]) -> Sequence[str]:
    """Return the neighbouring terms that are one name, as its acronym or its wording shows."""
    shorts = islice(filter(_ACRONYM.fullmatch, whole_rule), MOST_JUDGED_TERMS)
    for short, start in product(shorts, range(min(len(terms), MOST_JUDGED_TERMS))):
        letters = letters_of(short)
        for end in range(start + 2, min(len(terms), start + len(letters)) + 1):
            parts = terms[start:end]
            words = filter(str.isalpha, words_of(" ".join(parts)))
            # An acronym may leave out the initial of a function word.
            initials = "".join(word[0] + "?" * (word in FUNCTION_WORDS) for word in words)
            abbreviates = (may_shorten(short, part) for part in parts if " " not in part)
            if re.fullmatch(initials, letters) and not any(abbreviates):
                return parts
    for before, term in pairwise(terms):
        is_last_of_list = re.match(r"(?:and|&) \w", term) and not re.search(r"\band\b|&", before)
        if is_last_of_list or (before[-1].isdigit() and re.match(r"000\b", term)):
            return before, term
    return ()


def _fault(term: str, keep_stop_words: bool, english: bool) -> str | None:
    if is_erased(term):
        return f"the analyser erases {term!r}, or the sign that gives it its meaning"
    if english and has_stop_word(term) and not keep_stop_words:
        return f"a stop filter erases {term!r}, or a word of it, and the engine rejects the file"
    if english and is_function_word(term):
        return f"{term!r} is also a function word, on which the rule would fire"
    return None


class _Checker:
    """Finds the faults of one rule, from the model's answers about the pairs that it joins."""

    def __init__(
        self,
        answerer: Answerer,
        english: EnglishChecks | None,
        rule: Rule,
        answers: list[Prediction],
    ) -> None:
        self._english, self._rule = english, rule
        self._answers, self._apart = answers, other_label(answerer.relations, "synonym")
        # Each term's answers, by the other term of the pair.
        self._with: dict[str, dict[str, Prediction]] = {}
        for answer in answers:
            for term, other in (answer.left, answer.right), (answer.right, answer.left):
                self._with.setdefault(term, {})[other] = answer

    def _misread(self) -> _Doubt | None:
        """Return a doubt if the engine reads other terms in the line than its author meant."""
        inputs, outputs = readable(self._rule.inputs), readable(self._rule.outputs)
        terms = inputs + outputs
        if comment := next(filter(_COMMENT.search, terms), None):
            return _of_term(comment, "read as a rule: a comment is a line that starts with #")
        if parts := _split_name(inputs, terms) or _split_name(outputs, terms):
            return _of_term(parts[0], f"a comma splits {', '.join(parts)!r}; write it as \\,")
        return None

    def _classes(self) -> Iterator[_Doubt]:
        # A one-way rule is the right way to join a class with its kinds.
        for term, answers in () if self._rule.outputs else self._with.items():
            kinds = {
                other: answer
                for other, answer in answers.items()
                if answer.relation == ("hyponym" if answer.left == term else "hypernym")
                and answer.probability >= LIKELY
            }
            # Kinds that are alike are rather several names for a near synonym of the term.
            between = (self._with[one].get(other) for one, other in combinations(kinds, 2))
            several = any(each and synonym_probability(each) < UNLIKE for each in between)
            for kind, answer in kinds.items():
                is_sure = answer.source == "both" and answer.probability >= SURE
                is_broad = is_sure and self._english and self._english.is_broad(term, kind)
                if several or is_broad or answer.source == "correction":
                    reason = f"{kind!r} is a kind of {term!r}, so the rule should lead one way"
                    yield _Doubt(answer, reason, answer.relation)

    def _unrelated(self, english: EnglishChecks) -> Iterator[_Doubt]:
        """Yield a doubt for each known term that is far from all the others of its rule."""
        for term, answers in self._with.items():
            known = [answer for other, answer in answers.items() if english.is_known(other)]
            if not (known and english.is_known(term)):
                continue
            if all(map(english.are_unrelated, answers.values())):
                yield _Doubt(known[0], "unrelated terms", self._apart)

    def _typos(self, english: EnglishChecks) -> Iterator[_Doubt]:
        # What stands before => is what people type, so it may be misspelt on purpose.
        meant = readable(self._rule.outputs or self._rule.inputs)
        typed = self._rule.inputs if self._rule.outputs else ()
        for term in (term for term in dict.fromkeys(meant) if term not in typed):
            beside = (other for other in chain(self._with.get(term, ()), meant) if other != term)
            others = list(islice(beside, _MOST_COMPARED))
            if others and (right := english.typo(term, others)):
                yield _of_term(term, f"{term!r} may be a typo for {right!r}")

    def _of_pairs(self) -> Iterator[_Doubt]:
        for answer in self._answers:
            if answer.relation == "antonym" and answer.probability >= LIKELY:
                yield _Doubt(answer, "opposites", answer.relation)
            elif self._english and self._english.are_siblings(answer):
                yield _Doubt(answer, "siblings, not names of one thing", answer.relation)
        yield from self._classes()
        if self._english:
            yield from self._unrelated(self._english)

    def doubts(self, keep_stop_words: bool) -> list[_Doubt]:
        # The other faults of a misread line would only follow from that.
        if misread := self._misread():
            return [misread]
        by_pair = {(each.answer.left, each.answer.right): each for each in self._of_pairs()}
        found = list(by_pair.values())
        if self._english:
            found += self._typos(self._english)
        for term in dict.fromkeys(readable(self._rule.terms)):
            if fault := _fault(term, keep_stop_words, self._english is not None):
                # Such a term is left out of the list, so a correction for it has no effect.
                answer = next(iter(self._with.get(term, {}).values()), None)
                found.append(_Doubt(answer, fault) if answer else _of_term(term, fault))
        return found


def _rows(answerer: Answerer, found: list[tuple[int, _Doubt]]) -> Iterator[ReviewRow]:
    """Give a pair one order and one label in the whole file, so that no two rows contradict."""

    def key(answer: Prediction) -> frozenset[str]:
        return frozenset(map(answerer.normalise, (answer.left, answer.right)))

    rows: dict[frozenset[str], tuple[str, str, str]] = {}
    for _, (answer, _, label) in sorted(found, key=lambda each: each[1].label == "synonym"):
        said = answer.relation if answer.source == "correction" else label
        rows.setdefault(key(answer), (answer.left, answer.right, said))
    for line, (answer, reason, _) in found:
        yield ReviewRow(*rows[key(answer)], synonym_probability(answer), f"line {line}: {reason}")


def find_doubts(
    answerer: Answerer, rules: Sequence[Rule], keep_stop_words: bool
) -> list[ReviewRow]:
    """Return a row of the review for each term or pair that makes a rule look wrong."""
    judge, english = answerer.judge, None
    if rules and judge.thesaurus:
        # The limits on cosines hold for the ready model's encoder, and for no other vectors.
        own = judge.phrase_vectors() if judge.fine_labels else None
        encoder = own if isinstance(own, SentenceEncoder) else shipped_model().encoder
        english = EnglishChecks(judge.thesaurus, encoder)
    pairs = [_pairs(rule) for rule in rules]
    asked = answerer.answers(chain(*pairs), bool(judge.fine_labels), warn=False)
    answers = iter(track(asked, "judging rules", sum(map(len, pairs))))
    found = [
        (rule.line, doubt)
        for rule, own_pairs in zip(rules, pairs, strict=True)
        if (own_answers := list(islice(answers, len(own_pairs))))
        for doubt in _Checker(answerer, english, rule, own_answers).doubts(keep_stop_words)
    ]
    return list(_rows(answerer, found))
