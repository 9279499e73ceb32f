"""Whether pairs are English, which decides whether the rules about English apply to their model."""

from lexrel.pairs.table import Pairs, vocabulary
from lexrel.ready.model import shipped_thesaurus

# Pairs count as English if the lexicon knows at least this share of their words.
_KNOWN_SHARE = 0.6
_SHORTEST_WORD = 3


def look_english(pairs: Pairs) -> bool:
    """Whether most of the words are English. Codes, numbers and very short words are ignored."""
    words = " ".join(vocabulary(pairs)).lower().replace("_", " ").split()
    counted = [w for w in words if not w.isascii() or (w.isalpha() and len(w) >= _SHORTEST_WORD)]
    return sum(map(shipped_thesaurus().is_in_vocabulary, counted)) >= _KNOWN_SHARE * len(counted)
