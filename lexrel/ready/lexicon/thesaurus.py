"""Looks terms up in WordNet, in whatever spelling or inflection they come."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Protocol

from lexrel.ready.caching import cache_methods
from lexrel.ready.lexicon.amounts import amounts
from lexrel.ready.lexicon.forms import (
    PLURAL,
    S_TAGS,
    TAG_CLASSES,
    Forms,
    Inflected,
    regular_plural,
    with_lemmas,
    words_of,
)
from lexrel.ready.lexicon.language import FUNCTION_WORDS
from lexrel.ready.lexicon.meanings import USUAL_SENSE, Analysis, Meanings, Weights, overlap
from lexrel.ready.lexicon.senses import Senses, of_class

# A word such as shorts has its own entry, yet looks like an inflection. It counts as a separate
# word if its cosine with the lemma is below the first number, and as a form from the second on.
_SEPARATE_WORD_COSINE, _FORM_COSINE = 0.3, 0.8
# These are the probabilities that such a word is only a form, at those two cosines.
# Forms like bedding, cooler and ground are words of their own more often than plurals are.
_PLURAL_RANGE, _OTHER_FORM_RANGE = (0.3, 1.0), (0.52, 0.75)
_IRREGULAR_PLURAL_SCORE = 0.9
# If the singular is mostly an adjective, as main is, the plural is often a word of its own. This is
# then the highest probability that it is only a form.
_PLURAL_OF_ADJECTIVE = 0.6
# The table of inflections lacks abbreviations, so tvs is the plural of tv from this cosine on.
_SHORT_PLURAL, _SHORT_PLURAL_COSINE = re.compile(r"(?<![^ -])[a-z]{2}s$"), 0.6
# Unlike dvds, a longer run of consonants such as https is seldom a plural.
_CONSONANTS = re.compile(r"\b[b-df-hj-np-tv-xz]{4,}$")

# These marks change a word: a dot in front (.net), or an apostrophe that is not possessive.
_SIGNIFICANT_MARK = re.compile(r"^\.[a-z]|[a-z]['\u2019](?!s$)[a-z]")
# These accents change a word: one on a final e (rosé), or any in a word of up to four letters.
_SIGNIFICANT_ACCENT = re.compile(r"[^eé]és?$|^(?=.*[^ -~]).{,4}$")
# A word such as reopen means the same as re-open if its cosine with its stem reaches the first
# number, and it has fewer senses than the second.
_STEM_COSINE, _MANY_SENSES = 0.4, 6
# A word is not a compound of its halves if its cosine with both is below this (mango, "man go").
_COMPOUND_COSINE = 0.22


class WordVectors(Protocol):
    """What the thesaurus needs from a table of word vectors."""

    def __contains__(self, word: str) -> bool:
        """Whether the word has a vector of its own, and not just that of its lemma."""

    def closeness(self, one: str, other: str) -> float:
        """Return the terms' cosine, which is high for shoes / shoe and low for shorts / short."""


class Thesaurus:
    """WordNet, inflections and word vectors, consulted together. Terms must be in lower case.

    Four methods tell whether a string is a word. From the most lenient to the strictest, they are
    `is_in_vocabulary`, `passes_spell_check`, `is_dictionary_word` and `is_everyday_word`.
    """

    def __init__(self, senses: Senses, forms: Forms, vectors: WordVectors) -> None:
        self.senses, self.forms = senses, forms
        self.closeness, self.has_vector = vectors.closeness, vectors.__contains__
        self.amounts = partial(amounts, forms)
        cache_methods(self, "amounts", "base_forms", "meanings")
        cache_methods(self, "passes_spell_check", "is_dictionary_word")

    def entry(self, term: str) -> int | None:
        """Return the number of the term's entry, which may be spelt with other marks or spaces."""
        number = self.senses.number(term)
        if number is None and not self.has_significant_marks(term):
            return self.senses.number_ignoring_marks(self.forms.spelling(term))
        return number

    def has_entry_or_vector(self, word: str) -> bool:
        """Whether the word is known as it stands, and not only as another word's inflection."""
        return self.senses.number(word) is not None or self.has_vector(word)

    def is_in_vocabulary(self, word: str) -> bool:
        """Whether the word or its lemma has an entry or a vector, as brands and acronyms may."""
        return any(map(self.has_entry_or_vector, with_lemmas(self.forms, word)))

    def passes_spell_check(self, word: str) -> bool:
        """Whether it is a word or a name, in any inflection. Common misspellings are neither."""
        spellings = (*with_lemmas(self.forms, word), *self.forms.respelt(word))
        return word in FUNCTION_WORDS or any(map(self.senses.has_word, spellings))

    def may_be_misspelt(self, word: str) -> bool:
        """Whether it fails the spell check, and is not a rare word that only looks like a typo."""
        return not (self.passes_spell_check(word) or word in self.senses.look_alikes)

    def is_dictionary_word(self, word: str) -> bool:
        """Whether it is a word, however rare, and not only a name or an abbreviation."""
        return self.is_everyday_word(word) or any(
            map(self.senses.is_dictionary_word, self._entries(word))
        )

    def is_everyday_word(self, word: str) -> bool:
        """Whether it is a frequent word, and not only a name or an abbreviation."""
        return word in FUNCTION_WORDS or any(map(self.senses.is_everyday_word, self._entries(word)))

    def _entries(self, word: str) -> Iterator[int]:
        numbers = map(self.senses.number, with_lemmas(self.forms, word))
        return (number for number in numbers if number is not None)

    def is_adjective(self, word: str) -> bool:
        """Whether the word's commonest sense is that of an adjective."""
        synsets = self.synsets(word)
        return bool(synsets) and self.senses.classes[max(synsets, key=synsets.__getitem__)] == "a"

    def _is_loan_verb(self, word: str) -> bool:
        """Whether it is a verb like saute, which keeps its final e before -ing as it is sounded."""
        entry = self.senses.number(word)
        if entry is None or not of_class(self.senses, self.senses.synsets(entry), "v"):
            return False
        return self.forms.inflect(word, "VBG") != f"{word.removesuffix('e')}ing"

    def has_significant_marks(self, term: str) -> bool:
        """Whether the term's accents, hyphens or spaces make it another word than its bare letters.

        That is so for re-cover, pâté and "black bird", and not for e-mail, naïve and "door mat".
        """
        words = words_of(term)
        bare = "".join(words)
        if term in (bare, "&") or not bare.isalpha() or not self.is_in_vocabulary(bare):
            return False
        synsets = self.synsets(bare)
        if bare in FUNCTION_WORDS or (synsets and _SIGNIFICANT_MARK.search(term)):
            return True
        if _SIGNIFICANT_ACCENT.search(term):
            # WordNet drops accents, so an entry with one sense is the accented word itself.
            return len(synsets) > 1 and not self._is_loan_verb(bare)
        if len(words) != 2 or not all(map(self.is_in_vocabulary, words)):
            return False
        first, second = words
        if synsets and first in ("re", "un", "de") and self.synsets(second):
            return len(synsets) >= _MANY_SENSES or self.closeness(bare, second) < _STEM_COSINE
        # A function word or an adjective forms a phrase with its own meaning, while two nouns
        # mostly mean the same as their compound.
        if " " in term and synsets and FUNCTION_WORDS.isdisjoint(words):
            cosine = max(self.closeness(bare, word) for word in words)
            return self.is_adjective(first) or cosine < _COMPOUND_COSINE
        return " " in term and not FUNCTION_WORDS.isdisjoint(words)

    def _inflection_score(self, term: str, lemma: str, tag: str) -> float:
        """Return a score from 0 to 1 for how surely `term` is that inflection of `lemma`."""
        # If a phrase inflects its first word, as "mothers in law" does, that word alone decides.
        first, lemma_first = term.split(" ")[0], lemma.split(" ")[0]
        if first != lemma_first:
            term, lemma = first, lemma_first
        if _CONSONANTS.search(lemma):
            return 0.0
        if not self.has_entry_or_vector(term):
            return 1.0
        is_plural = tag == PLURAL
        if is_plural and term == self.forms.inflect(lemma, tag) != regular_plural(lemma):
            return _IRREGULAR_PLURAL_SCORE
        low, high = _SEPARATE_WORD_COSINE, _FORM_COSINE
        score = (self.closeness(term, lemma) - low) / (high - low)
        return min(max(score, 0.0), 1.0) * (1 if is_plural else _OTHER_FORM_RANGE[1])

    def lemmas(self, term: str) -> dict[Inflected, float]:
        """Return each lemma and tag that the term may inflect, with a score from 0 to 1."""
        lemmas = {found: self._inflection_score(term, *found) for found in self.forms.lemmas(term)}
        if not lemmas and self.senses.number(term) is None:
            short = _SHORT_PLURAL.search(term)
            if short and self.closeness(short[0], short[0][:-1]) >= _SHORT_PLURAL_COSINE:
                return {Inflected(term[:-1], PLURAL): 1.0}
        return lemmas

    def _form_probability(self, lemma: str, tag: str, score: float) -> float:
        """Turn a score from `lemmas` into the probability that the term is only a form."""
        low, high = _PLURAL_RANGE if tag == PLURAL else _OTHER_FORM_RANGE
        # Even glasses lies fairly near to glass, so a plural needs a higher score.
        gain = score**2 if tag == PLURAL else score / high
        probability = 1.0 if score == 1 else low + (high - low) * gain
        classes = self.meanings(lemma).classes
        if tag in S_TAGS and classes and classes.isdisjoint("nv"):
            ceiling = _PLURAL_RANGE[0] if lemma in FUNCTION_WORDS else _PLURAL_OF_ADJECTIVE
            return min(probability, ceiling)
        return probability

    def base_forms(self, term: str) -> dict[str, float]:
        """Return the term and its lemmas, each with the probability of being the term's base form.

        They are given as keys from `Forms.spelling`, so that colours and color share one.
        """
        scores = self.lemmas(term)
        lemmas = sorted((self._form_probability(*f, scores[f]), f.lemma) for f in scores)
        return {self.forms.spelling(base): p for p, base in [*lemmas, (1.0, term)]}

    def share_a_base(self, left: str, right: str) -> bool:
        """Whether two terms may be inflections or spellings of one word."""
        return not self.base_forms(left).keys().isdisjoint(self.base_forms(right))

    def share_a_sense(self, left: str, right: str, min_weight: float = USUAL_SENSE) -> bool:
        """Whether two terms share a synset, with `min_weight` relative to their commonest ones."""
        one, other = self.synsets(left), self.synsets(right)
        if not (one and other):
            return False
        return overlap(one, other) >= min_weight * max(one.values()) * max(other.values())

    def are_forms_or_synonyms(self, left: str, right: str, min_weight: float = USUAL_SENSE) -> bool:
        """Whether two terms share a base form, or a synset of at least `min_weight`."""
        return self.share_a_base(left, right) or self.share_a_sense(left, right, min_weight)

    def in_class(self, terms: Iterable[str], word_class: str | None) -> Iterator[str]:
        """Yield the terms that have a usual sense in the word class, or all if it is None."""
        return (t for t in terms if word_class is None or word_class in self.meanings(t).classes)

    def meanings(self, term: str) -> Meanings:
        """Return the senses of the term's own entry, and those of the lemmas that it inflects."""
        analyses = []
        if (entry := self.entry(term)) is not None:
            analyses.append(Analysis(entry, None, self.senses.synsets(entry)))
        for (lemma, tag), score in self.lemmas(term).items():
            if score and (entry := self.entry(lemma)) is not None:
                synsets = of_class(self.senses, self.senses.synsets(entry), TAG_CLASSES[tag])
                if synsets:
                    # The inflection shows the word class, so that class's senses count for more.
                    scale = score / max(synsets.values()) ** 0.5
                    analyses.append(Analysis(entry, tag, _scaled(synsets, scale)))
        return Meanings(self.senses, analyses)

    def synsets(self, term: str) -> Weights:
        """Return the term's weighted synsets, which are none if WordNet lacks the term."""
        return self.meanings(term).synsets

    def meanings_in_class(self, term: str, word_class: str | None) -> Meanings:
        """Return the term's meanings as if it had no senses outside the word class."""
        meanings, senses = self.meanings(term), self.senses
        if word_class is None:
            return meanings
        if top := max(of_class(senses, meanings.synsets, word_class).values(), default=0):
            return meanings.reweighted(lambda s: _scaled(of_class(senses, s, word_class), 1 / top))
        return Meanings(senses, [])


def _scaled(synsets: Weights, factor: float) -> Weights:
    return {synset: weight * factor for synset, weight in synsets.items()}
