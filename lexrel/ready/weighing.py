"""How the network's opinion and the lexicon's evidence become one answer."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat

from lexrel.ready.labels import COARSE, FINE, FINER
from lexrel.ready.lexicon.evidence import LINKS, Evidence
from lexrel.ready.network import log_softmax
from lexrel.settings import Settings

# Fine labels by coarse ones.
TO_COARSE = np.array([[FINER.get(fine, fine) == coarse for coarse in COARSE] for fine in FINE])
_FORM, _SYNONYM, _OTHER = map(FINE.index, ("form", "synonym", "other"))
_SPEAKS_FOR = np.array([[label == fine for fine in FINE] for label in LINKS.values()])
_RULED_OUT = -20.0
_MIDDLING_FAMILIARITY = 0.6
# The cosines between which closeness rises from 0 to 1.
_CLOSE, _CLOSEST = 0.55, 0.85
_DIRECTNESS = np.array([0.5 if link in ("alike", "opposed") else 1 for link in LINKS])
_EVEN_ODDS = np.isin(FINE, COARSE) / len(COARSE)


class Weighing(Settings):
    """Amounts are added to a label's log probability."""

    # What each kind of link adds, between two words' commonest senses.
    same_sense: NonNegativeFloat = 8
    alike: NonNegativeFloat = 2
    opposite: NonNegativeFloat = 12
    opposed: NonNegativeFloat = 4
    kind: NonNegativeFloat = 6
    same_parent: NonNegativeFloat = 2
    same_family: NonNegativeFloat = 6
    part: NonNegativeFloat = 6
    # Added to synonym for the closest word vectors: of a noun and its parent, and of any terms.
    close_kin: NonNegativeFloat = 0
    close: NonNegativeFloat = 0
    # Between rarer senses a link adds less, by this power of how common they are.
    rarity: PositiveFloat = 0.2
    # How much more a link adds between familiar words.
    familiarity: float = Field(default=1, ge=0, le=1.6)
    # The share that counts where a link joins only a part of each phrase.
    partial: float = Field(default=0.6, ge=0, le=1)
    # Taken from synonym where the lexicon knows both terms, and does not list them as alike.
    unlisted: NonNegativeFloat = 0
    # Added to other where the terms are of different word classes.
    other_class: NonNegativeFloat = 0
    # These hold with the lexicon and without. They correct the mix of the training pairs.
    antonym: float = 0
    synonym: float = 0
    hypernym: float = 0
    sibling: float = 0
    meronym: float = 0
    # All log probabilities are divided by it.
    temperature: PositiveFloat = 1
    # The share of the least usual pair's probability that is spread evenly over the coarse labels.
    # It changes no coarse answer, but orders the sure ones: happy is glad before it is felicitous.
    doubt: float = Field(default=0, ge=0, lt=1)

    def gains(self) -> np.ndarray:
        both_ways = {"kind_of": "kind", "has_kind": "kind", "part_of": "part", "has_part": "part"}
        return np.array([getattr(self, both_ways.get(link, link)) for link in LINKS])

    def priors(self) -> np.ndarray:
        both_ways = {"hyponym": "hypernym", "holonym": "meronym"}
        return np.array([getattr(self, both_ways.get(label, label), 0.0) for label in FINE])


class Findings(NamedTuple):
    """The evidence on many pairs, as arrays."""

    links: np.ndarray
    cosine: np.ndarray
    kin: np.ndarray
    familiarity: np.ndarray
    known: np.ndarray
    other_class: np.ndarray
    distinct: np.ndarray
    # The probabilities of a pair that the lexicon settles, and zeros for any other.
    settled: np.ndarray

    @classmethod
    def of(cls, found: Sequence[Evidence]) -> Self:
        settled = np.zeros((len(found), len(FINE)))
        for row, each in zip(settled, found, strict=True):
            if each.settled:
                label, probability = each.settled
                row[FINE.index(label)], row[_OTHER] = probability, 1 - probability
        arrays = {name: np.array([getattr(e, name) for e in found]) for name in cls._fields[:-1]}
        return cls(**arrays, settled=settled)

    @property
    def closeness(self) -> np.ndarray:
        return np.clip((self.cosine - _CLOSE) / (_CLOSEST - _CLOSE), 0, 1)

    @property
    def usualness(self) -> np.ndarray:
        """From 0 to 1: familiar words, which are near, and linked in their common senses."""
        linked = (_DIRECTNESS * self.links**0.5).max(axis=1)
        return np.mean([self.familiarity, self.cosine, linked], axis=0)


def boosts(findings: Findings, weighing: Weighing) -> np.ndarray:
    """What the links add to each fine label."""
    scale = 1 + weighing.familiarity * (findings.familiarity - _MIDDLING_FAMILIARITY)
    scale = scale * np.where(findings.known, 1, weighing.partial)
    added = scale[:, None] * weighing.gains() * findings.links**weighing.rarity
    added = (added[:, :, None] * _SPEAKS_FOR).max(axis=1)
    as_kin = scale * weighing.close_kin * findings.kin**weighing.rarity * findings.closeness
    added[:, _SYNONYM] = np.maximum(added[:, _SYNONYM], as_kin)
    return added


def weigh(opinions: np.ndarray, findings: Findings, weighing: Weighing) -> np.ndarray:
    """Fine probabilities, from the network's log probabilities."""
    added = boosts(findings, weighing)
    logits = opinions + weighing.priors() + added
    logits[findings.known & (added[:, _SYNONYM] == 0), _SYNONYM] -= weighing.unlisted
    logits[:, _SYNONYM] += weighing.close * findings.closeness
    logits[:, _OTHER] += weighing.other_class * findings.other_class
    logits /= weighing.temperature
    logits[findings.known | findings.distinct, _FORM] = _RULED_OUT
    logits[findings.distinct, _SYNONYM] = _RULED_OUT
    weighed = np.exp(log_softmax(logits))
    weighed += weighing.doubt * (1 - findings.usualness[:, None]) * (_EVEN_ODDS - weighed)
    return np.where(findings.settled.any(axis=1, keepdims=True), findings.settled, weighed)


def decide_finely(probabilities: np.ndarray) -> np.ndarray:
    """The likeliest fine label within the likeliest coarse one, so that the two always agree."""
    coarse = (probabilities @ TO_COARSE).argmax(axis=1)
    return (probabilities * TO_COARSE.T[coarse]).argmax(axis=1)


def speakers(
    weighed: np.ndarray, opinions: np.ndarray, findings: Findings, weighing: Weighing
) -> list[str]:
    """For each pair, which of the two gave the answer: lexicon, model or both."""
    said = decide_finely(weighed)
    alone = decide_finely(np.exp((opinions + weighing.priors()) / weighing.temperature))
    linked = boosts(findings, weighing)[np.arange(len(said)), said] > 0
    decided = findings.settled.any(axis=1) | (said != alone)
    return np.where(decided, "lexicon", np.where(linked, "both", "model")).tolist()
