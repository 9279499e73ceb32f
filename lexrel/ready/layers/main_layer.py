"""The linear layer that combines the network's output and the lexicon's evidence into one answer.

The names of its features are stored in saved models, so they must not change.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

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
# A mask of the fine labels that count as the coarse label synonym.
SYNONYM_OR_FORM = TO_COARSE[:, COARSE.index("synonym")]
FORM, SYNONYM, _OTHER = map(FINE.index, ("form", "synonym", "other"))
# A row of link strengths, multiplied by this matrix, gives the evidence for each fine label.
_LINK_TO_LABEL = np.array([[label == fine for fine in FINE] for label in LINKS.values()])
# This is added to the log probability of a label that a rule excludes.
_RULED_OUT_PENALTY = -20.0


class EvidenceTable:
    """The `Evidence` on many pairs, as arrays that have a row for each pair."""

    def __init__(self, rows: Sequence[Evidence]) -> None:
        self.rows = rows
        # These are the probabilities of a pair that a rule settles, and zeros for any other pair.
        self.settled = np.zeros((len(rows), len(FINE)))
        # These are the fine labels that a pair's spelling or its two entries exclude.
        self.ruled_out = np.zeros(self.settled.shape, dtype=bool)
        for row, each in enumerate(rows):
            self.ruled_out[row, FORM] = each.known or each.distinct
            self.ruled_out[row, SYNONYM] = each.distinct
            if each.settled:
                label, probability = each.settled
                self.settled[row, [FINE.index(label), _OTHER]] = probability, 1 - probability
        self.is_settled = np.asarray(self.settled.any(axis=1))

    def __getitem__(self, field: str) -> np.ndarray:
        """Return one field of `Evidence` for all the pairs."""
        return np.array([getattr(each, field) for each in self.rows])


def network_features(log_probabilities: np.ndarray) -> Features:
    """Return the features that need no lexicon: a bias, and the network's output for each label."""
    columns = {f"network {label}": log_probabilities[:, at] for at, label in enumerate(FINE)}
    return {"bias": np.ones(len(log_probabilities))} | columns


def lexicon_features(log_probabilities: np.ndarray, evidence: EvidenceTable) -> Features:
    """Return the lexicon's evidence as features, with the products that a linear layer needs."""
    cosine, familiarity, known = evidence["cosine"], evidence["familiarity"], evidence["known"]
    alike, opposed = (np.maximum(sign * evidence["signed_cosine"], 0) for sign in (1, -1))
    features = {
        "known": known,
        "other class": evidence["other_class"],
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
    for name, strength in ("kin", evidence["noun_parent"]), ("verb kin", evidence["verb_parent"]):
        features |= {name: np.sqrt(strength), f"{name} near": np.sqrt(strength) * cosine**2}
    for (link, label), strength in zip(LINKS.items(), evidence["links"].T, strict=True):
        linked = strength > 0
        features |= {
            link: linked,
            f"{link} common": np.sqrt(strength),
            # "heard" is the stored name for the network's probability of the link's label.
            f"{link} heard": linked * np.exp(log_probabilities[:, FINE.index(label)]),
            f"{link} near": linked * cosine,
            f"{link} familiar": linked * familiarity,
            # The link joins only the words in which two phrases differ.
            f"{link} partial": linked * ~known,
        }
    return features


def mirror_feature(feature: str) -> str:
    """Return the feature of (b, a) that has the value which this one has for (a, b)."""
    directed = {"kind_of": "has_kind", "part_of": "has_part"}
    inverses = INVERSES | directed | {b: a for a, b in directed.items()}
    return " ".join(inverses.get(word, word) for word in feature.split())


def logits(layer: Layer, features: Features) -> np.ndarray:
    """Apply a layer. The result has a row for each pair and a column for each fine label."""
    weights = [[layer.get(name, {}).get(label, 0.0) for label in FINE] for name in features]
    return np.column_stack(list(features.values())) @ np.array(weights)


def softmax_under_rules(scores: np.ndarray, evidence: EvidenceTable) -> np.ndarray:
    """Turn a layer's logits into probabilities, except where the lexicon's rules overrule them."""
    allowed = log_softmax(log_softmax(scores) + _RULED_OUT_PENALTY * evidence.ruled_out)
    return np.where(evidence.is_settled[:, None], evidence.settled, np.exp(allowed))


def best_fine_labels(probabilities: np.ndarray) -> np.ndarray:
    """Choose the likeliest fine label within the likeliest coarse one, so that the two agree."""
    coarse = (probabilities @ TO_COARSE).argmax(axis=1)
    return (probabilities * TO_COARSE.T[coarse]).argmax(axis=1)


def answer_sources(final: np.ndarray, unaided: np.ndarray, evidence: EvidenceTable) -> list[str]:
    """Return where each pair's label came from: "lexicon", "model" (the network) or "both".

    `final` holds the probabilities of the answer, and `unaided` those without the lexicon.
    """
    labels = best_fine_labels(final)
    has_link = (evidence["links"] @ _LINK_TO_LABEL)[np.arange(len(labels)), labels] > 0
    by_lexicon = evidence.is_settled | (labels != best_fine_labels(unaided))
    return np.where(by_lexicon, "lexicon", np.where(has_link, "both", "model")).tolist()


def migrate_settings(settings: Mapping[str, Any]) -> Mapping[str, Any]:
    """Express the settings of a model that was saved before there were layers as two layers.

    Such a model has a temperature, an offset for each label, and a bonus for each kind of link.
    """
    if "layer" in settings:
        return settings
    old_names = {"kind_of": "kind", "has_kind": "kind", "part_of": "part", "has_part": "part"}
    scale = 1 / settings["temperature"]
    offsets = {label: settings.get(label, settings.get(INVERSES[label], 0)) for label in FINE}
    alone = {f"network {label}": {label: scale} for label in FINE}
    alone["bias"] = {label: scale * offset for label, offset in offsets.items()}
    # The old model gave a link its full bonus between common senses, and about half of it between
    # rare ones. So half goes to the link's presence, and half to how common its senses are.
    links = {
        feature: {label: scale * settings[old_names.get(link, link)] / 2}
        for link, label in LINKS.items()
        for feature in (link, f"{link} common")
    }
    kept = {name: settings[name] for name in ("lexicon", "merge_probability")}
    return kept | {"layer": alone | links, "layer_alone": alone}
