"""How the network's probabilities and the lexicon's evidence become one answer."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat

from lexrel.ready.labels import COARSE, FINE, FINER
from lexrel.ready.lexicon.evidence import LINKS, Evidence
from lexrel.ready.network import log_softmax
from lexrel.settings import Settings

# A row of fine probabilities, multiplied by this matrix, gives the coarse ones.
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
    """The weights of the lexicon's evidence. Each amount is added to a label's log probability."""

    # This is what each kind of link adds when it joins the commonest senses of two words.
    same_sense: NonNegativeFloat = 8
    alike: NonNegativeFloat = 2
    opposite: NonNegativeFloat = 12
    opposed: NonNegativeFloat = 4
    kind: NonNegativeFloat = 6
    same_parent: NonNegativeFloat = 2
    same_family: NonNegativeFloat = 6
    part: NonNegativeFloat = 6
    # These are added to synonym if the word vectors are very close. The first is for a noun and its
    # direct hypernym, and the second for any two terms.
    close_kin: NonNegativeFloat = 0
    close: NonNegativeFloat = 0
    # A link's amount is multiplied by the commonness of its senses, raised to this power.
    rarity: PositiveFloat = 0.2
    # How much more a link adds between familiar words.
    familiarity: float = Field(default=1, ge=0, le=1.6)
    # A link counts by this share if it joins only the words in which two phrases differ.
    partial: float = Field(default=0.6, ge=0, le=1)
    # This is taken from synonym where the lexicon knows both terms, and does not list them as
    # alike.
    unlisted: NonNegativeFloat = 0
    # This is added to other where the terms are of different word classes.
    other_class: NonNegativeFloat = 0
    # These offsets make up for the labels' shares of the training pairs, and apply even without the
    # lexicon.
    antonym: float = 0
    synonym: float = 0
    hypernym: float = 0
    sibling: float = 0
    meronym: float = 0
    # All log probabilities are divided by it.
    temperature: PositiveFloat = 1
    # Up to this share of a pair's probability is spread evenly over the coarse labels, and the more
    # the less usual the pair is. That changes no coarse answer, but ranks glad above felicitous as
    # a synonym of happy.
    doubt: float = Field(default=0, ge=0, lt=1)

    def gains(self) -> np.ndarray:
        both_ways = {"kind_of": "kind", "has_kind": "kind", "part_of": "part", "has_part": "part"}
        return np.array([getattr(self, both_ways.get(link, link)) for link in LINKS])

    def priors(self) -> np.ndarray:
        both_ways = {"hyponym": "hypernym", "holonym": "meronym"}
        return np.array([getattr(self, both_ways.get(label, label), 0.0) for label in FINE])


class Findings(NamedTuple):
    """The `Evidence` on many pairs, with each field as an array that has a row for each pair."""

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
        """A score from 0 to 1 that is high for familiar, near words linked in common senses."""
        linked = (_DIRECTNESS * self.links**0.5).max(axis=1)
        return np.mean([self.familiarity, self.cosine, linked], axis=0)


def boosts(findings: Findings, weighing: Weighing) -> np.ndarray:
    """Return what the lexicon's links add to the log probability of each fine label."""
    scale = 1 + weighing.familiarity * (findings.familiarity - _MIDDLING_FAMILIARITY)
    scale = scale * np.where(findings.known, 1, weighing.partial)
    added = scale[:, None] * weighing.gains() * findings.links**weighing.rarity
    added = (added[:, :, None] * _SPEAKS_FOR).max(axis=1)
    as_kin = scale * weighing.close_kin * findings.kin**weighing.rarity * findings.closeness
    added[:, _SYNONYM] = np.maximum(added[:, _SYNONYM], as_kin)
    return added


def weigh(opinions: np.ndarray, findings: Findings, weighing: Weighing) -> np.ndarray:
    """Combine the network's log probabilities with the evidence into fine probabilities."""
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
    """Choose the likeliest fine label within the likeliest coarse one, so that the two agree."""
    coarse = (probabilities @ TO_COARSE).argmax(axis=1)
    return (probabilities * TO_COARSE.T[coarse]).argmax(axis=1)


def speakers(
    weighed: np.ndarray, opinions: np.ndarray, findings: Findings, weighing: Weighing
) -> list[str]:
    """Return who gave each pair's answer: lexicon, model (the network) or both."""
    said = decide_finely(weighed)
    alone = decide_finely(np.exp((opinions + weighing.priors()) / weighing.temperature))
    linked = boosts(findings, weighing)[np.arange(len(said)), said] > 0
    decided = findings.settled.any(axis=1) | (said != alone)
    return np.where(decided, "lexicon", np.where(linked, "both", "model")).tolist()
