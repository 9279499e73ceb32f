"""What vectors that were learnt from the web add to WordNet: newer words, and today's senses."""

import re
from collections import Counter
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from itertools import groupby, permutations
from typing import TypeAlias

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from lexrel.pairs.wordnet.database import Synset
from lexrel.ready.lexicon.forms import PLURAL, Forms
from lexrel.ready.lexicon.matching import LONGEST_SHORT_FORM, MOST_EDITS, misspelling_chance
from lexrel.vectors.lexicon import look_up
from lexrel.vectors.sources import NAMED
from lexrel.vectors.table import Matrix, unit_length

# A common word is a misspelling if it is one edit from a word of the dictionary whose log share is
# this much higher, and whose vector has this cosine with its own.
_RARER_BY, _NEAR = 2.0, 0.6
# A rare word is no misspelling if its cosine with every word of similar spelling is below this.
_UNRELATED = 0.25
_SHORTEST, _LONG_WORD = 5, 7
_WORDS_AT_ONCE = 2000
# An unknown word is described by this many neighbours. If its best cosine is below the second
# figure, its vector counts as noise.
_NEIGHBOURS, _MEANINGFUL = 5, 0.4
# As the cosine of two nouns' plurals rises from the first figure to the second, the commonness of
# the sense that they share rises from 0 to the third.
_PLURALS_FAR, _PLURALS_NEAR, _FAIRLY_COMMON = 0.45, 0.5, 0.8

# Unit vectors by their word. They were learnt from text, so they cover inflections too, and a
# misspelling lies near the right word because it is used like it.
WebVectors: TypeAlias = Mapping[str, Matrix]


def load_vectors(common: Container[str]) -> WebVectors:
    """Return spaCy's vectors for words of plain letters, centred on the `common` words."""
    lexicon = NAMED["spacy-lg"]()
    words = sorted({word.lower() for word in lexicon.sample() if re.fullmatch("[A-Za-z]+", word)})
    rows = {word: row for word in words if (row := look_up(lexicon, word)) is not None}
    centre = np.mean([row for word, row in rows.items() if word in common], axis=0)
    return dict(zip(rows, unit_length(np.array(list(rows.values())) - centre), strict=True))


def raise_current_senses(
    shares: Mapping[Synset, Mapping[str, float]], forms: Forms, by_plural: WebVectors
) -> dict[Synset, dict[str, float]]:
    """Raise a noun's share of a sense, if its plural lies near that of a noun with no other sense.

    WordNet counted in old American texts, where a jumper is seldom a sweater. The plural shows a
    noun's meaning apart from that of a verb or an adjective with its letters.
    """
    raised = {synset: dict(own) for synset, own in shares.items() if synset.word_class == "n"}
    senses = Counter(noun for own in raised.values() for noun in own if noun.isalpha())
    plurals = {noun: forms.inflect(noun, PLURAL) or noun for noun in senses}
    vectors = {noun: by_plural[plural] for noun, plural in plurals.items() if plural in by_plural}
    for own in raised.values():
        for noun, other in permutations(own.keys() & vectors.keys(), 2):
            # A compound, such as railcar, lies near its parts in any sense.
            if senses[other] == 1 and noun not in other and plurals[noun] != plurals[other]:
                cosine = float(vectors[noun] @ vectors[other])
                nearness = min((cosine - _PLURALS_FAR) / (_PLURALS_NEAR - _PLURALS_FAR), 1)
                own[noun] = max(own[noun], _FAIRLY_COMMON * nearness)
    return raised


def other_words(
    log_shares: Mapping[str, float], dictionary: Container[str], forms: Forms, vectors: WebVectors
) -> list[str]:
    """Return the words and names that the dictionary lacks, without the common misspellings."""
    in_dictionary = [
        word
        for word in log_shares
        if word in dictionary or any(found.lemma in dictionary for found in forms.lemmas(word))
    ]
    others = sorted(log_shares.keys() - set(in_dictionary))
    by_ends: dict[tuple[str, str], list[str]] = {}
    for word in in_dictionary:
        by_ends.setdefault((word[0], word[-1]), []).append(word)

    def is_misspelling(word: str) -> bool:
        if len(word) < _SHORTEST or word not in vectors:
            return False
        # A word that ends otherwise is often derived from the other, as affordably is.
        alike = by_ends.get((word[0], word[-1]), [])
        near = process.extract(word, alike, scorer=OSA.distance, score_cutoff=1, limit=None)
        return any(
            log_shares[right] - log_shares[word] >= _RARER_BY
            and vectors[word] @ vectors[right] >= _NEAR
            for right, _, _ in near
            if right in vectors
        )

    return [word for word in others if not is_misspelling(word)]


def _is_surely_a_typo(word: str, right: str) -> bool:
    """Whether the word is one edit from the right one, and is long or has the same letters.

    The vector of a rare typo is noise, so its cosine would not show that it is one.
    """
    is_clear = len(word) >= _LONG_WORD or set(word) == set(right)
    return is_clear and OSA.distance(word, right) == 1


def _near_spellings(
    rare: Iterable[str], known: Collection[str], vectors: WebVectors
) -> Iterator[tuple[str, list[str]]]:
    """Yield each of the sorted `rare` words with the known ones that it could be misspelt for."""
    for letter, group in groupby((w for w in rare if len(w) >= _SHORTEST), lambda word: word[0]):
        words, targets = list(group), [w for w in vectors if w[0] == letter and w in known]
        for start in range(0, len(words), _WORDS_AT_ONCE):
            part = words[start : start + _WORDS_AT_ONCE]
            edits = process.cdist(
                part, targets, scorer=OSA.distance, score_cutoff=MOST_EDITS - 1, dtype=np.uint8
            )
            for word, row in zip(part, edits, strict=True):
                yield word, [targets[at] for at in np.flatnonzero(row < MOST_EDITS)]


def _unknown(known: Container[str], forms: Forms, vectors: WebVectors) -> list[str]:
    """Return the words that have a vector, and are neither known nor inflections of known words."""
    return [
        word
        for word in vectors
        if word not in known and not any(found.lemma in known for found in forms.lemmas(word))
    ]


def look_alikes(known: Collection[str], forms: Forms, vectors: WebVectors) -> Iterator[str]:
    """Yield the rare words and names that only look like a misspelling, as seitan does of satan."""
    for word, near in _near_spellings(_unknown(known, forms, vectors), known, vectors):
        cosines = [vectors[word] @ vectors[t] for t in near if misspelling_chance(word, t)]
        is_typo = any(_is_surely_a_typo(word, target) for target in near)
        if cosines and max(cosines) < _UNRELATED and not is_typo:
            yield word


def web_neighbours(
    everyday: Sequence[str],
    plain: Collection[str],
    known: Collection[str],
    forms: Forms,
    vectors: WebVectors,
) -> dict[str, list[str]]:
    """Return the nearest `everyday` words of each word that could be short or misspelt.

    They tell what a word without a vector in the ready model means: fila lies near puma and polo,
    and mgmt near management. A word whose vector is only noise is left out.
    """
    unknown = _unknown(known, forms, vectors)
    typos = {
        word
        for word, near in _near_spellings(unknown, known, vectors)
        if any(misspelling_chance(word, target) for target in near)
    }
    short = {w for w in _unknown(plain, forms, vectors) if 1 < len(w) <= LONGEST_SHORT_FORM}
    words, found = sorted(typos | short), {}
    matrix = np.array([vectors[word] for word in everyday])
    for start in range(0, len(words), _WORDS_AT_ONCE):
        part = words[start : start + _WORDS_AT_ONCE]
        block = np.array([vectors[word] for word in part]) @ matrix.T
        for word, cosines in zip(part, block, strict=True):
            best = np.argpartition(cosines, -_NEIGHBOURS)[-_NEIGHBOURS:]
            if cosines[best].max() >= _MEANINGFUL:
                found[word] = [everyday[row] for row in sorted(best)]
    return found
