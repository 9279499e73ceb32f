"""How the network's opinion and the lexicon's evidence become one answer: by one linear layer."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from lexrel.ready.labels import COARSE, FINE, FINER, INVERSES
from lexrel.ready.lexicon.evidence import LINKS, Evidence
from lexrel.ready.networks.cross_encoder import log_softmax

# What each feature adds to the logit of each fine label. A feature that is not named adds nothing.
Layer: TypeAlias = dict[str, dict[str, float]]
# Each feature's value for each of some pairs.
Features: TypeAlias = dict[str, np.ndarray]

# A row of fine probabilities, multiplied by this matrix, gives the coarse ones.
TO_COARSE = np.array([[FINER.get(fine, fine) == coarse for coarse in COARSE] for fine in FINE])
_FORM, _SYNONYM, _OTHER = map(FINE.index, ("form", "synonym", "other"))
_SPEAKS_FOR = np.array([[label == fine for fine in FINE] for label in LINKS.values()])
_RULED_OUT = -20.0


class Findings(NamedTuple):
    """The `Evidence` on many pairs, with each field as an array that has a row for each pair."""

    links: np.ndarray
    cosine: np.ndarray
    signed_cosine: np.ndarray
    kin: np.ndarray
    verb_kin: np.ndarray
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
    def ruled_out(self) -> np.ndarray:
        """For each pair, the fine labels that its spelling or its two entries exclude."""
        excluded = np.zeros(self.settled.shape, dtype=bool)
        excluded[:, _FORM], excluded[:, _SYNONYM] = self.known | self.distinct, self.distinct
        return excluded


def network_features(opinions: np.ndarray) -> Features:
    columns = {f"network {label}": column for label, column in zip(FINE, opinions.T, strict=True)}
    return {"bias": np.ones(len(opinions))} | columns


def lexicon_features(opinions: np.ndarray, findings: Findings) -> Features:
    cosine, familiarity = findings.cosine, findings.familiarity
    alike, opposed = np.maximum(findings.signed_cosine, 0), np.maximum(-findings.signed_cosine, 0)
    features = {
        "known": findings.known,
        "other class": findings.other_class,
        "familiarity": familiarity,
        "cosine": cosine,
        "cosine squared": cosine**2,
        "signed alike": alike,
        "signed opposed": opposed,
        "signed alike, near": alike * cosine,
        "signed opposed, near": opposed * cosine,
        "signed alike, familiar": alike * familiarity,
        "signed opposed, familiar": opposed * familiarity,
    }
    for name, strength in ("kin", findings.kin), ("verb kin", findings.verb_kin):
        features |= {name: np.sqrt(strength), f"{name} near": np.sqrt(strength) * cosine**2}
    for (link, label), strength in zip(LINKS.items(), findings.links.T, strict=True):
        linked = strength > 0
        features |= {
            link: linked,
            f"{link} common": np.sqrt(strength),
            # Saved layers have this name for the network's probability of the link's label.
            f"{link} heard": linked * np.exp(opinions[:, FINE.index(label)]),
            f"{link} near": linked * cosine,
            f"{link} familiar": linked * familiarity,
            f"{link} partial": linked * ~findings.known,
        }
    return features


def mirror_feature(feature: str) -> str:
    """Return the feature of (b, a) that has the value which this one has for (a, b)."""
    both_ways = {"kind_of": "has_kind", "part_of": "has_part"}
    swapped = INVERSES | both_ways | {b: a for a, b in both_ways.items()}
    return " ".join(swapped.get(word, word) for word in feature.split())


def logits(layer: Layer, features: Features) -> np.ndarray:
    weights = [[layer.get(name, {}).get(label, 0.0) for label in FINE] for name in features]
    return np.column_stack(list(features.values())) @ np.array(weights)


def weigh(scores: np.ndarray, findings: Findings) -> np.ndarray:
    """Turn a layer's logits into probabilities, except where the lexicon's rules overrule them."""
    weighed = log_softmax(scores) + _RULED_OUT * findings.ruled_out
    settled = findings.settled.any(axis=1, keepdims=True)
    return np.where(settled, findings.settled, np.exp(log_softmax(weighed)))


def decide_finely(probabilities: np.ndarray) -> np.ndarray:
    """Choose the likeliest fine label within the likeliest coarse one, so that the two agree."""
    coarse = (probabilities @ TO_COARSE).argmax(axis=1)
    return (probabilities * TO_COARSE.T[coarse]).argmax(axis=1)


def speakers(weighed: np.ndarray, alone: np.ndarray, findings: Findings) -> list[str]:
    """Return who gave each pair's answer: lexicon, model (the network) or both.

    `alone` holds the probabilities that the network gives without the lexicon.
    """
    said = decide_finely(weighed)
    linked = (findings.links @ _SPEAKS_FOR)[np.arange(len(said)), said] > 0
    decided = findings.settled.any(axis=1) | (said != decide_finely(alone))
    return np.where(decided, "lexicon", np.where(linked, "both", "model")).tolist()


def with_layers(settings: Mapping[str, Any]) -> Mapping[str, Any]:
    """Migrate the settings of a folder that has an amount for each kind of link, and no layers."""
    if "layer" in settings:
        return settings
    names = {"kind_of": "kind", "has_kind": "kind", "part_of": "part", "has_part": "part"}
    scale = 1 / settings["temperature"]
    offsets = {label: settings.get(label, settings.get(INVERSES[label], 0)) for label in FINE}
    alone = {f"network {label}": {label: scale} for label in FINE}
    alone["bias"] = {label: scale * offset for label, offset in offsets.items()}
    # An amount counted in full between the commonest senses, and about half between rare ones.
    links = {
        feature: {label: scale * settings[names.get(link, link)] / 2}
        for link, label in LINKS.items()
        for feature in (link, f"{link} common")
    }
    kept = {name: settings[name] for name in ("lexicon", "merge_probability")}
    return kept | {"layer": alone | links, "layer_alone": alone}
