"""Finds the rules that join opposites, siblings, a class and its kinds, or unrelated terms."""

from collections.abc import Iterator
from itertools import combinations

from rapidfuzz.distance import OSA

from lexrel.ready.lexicon.forms import words_of
from lexrel.ready.lexicon.meanings import USUAL_SENSE, overlap
from lexrel.ready.lexicon.senses import Link
from lexrel.ready.lexicon.thesaurus import Thesaurus
from lexrel.uses.answers import Prediction
from lexrel.uses.synonyms.doubts import judged_rule
from lexrel.uses.synonyms.doubts.judged_rule import MIN_PROBABILITY, Doubt, English, JudgedRule

# Two terms are hardly synonyms below the first probability, and may well be from the second on.
_HARDLY_SYNONYMS, _MAYBE_SYNONYMS = 0.1, 0.3
# The model takes many synonyms that it doesn't know for siblings. So unless WordNet agrees, it must
# give synonym less than this probability.
_SURELY_NOT_SYNONYMS = 0.03
# The cosine of the two siblings' word vectors must then lie in this range. Below it the model
# doesn't know the words, and above it they are used as alike as synonyms are.
_MIN_SIBLING_COSINE, _MAX_SIBLING_COSINE = 0.5, 0.75
# Where WordNet and the network agree on a relation, it is believed from this probability on.
_MIN_AGREED_PROBABILITY = 0.8
# WordNet files many near synonyms under each other. So a single kind is doubted only beside a
# class that has this many kinds.
_MANY_KINDS = 10
# Unrelated terms have cosines below these, by the word vectors and by the sentence encoder.
_FAR_AS_WORDS, _FAR_AS_PHRASES = 0.25, 0.3
# If the mean of those two cosines is below this, the terms are unrelated whatever the model says.
_VERY_FAR = 0.1


def _is_agreed(answer: Prediction) -> bool:
    """Whether WordNet and the network both give the answer, and confidently."""
    return answer.source == "both" and answer.probability >= _MIN_AGREED_PROBABILITY


def _are_siblings(thesaurus: Thesaurus, answer: Prediction) -> bool:
    """Whether an answer shows two kinds of one thing, rather than synonyms that the model lacks."""
    one, other = answer.left.lower(), answer.right.lower()
    is_likely = answer.relation == "sibling" and answer.probability >= MIN_PROBABILITY
    if not is_likely or thesaurus.share_a_base(one, other):
        return False
    # Only a rule, such as that for two sizes, or a correction gives this probability.
    if answer.probability >= 1:
        return True
    words, other_words = words_of(one), words_of(other)
    # Compounds with a word in common, though listed as siblings, are often names of one thing.
    if not set(words).isdisjoint(other_words):
        return False
    left, right = thesaurus.meanings(one), thesaurus.meanings(other)
    # Terms that are siblings only in a rare sense are often used as synonyms.
    share_a_parent = overlap(left.noun_parents, right.noun_parents) >= USUAL_SENSE
    if _is_agreed(answer) and (share_a_parent or overlap(left.families, right.families)):
        return True
    return (
        judged_rule.synonym_probability(answer) < _SURELY_NOT_SYNONYMS
        # Two misspellings of one word lie near too.
        and all(map(thesaurus.passes_spell_check, words + other_words))
        and _MIN_SIBLING_COSINE <= thesaurus.closeness(one, other) < _MAX_SIBLING_COSINE
    )


def _is_broad_class(thesaurus: Thesaurus, term: str, kind: str) -> bool:
    """Whether WordNet has the one-word `kind` under a sense of `term` that has many kinds."""
    above = thesaurus.synsets(term.lower()).keys() & thesaurus.meanings(kind.lower()).ancestors
    kinds = (thesaurus.senses.follow(synset, Link.PARENT, backwards=True) for synset in above)
    return " " not in kind and any(len(each) >= _MANY_KINDS for each in kinds)


def _class_doubts(judged: JudgedRule, thesaurus: Thesaurus | None) -> Iterator[Doubt]:
    """Yield a doubt for each term that is only a kind of another term of its rule."""
    for term, answers in judged.answers_of.items():
        kinds = {
            other: answer
            for other, answer in answers.items()
            if answer.relation == ("hyponym" if answer.left == term else "hypernym")
            and answer.probability >= MIN_PROBABILITY
        }
        # Kinds that are all synonyms of each other are rather names for a near synonym of the term.
        between = (judged.answers_of[one].get(other) for one, other in combinations(kinds, 2))
        probabilities = map(judged_rule.synonym_probability, filter(None, between))
        has_several_kinds = min(probabilities, default=1) < _HARDLY_SYNONYMS
        for kind, answer in kinds.items():
            is_broad = thesaurus and _is_agreed(answer) and _is_broad_class(thesaurus, term, kind)
            if has_several_kinds or is_broad or answer.source == "correction":
                reason = f"{kind!r} is a kind of {term!r}, so the rule should lead one way"
                yield Doubt(answer, reason, answer.relation)


def _has_only_known_words(thesaurus: Thesaurus, term: str) -> bool:
    """Whether the term is no name, code or foreign term, which the model could not judge."""
    words = words_of(term)
    is_lower_case = term[1:].islower() and all(map(thesaurus.is_dictionary_word, words))
    return is_lower_case and len(term) > 2 and all(map(thesaurus.is_in_vocabulary, words))


def _are_unrelated(english: English, answer: Prediction) -> bool:
    """Whether neither the model, the spelling, WordNet nor the vectors connect the two terms."""
    one, other = answer.left.lower(), answer.right.lower()
    as_synonyms = judged_rule.synonym_probability(answer)
    if (
        as_synonyms >= _MAYBE_SYNONYMS
        or answer.relation not in ("other", "sibling")
        or judged_rule.may_abbreviate(one, other)
        or OSA.distance(one, other) <= 1
        # Any synset in common counts here, however rare it is.
        or english.thesaurus.share_a_sense(one, other, 1e-9)
    ):
        return False
    as_words, as_phrases = english.thesaurus.closeness(one, other), english.max_cosine(one, [other])
    is_likely = answer.probabilities.get("other", 0) >= MIN_PROBABILITY * (1 - as_synonyms)
    are_far = as_words < _FAR_AS_WORDS and as_phrases < _FAR_AS_PHRASES
    return are_far and (is_likely or (as_words + as_phrases) / 2 < _VERY_FAR)


def _unrelated_doubts(judged: JudgedRule, english: English, label: str) -> Iterator[Doubt]:
    """Yield a doubt for each known term that is far from all the others of its rule."""
    known = {term for term in judged.answers_of if _has_only_known_words(english.thesaurus, term)}
    for term, answers in judged.answers_of.items():
        partner = next(filter(known.__contains__, answers), None)
        if term in known and partner and all(_are_unrelated(english, a) for a in answers.values()):
            yield Doubt(answers[partner], "unrelated terms", label)


def relation_doubts(judged: JudgedRule, english: English | None, unrelated: str) -> list[Doubt]:
    """Return at most one doubt for each pair. `unrelated` is the model's label for such terms."""
    found = []
    for answer in judged.answers:
        if answer.relation == "antonym" and answer.probability >= MIN_PROBABILITY:
            found.append(Doubt(answer, "opposites", answer.relation))
        elif english and _are_siblings(english.thesaurus, answer):
            found.append(Doubt(answer, "siblings, not names of one thing", answer.relation))
    # A one-way rule is the right way to join a class with its kinds.
    if not judged.rule.outputs:
        found += _class_doubts(judged, english.thesaurus if english else None)
    if english:
        found += _unrelated_doubts(judged, english, unrelated)
    return list({(doubt.answer.left, doubt.answer.right): doubt for doubt in found}.values())
