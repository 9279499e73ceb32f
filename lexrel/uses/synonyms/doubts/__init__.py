"""Finds the rules of a user's synonyms file that look wrong, and lists them for the review."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice, product

from lexrel.pairs.formats.solr import Rule
from lexrel.progress import track
from lexrel.ready.model import shipped_model
from lexrel.ready.networks.sentence_encoder import SentenceEncoder
from lexrel.uses.answers import Answerer, Prediction
from lexrel.uses.review import ReviewRow, other_label
from lexrel.uses.synonyms.doubts.judged_rule import Doubt, English, JudgedRule, synonym_probability
from lexrel.uses.synonyms.doubts.relations import relation_doubts
from lexrel.uses.synonyms.doubts.syntax import analyser_doubts, misread_line
from lexrel.uses.synonyms.doubts.typos import typo_doubts
from lexrel.uses.synonyms.existing import MAX_JUDGED_TERMS, valid_terms


def _pairs_to_judge(rule: Rule) -> list[tuple[str, str]]:
    """Return the pairs that a rule joins. A rule that joins none gives its term with itself."""
    inputs, outputs = valid_terms(rule.inputs), valid_terms(rule.outputs)
    first, rest = inputs[:MAX_JUDGED_TERMS], inputs[MAX_JUDGED_TERMS:]
    if rule.outputs:
        pairs = chain(product(first, outputs), product(rest, outputs[:MAX_JUDGED_TERMS]))
    else:
        pairs = chain(combinations(first, 2), product(first, rest))
    distinct = dict.fromkeys(pair for pair in pairs if pair[0] != pair[1])
    return list(distinct) or [(term, term) for term in (inputs + outputs)[:1]]


def _review_rows(answerer: Answerer, found: list[tuple[int, Doubt]]) -> Iterator[ReviewRow]:
    """Yield a row for each line number and doubt.

    The review comes back as corrections, so two rows must not contradict each other. A pair that
    several lines have therefore gets one order and one label, and a label other than synonym wins.
    """

    def key(answer: Prediction) -> frozenset[str]:
        return frozenset(map(answerer.normalise, (answer.left, answer.right)))

    cells: dict[frozenset[str], tuple[str, str, str]] = {}
    for _, (answer, _, suggested) in sorted(found, key=lambda each: each[1].label == "synonym"):
        label = answer.relation if answer.source == "correction" else suggested
        cells.setdefault(key(answer), (answer.left, answer.right, label))
    for line, (answer, reason, _) in found:
        yield ReviewRow(*cells[key(answer)], synonym_probability(answer), f"line {line}: {reason}")


def find_doubts(
    answerer: Answerer, rules: Sequence[Rule], keep_stop_words: bool
) -> list[ReviewRow]:
    """Return a row of the review for each term or pair that makes a rule look wrong."""
    judge, english = answerer.judge, None
    if rules and judge.thesaurus:
        # The limits on cosines hold for the ready model's encoder, and for no other vectors.
        own = judge.phrase_vectors() if judge.fine_labels else None
        encoder = own if isinstance(own, SentenceEncoder) else shipped_model().encoder
        english = English(judge.thesaurus, encoder)
    pairs = [_pairs_to_judge(rule) for rule in rules]
    answers = answerer.answers(chain(*pairs), bool(judge.fine_labels), warn=False)
    answers = track(answers, "judging rules", sum(map(len, pairs)))
    found, unrelated_label = [], other_label(answerer.relations, "synonym")
    for rule, its_pairs in zip(rules, pairs, strict=True):
        judged = JudgedRule(rule, list(islice(answers, len(its_pairs))))
        # The other faults of a misread line would only follow from that, so they are not listed.
        doubts = misread_line(judged) or [
            *relation_doubts(judged, english, unrelated_label),
            *(typo_doubts(judged, english) if english else ()),
            *analyser_doubts(judged, keep_stop_words, english is not None),
        ]
        found += [(rule.line, doubt) for doubt in doubts]
    return list(_review_rows(answerer, found))
