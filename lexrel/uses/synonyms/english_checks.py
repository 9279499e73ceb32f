"""The checks of a synonyms rule that need the English lexicon, or the ready model's cosines."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from string import ascii_lowercase

from rapidfuzz.distance import OSA

from lexrel.process import MODEL_LOCK
from lexrel.ready.lexicon.forms import words_of
from lexrel.ready.lexicon.matching import MISSPELLING, MOST_EDITS, is_spread_over
from lexrel.ready.lexicon.meanings import USUAL_SENSE, overlap
from lexrel.ready.lexicon.plausibility import plausibility
from lexrel.ready.lexicon.senses import Link
from lexrel.ready.lexicon.thesaurus import Thesaurus
from lexrel.ready.networks.sentence_encoder import SentenceEncoder
from lexrel.uses.answers import Prediction

# From this probability on, the model's answer counts against a pair.
LIKELY = 0.6
# Two terms are hardly synonyms below the first probability, and may well be from the second on.
UNLIKE, _MAYBE_ALIKE = 0.1, 0.3
# The model takes many synonyms that it doesn't know for siblings. Unless WordNet agrees, it must
# give synonym less than this probability.
_NOT_ALIKE = 0.03
# The cosine of the two siblings' word vectors must then lie in this range. Below it the model
# doesn't know the words, and above it they are used as alike as synonyms are.
_KNOWN, _USED_ALIKE = 0.5, 0.75
# Where WordNet and the network agree on a relation, it is believed from this probability on.
SURE = 0.8
# WordNet files many near synonyms under each other. So a single kind is doubted only beside a
# class that has this many kinds.
_MANY_KINDS = 10
# Unrelated terms have cosines below these, by the word vectors and by the sentence encoder.
_FAR_AS_WORDS, _FAR_AS_PHRASES = 0.25, 0.3
# If their mean is below this, they are unrelated even if the model spreads its answer.
_VERY_FAR = 0.1
# A shorter word is one edit from too many others.
_MAY_BE_TYPO = re.compile(r"\b[a-z]{5,20}\b")
# A typo is corrected only to a word that is at least this familiar.
_FAMILIAR = 0.2
# The correction must bring its term to the first cosine with another term, and nearer by the
# second. It takes less from `_LONG_WORD` letters on, where a match is seldom an accident.
_FIT_OF_SHORT, _FIT_OF_LONG, _LONG_WORD = (0.45, 0.06), (0.3, -0.02), 8


def synonym_probability(answer: Prediction) -> float:
    return answer.probabilities["synonym"] + answer.probabilities.get("form", 0)


def letters_of(term: str) -> str:
    return "".join(filter(str.isalnum, "".join(words_of(term))))


def may_shorten(one: str, other: str) -> bool:
    """Whether the letters of one term could be an abbreviation or an acronym of the other."""
    short, full = sorted(map(letters_of, (one, other)), key=len)
    return short[:1] == full[:1] and is_spread_over(short, full)


def _one_edit_from(word: str) -> Iterator[str]:
    """Yield the word with one slip undone. The first letter stays, since it is seldom mistyped."""
    for start, rest in ((word[:at], word[at:]) for at in range(1, len(word) + 1)):
        yield from (start + rest[1:], start + rest[1:2] + rest[:1] + rest[2:])
        yield from (start + new + end for new in ascii_lowercase for end in (rest, rest[1:]))


class EnglishChecks:
    def __init__(self, thesaurus: Thesaurus, encoder: SentenceEncoder) -> None:
        self._thesaurus, self._encoder = thesaurus, encoder

    def _nearest(self, term: str, others: Sequence[str]) -> float:
        with MODEL_LOCK:
            return float(self._encoder.cosines([(term, other) for other in others]).max())

    def are_siblings(self, answer: Prediction) -> bool:
        thesaurus, one, other = self._thesaurus, answer.left.lower(), answer.right.lower()
        is_likely = answer.relation == "sibling" and answer.probability >= LIKELY
        if not is_likely or thesaurus.share_a_base(one, other):
            return False
        mine, theirs = thesaurus.meanings(one), thesaurus.meanings(other)
        # Terms that are siblings only in a rare sense are often used as synonyms.
        listed = overlap(mine.parents, theirs.parents) >= USUAL_SENSE
        listed |= bool(overlap(mine.families, theirs.families))
        words, others = words_of(one), words_of(other)
        # Compounds with a word in common, though listed as siblings, are often names of one thing.
        agreed = listed and answer.source == "both" and set(words).isdisjoint(others)
        if answer.probability >= (SURE if agreed else 1):
            return True
        return (
            synonym_probability(answer) < _NOT_ALIKE
            and set(words).isdisjoint(others)
            # Two misspellings of one word lie near too.
            and all(map(thesaurus.is_spelt_right, words + others))
            and _KNOWN <= thesaurus.closeness(one, other) < _USED_ALIKE
        )

    def is_broad(self, term: str, kind: str) -> bool:
        """Whether WordNet has the one-word `kind` under a class `term` that has many kinds."""
        own, below = (self._thesaurus.meanings(each.lower()) for each in (term, kind))
        senses = own.synsets.keys() & below.ancestors.keys() if " " not in kind else ()
        kinds = (self._thesaurus.senses.follow(s, Link.PARENT, backwards=True) for s in senses)
        return any(len(each) >= _MANY_KINDS for each in kinds)

    def is_known(self, term: str) -> bool:
        """Whether it consists of ordinary words, and so is no name, code or foreign term."""
        words = words_of(term)
        is_plain = term[1:].islower() and all(map(self._thesaurus.is_plain, words))
        return is_plain and len(term) > 2 and all(map(self._thesaurus.is_in_vocabulary, words))

    def are_unrelated(self, answer: Prediction) -> bool:
        one, other, alike = answer.left.lower(), answer.right.lower(), synonym_probability(answer)
        if (
            alike >= _MAYBE_ALIKE
            or answer.relation not in ("other", "sibling")
            or may_shorten(one, other)
            or OSA.distance(one, other) <= 1
            or self._thesaurus.share_a_sense(one, other, 1e-9)
            or (as_words := self._thesaurus.closeness(one, other)) >= _FAR_AS_WORDS
            or (as_phrases := self._nearest(one, [other])) >= _FAR_AS_PHRASES
        ):
            return False
        is_likely = answer.probabilities.get("other", 0) >= LIKELY * (1 - alike)
        return is_likely or (as_words + as_phrases) / 2 < _VERY_FAR

    def _corrections(self, word: str, others: Sequence[str]) -> list[str]:
        """Return the words that `word` may misspell, unless the other terms explain it."""
        thesaurus = self._thesaurus
        if thesaurus.is_spelt_right(word) or word in thesaurus.senses.look_alikes:
            return []
        beside = {*chain(*map(words_of, others)), *map(letters_of, others)}
        slips = min(len(word) // 3, MOST_EDITS)
        for each in beside - {word}:
            is_short = len(word) < len(each) and may_shorten(word, each)
            if is_short or OSA.distance(word, each) <= slips:
                return []
        return [
            right
            for right in sorted(set(_one_edit_from(word)))
            if thesaurus.is_plain(right)
            and thesaurus.meanings(right).familiarity >= _FAMILIAR
            # These endings make new words, such as hardener beside hardened.
            and not (word[-1] in "rdy" and right.startswith(word[:-1]) and right[:-1] != word)
            and plausibility(thesaurus, MISSPELLING, word, right, False, 0) >= LIKELY
        ]

    def typo(self, term: str, others: Sequence[str]) -> str | None:
        """Return the term spelt right, if that makes it fit the other terms of its rule."""
        # A capital marks a name, unless the whole rule is written with capitals.
        text = term if any(other[0].islower() for other in others) else term[0].lower() + term[1:]
        fitting = []
        for word in _MAY_BE_TYPO.finditer(text):
            least, gain = _FIT_OF_LONG if len(word[0]) >= _LONG_WORD else _FIT_OF_SHORT
            for right in self._corrections(word[0], others):
                mended = text[: word.start()] + right + text[word.end() :]
                cosine = self._nearest(mended, others)
                if cosine >= max(least, self._nearest(term, others) + gain):
                    fitting.append((cosine, mended))
        return max(fitting)[1] if fitting else None
