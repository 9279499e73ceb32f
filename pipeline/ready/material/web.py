"""What vectors that were learnt from the web add to WordNet: newer words, and today's senses."""

from collections import Counter
from collections.abc import Container, Mapping
from itertools import permutations

from rapidfuzz import process
from rapidfuzz.distance import OSA

from lexrel.pairs.wordnet.database import Synset
from lexrel.ready.lexicon.forms import PLURAL, Forms
from lexrel.vectors.table import Matrix, VectorSource, unit_length

# They have inflections too, and a misspelling lies near its word for its use, not for its letters.
VECTORS = "spacy-lg"
# A misspelling is one edit from a word of the dictionary whose log share is this much higher, and
# whose vector has this cosine with its own.
_RARER_BY, _NEAR = 2.0, 0.6
_SHORTEST = 5
# Between these cosines of two plurals, the sense that they share goes from rare to fairly common.
_PLURALS_FAR, _PLURALS_NEAR, _FAIRLY_COMMON = 0.45, 0.5, 0.8


def _embedded(source: VectorSource, words: list[str]) -> dict[str, Matrix]:
    """Return the centred unit vectors of those words that the source has."""
    table = source.embed(words)
    vectors = zip(table.words, unit_length(table.matrix - table.matrix.mean(axis=0)), strict=True)
    return {word: vector for word, vector in vectors if word not in table.unknown}


def with_web_senses(
    shares: Mapping[Synset, Mapping[str, float]], forms: Forms, source: VectorSource
) -> dict[Synset, dict[str, float]]:
    """Raise a noun's share of a sense, if its plural lies near that of a noun with no other sense.

    WordNet counted in old American texts, where a jumper is seldom a sweater. The plural shows a
    noun's meaning apart from that of a verb or an adjective with its letters.
    """
    raised = {synset: dict(own) for synset, own in shares.items() if synset.word_class == "n"}
    senses = Counter(noun for own in raised.values() for noun in own if noun.isalpha())
    plurals = {noun: forms.inflect(noun, PLURAL) or noun for noun in senses}
    by_plural = _embedded(source, sorted(set(plurals.values())))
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
    log_shares: Mapping[str, float], dictionary: Container[str], forms: Forms, source: VectorSource
) -> list[str]:
    """Return the words and names that the dictionary lacks, without the common misspellings."""
    listed = [
        word
        for word in log_shares
        if word in dictionary or any(found.lemma in dictionary for found in forms.lemmas(word))
    ]
    others = sorted(log_shares.keys() - set(listed))
    by_ends: dict[tuple[str, str], list[str]] = {}
    for word in listed:
        by_ends.setdefault((word[0], word[-1]), []).append(word)
    vectors = _embedded(source, [*listed, *others])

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
