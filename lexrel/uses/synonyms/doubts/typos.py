"""Finds the terms of a synonyms rule that were misspelt by mistake."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from string import ascii_lowercase

from rapidfuzz.distance import OSA

from lexrel.ready.lexicon.forms import words_of
from lexrel.ready.lexicon.matching import MISSPELLING, MOST_EDITS, plausibility
from lexrel.ready.lexicon.thesaurus import Thesaurus
from lexrel.uses.synonyms.doubts import judged_rule
from lexrel.uses.synonyms.doubts.judged_rule import MIN_PROBABILITY, Doubt, English, JudgedRule

# A possible typo is compared with at most this many terms of its rule.
_MAX_COMPARED = 50
# Only such words are checked, since a shorter one is one edit from too many others.
_CHECKED_WORD = re.compile(r"\b[a-z]{5,20}\b")
# A typo is corrected only to a word that is at least this familiar.
_MIN_FAMILIARITY = 0.2
# The corrected term must reach the first cosine with another term of its rule, and gain the second
# number by the correction. A long word needs less, since it seldom matches by accident.
_LIMITS_FOR_SHORT, _LIMITS_FOR_LONG, _LONG_WORD = (0.45, 0.06), (0.3, -0.02), 8


def _one_edit_from(word: str) -> Iterator[str]:
    """Yield the strings one edit from the word. The first letter stays, as it is seldom wrong."""
    for start, rest in ((word[:at], word[at:]) for at in range(1, len(word) + 1)):
        yield from (start + rest[1:], start + rest[1:2] + rest[:1] + rest[2:])
        yield from (start + new + end for new in ascii_lowercase for end in (rest, rest[1:]))


def _intended_words(thesaurus: Thesaurus, word: str, others: Sequence[str]) -> list[str]:
    """Return the words that `word` may be a typo for.

    There are none if it misspells or shortens another term of its rule, since that is on purpose.
    """
    if not thesaurus.may_be_misspelt(word):
        return []
    beside = {*chain(*map(words_of, others)), *map(judged_rule.letters_of, others)}
    for other in beside - {word}:
        is_short_form = len(word) < len(other) and judged_rule.may_abbreviate(word, other)
        if is_short_form or OSA.distance(word, other) <= min(len(word) // 3, MOST_EDITS):
            return []
    return [
        right
        for right in sorted(set(_one_edit_from(word)))
        if thesaurus.is_dictionary_word(right)
        and thesaurus.meanings(right).familiarity >= _MIN_FAMILIARITY
        # These endings make new words, such as hardener beside hardened.
        and not (word[-1] in "rdy" and right.startswith(word[:-1]) and right[:-1] != word)
        and plausibility(thesaurus, MISSPELLING, word, right, False, 0) >= MIN_PROBABILITY
    ]


def _corrected(english: English, term: str, others: Sequence[str]) -> str | None:
    """Return the term with one typo corrected, if that makes it fit the others of its rule."""
    # A capital marks a name, unless the whole rule is written with capitals.
    text = term if any(other[0].islower() for other in others) else term[0].lower() + term[1:]
    fitting = []
    for word in _CHECKED_WORD.finditer(text):
        min_cosine, min_gain = _LIMITS_FOR_LONG if len(word[0]) >= _LONG_WORD else _LIMITS_FOR_SHORT
        for right in _intended_words(english.thesaurus, word[0], others):
            corrected = text[: word.start()] + right + text[word.end() :]
            cosine = english.max_cosine(corrected, others)
            if cosine >= max(min_cosine, english.max_cosine(term, others) + min_gain):
                fitting.append((cosine, corrected))
    return max(fitting)[1] if fitting else None


def typo_doubts(judged: JudgedRule, english: English) -> Iterator[Doubt]:
    """Yield a doubt for each term that the engine searches for, and that looks like a typo."""
    # What stands before => is what people type, so it may be misspelt on purpose.
    rule = judged.rule
    searched, typed = (judged.outputs, rule.inputs) if rule.outputs else (judged.inputs, [])
    for term in dict.fromkeys(searched):
        beside = chain(judged.answers_of.get(term, ()), searched)
        others = list(islice((other for other in beside if other != term), _MAX_COMPARED))
        if others and term not in typed and (right := _corrected(english, term, others)):
            yield Doubt.about_term(term, f"{term!r} may be a typo for {right!r}")
