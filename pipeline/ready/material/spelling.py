"""The words and names of the web that WordNet lacks, without the common misspellings among them."""

from collections.abc import Container, Mapping

from rapidfuzz import process
from rapidfuzz.distance import OSA

from lexrel.ready.lexicon.forms import Forms
from lexrel.vectors.table import VectorSource, unit_length

# These vectors were learnt from text, so a misspelling lies near its word for its use alone.
VECTORS = "spacy-lg"
# A misspelling is one edit from a word of the dictionary whose log share is this much higher, and
# whose vector has this cosine with its own.
_RARER_BY, _NEAR = 2.0, 0.6
_SHORTEST = 5


def other_words(
    log_shares: Mapping[str, float], dictionary: Container[str], forms: Forms, source: VectorSource
) -> list[str]:
    listed = [
        word
        for word in log_shares
        if word in dictionary or any(found.lemma in dictionary for found in forms.lemmas(word))
    ]
    others = sorted(log_shares.keys() - set(listed))
    by_ends: dict[tuple[str, str], list[str]] = {}
    for word in listed:
        by_ends.setdefault((word[0], word[-1]), []).append(word)
    table = source.embed([*listed, *others])
    vectors = unit_length(table.matrix - table.matrix.mean(axis=0))

    def is_misspelling(word: str) -> bool:
        if len(word) < _SHORTEST or word in table.unknown:
            return False
        # A word that ends otherwise is often derived from the other, as affordably is.
        alike = by_ends.get((word[0], word[-1]), [])
        near = process.extract(word, alike, scorer=OSA.distance, score_cutoff=1, limit=None)
        return any(
            log_shares[right] - log_shares[word] >= _RARER_BY
            and vectors[table.index[word]] @ vectors[table.index[right]] >= _NEAR
            for right, _, _ in near
        )

    return [word for word in others if not is_misspelling(word)]
