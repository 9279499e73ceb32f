"""Says how likely two terms are synonyms, where WordNet is silent on that.

The main layer is fitted on benchmarks that were drawn from WordNet, so it takes a missing link for
a no. But WordNet lacks most phrases and new words. This layer is also fitted on terms of many
trades, and it has the sentence encoder's cosine.
"""

from collections.abc import Sequence

import numpy as np

from lexrel.ready.labels import COARSE, FINE
from lexrel.ready.layers.main_layer import TO_COARSE, Features, Findings
from lexrel.ready.lexicon.evidence import LINKS
from lexrel.ready.lexicon.forms import words_of
from lexrel.ready.lexicon.language import FUNCTION_WORDS
from lexrel.settings import Settings

# Each label stands with its inverse, so that (b, a) has the same features as (a, b).
_UNDIRECTED = (
    ("antonym",),
    ("synonym", "form"),
    ("form",),
    ("hypernym", "hyponym"),
    ("other",),
    ("sibling",),
    ("meronym", "holonym"),
)
# These features of the main layer are the same in both directions.
_OF_LEXICON = (
    *("cosine", "known", "familiarity", "other class", "kin", "verb kin"),
    *("signed alike", "signed opposed"),
    *(f"{link} common" for link in ("same_sense", "alike", "same_parent", "opposite")),
)
# WordNet has many of the synonyms that it misses as siblings, or as a part and its whole. So those
# links decide nothing.
_DECIDING_LINKS = [label in COARSE for label in LINKS.values()]
# From this cosine, either way, the signed vectors link two words through their synonyms.
_SIGNED = 0.3
_ALIKE = TO_COARSE[:, COARSE.index("synonym")]
_FORM, _SYNONYM = map(FINE.index, ("form", "synonym"))


class SynonymLayer(Settings):
    """A network with one hidden layer, whose output is the log odds of a synonym."""

    # Each feature's weight in each hidden unit.
    hidden: dict[str, list[float]]
    output: list[float]
    offset: float

    def probabilities(self, features: Features) -> np.ndarray:
        inputs = np.column_stack([features[name] for name in self.hidden])
        log_odds = np.tanh(inputs @ np.array([*self.hidden.values()])) @ self.output + self.offset
        return 1 / (1 + np.exp(-log_odds))


def is_open(findings: Findings) -> np.ndarray:
    """Tell the pairs of which neither a rule nor the lexicon says if they are synonyms."""
    linked = findings.links[:, _DECIDING_LINKS].any(axis=1) | (
        abs(findings.signed_cosine) >= _SIGNED
    )
    return ~((findings.known & linked) | findings.distinct | findings.settled.any(axis=1))


def _content_words(term: str) -> set[str]:
    return {word.removesuffix("s") for word in words_of(term) if word not in FUNCTION_WORDS}


def share_a_word(left: str, right: str) -> bool:
    return not _content_words(left.lower()).isdisjoint(_content_words(right.lower()))


def synonym_features(
    main: Features, pairs: Sequence[tuple[str, str]], cosines: np.ndarray
) -> Features:
    """`main` holds the pairs' features for the main layer, and `cosines` are the encoder's."""
    words = [(_content_words(left), _content_words(right)) for left, right in pairs]
    features = {
        "bias": main["bias"],
        "encoder": cosines,
        "phrase": np.array([max(map(len, both)) > 1 for both in words]),
        # Words in common make two phrases near, whatever they mean.
        "words in common": np.array([share_a_word(*pair) for pair in pairs]),
        "words added": np.array([left > right or left < right for left, right in words]),
    }
    for labels in _UNDIRECTED:
        probability = np.exp([main[f"network {label}"] for label in labels]).sum(axis=0)
        name = " or ".join(labels)
        features |= {name: probability, f"log {name}": np.log(probability + 1e-3)}
    return features | {name: main[name] for name in _OF_LEXICON if name in main}


def set_synonym_probability(probabilities: np.ndarray, alike: np.ndarray) -> np.ndarray:
    """Give synonym and form the total probability `alike`, and scale the other labels to fit.

    What is gained goes to synonym, since a form is told by its spelling.
    """
    before = probabilities[:, _ALIKE].sum(axis=1)
    rest = probabilities * ~_ALIKE
    found = rest * ((1 - alike) / rest.sum(axis=1))[:, None]
    found[:, _FORM] = probabilities[:, _FORM] * np.minimum(alike / before, 1)
    found[:, _SYNONYM] = alike - found[:, _FORM]
    return found
