"""The layer that tells how likely two terms are synonyms, where WordNet does not say.

The main layer is fitted on benchmarks that were drawn from WordNet, so it takes a missing link for
a no. But WordNet lacks most phrases and new words. This layer is also fitted on terms of many
trades, and it has the sentence encoder's cosine as a feature.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from lexrel.ready.caching import CACHED_TERMS
from lexrel.ready.labels import COARSE
from lexrel.ready.layers.main_layer import FORM, SYNONYM, SYNONYM_OR_FORM, Features
from lexrel.ready.lexicon.evidence import LINKS, Evidence
from lexrel.ready.lexicon.forms import words_of
from lexrel.ready.lexicon.language import FUNCTION_WORDS
from lexrel.settings import Settings

# The network's probabilities are summed over each of these groups of labels. A label is grouped
# with its inverse, so that (b, a) has the same features as (a, b).
_LABEL_GROUPS = (
    ("antonym",),
    ("synonym", "form"),
    ("form",),
    ("hypernym", "hyponym"),
    ("other",),
    ("sibling",),
    ("meronym", "holonym"),
)
# These features of the main layer are reused, since they are the same in both directions.
_SYMMETRIC_FEATURES = (
    *("cosine", "known", "familiarity", "other class", "kin", "verb kin"),
    *("signed alike", "signed opposed"),
    *(f"{link} common" for link in ("same_sense", "alike", "same_parent", "opposite")),
)
# WordNet lists many true synonyms as siblings, or as a part and its whole. So only the links for
# coarse labels decide whether a pair are synonyms.
_DECIDING_LINKS = [at for at, label in enumerate(LINKS.values()) if label in COARSE]
# From this cosine, positive or negative, the signed vectors count as a link between two words.
_SIGNED_LINK_COSINE = 0.3


class SynonymLayer(Settings):
    """A network with one hidden layer, whose output is the log odds of a synonym."""

    # Each feature's weight in each hidden unit.
    hidden: dict[str, list[float]]
    output: list[float]
    offset: float

    def probabilities(self, features: Features) -> np.ndarray:
        """Return each pair's probability of being synonyms, given its `synonym_features`."""
        inputs = np.column_stack([features[name] for name in self.hidden])
        log_odds = np.tanh(inputs @ np.array([*self.hidden.values()])) @ self.output + self.offset
        return 1 / (1 + np.exp(-log_odds))


def is_undecided(evidence: Evidence) -> bool:
    """Whether neither a rule nor the lexicon says if the pair are synonyms."""
    has_link = any(evidence.links[at] for at in _DECIDING_LINKS)
    is_linked = has_link or abs(evidence.signed_cosine) >= _SIGNED_LINK_COSINE
    return not ((evidence.known and is_linked) or evidence.distinct or evidence.settled)


@lru_cache(CACHED_TERMS)
def _content_words(term: str) -> set[str]:
    return {word.removesuffix("s") for word in words_of(term) if word not in FUNCTION_WORDS}


def share_a_word(left: str, right: str) -> bool:
    """Whether two terms have a content word in common, in the singular or the plural."""
    return not _content_words(left.lower()).isdisjoint(_content_words(right.lower()))


def synonym_features(
    main: Features, pairs: Sequence[tuple[str, str]], cosines: np.ndarray
) -> Features:
    """Return this layer's features, from the main layer's and the sentence encoder's cosines."""
    words = [(_content_words(left), _content_words(right)) for left, right in pairs]
    features = {
        "bias": main["bias"],
        "encoder": cosines,
        "phrase": np.array([max(map(len, both)) > 1 for both in words]),
        # Words in common make two phrases near, whatever they mean.
        "words in common": np.array([share_a_word(*pair) for pair in pairs]),
        "words added": np.array([left > right or left < right for left, right in words]),
    }
    for labels in _LABEL_GROUPS:
        probability = np.exp([main[f"network {label}"] for label in labels]).sum(axis=0)
        name = " or ".join(labels)
        features |= {name: probability, f"log {name}": np.log(probability + 1e-3)}
    return features | {name: main[name] for name in _SYMMETRIC_FEATURES if name in main}


def set_synonym_probability(probabilities: np.ndarray, total: np.ndarray) -> np.ndarray:
    """Give synonym and form the probability `total` together, and scale the other labels to fit.

    What is gained goes to synonym, since only the spelling can show that a pair are forms.
    """
    before = probabilities[:, SYNONYM_OR_FORM].sum(axis=1)
    others = probabilities * ~SYNONYM_OR_FORM
    result = others * ((1 - total) / others.sum(axis=1))[:, None]
    result[:, FORM] = probabilities[:, FORM] * np.minimum(total / before, 1)
    result[:, SYNONYM] = total - result[:, FORM]
    return result
