"""What the checks of a synonyms rule work with: the judge's answers about it, and the lexicon."""

from collections.abc import Sequence
from typing import NamedTuple

from lexrel.pairs.formats.solr import Rule
from lexrel.process import MODEL_LOCK
from lexrel.ready.lexicon.forms import words_of
from lexrel.ready.lexicon.matching import is_subsequence
from lexrel.ready.lexicon.thesaurus import Thesaurus
from lexrel.ready.networks.sentence_encoder import SentenceEncoder
from lexrel.uses.answers import Prediction
from lexrel.uses.synonyms.existing import valid_terms

# From this probability on, a prediction is reason enough to doubt a rule.
MIN_PROBABILITY = 0.6


class JudgedRule:
    """One of the user's rules, with the judge's answers about the pairs that it joins."""

    def __init__(self, rule: Rule, answers: list[Prediction]) -> None:
        self.rule, self.answers = rule, answers
        self.inputs, self.outputs = valid_terms(rule.inputs), valid_terms(rule.outputs)
        # Each term's answers, by the other term of the pair.
        self.answers_of: dict[str, dict[str, Prediction]] = {}
        for answer in answers:
            for term, other in (answer.left, answer.right), (answer.right, answer.left):
                self.answers_of.setdefault(term, {})[other] = answer


class Doubt(NamedTuple):
    """A pair that makes a rule look wrong, and the label that the review suggests for it."""

    answer: Prediction
    reason: str
    label: str = "synonym"

    @classmethod
    def about_term(cls, term: str, reason: str) -> "Doubt":
        """Return a doubt about a single term, which is paired with itself.

        The review comes back as corrections, where any other pair would add the term to new rules.
        """
        return cls(Prediction(term, term, "synonym", 1.0, {"synonym": 1.0}), reason)


class English(NamedTuple):
    """The lexicon and the sentence encoder, which only the checks for a model of English use."""

    thesaurus: Thesaurus
    encoder: SentenceEncoder

    def max_cosine(self, term: str, others: Sequence[str]) -> float:
        """Return the encoder's highest cosine between the term and any of the others."""
        with MODEL_LOCK:
            return float(self.encoder.cosines([(term, other) for other in others]).max())


def synonym_probability(answer: Prediction) -> float:
    """Return the probability that a pair are synonyms or forms, from coarse or fine labels."""
    return answer.probabilities["synonym"] + answer.probabilities.get("form", 0)


def letters_of(term: str) -> str:
    """Return the term's letters and digits, in lower case and without accents."""
    return "".join(filter(str.isalnum, "".join(words_of(term))))


def may_abbreviate(one: str, other: str) -> bool:
    """Whether the letters of either term could be an abbreviation or an acronym of the other."""
    short, full = sorted(map(letters_of, (one, other)), key=len)
    return short[:1] == full[:1] and is_subsequence(short, full)
