"""The fitted weights that turn a round's features into probabilities. `make ready` writes them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from lexrel.ready.networks.cross_encoder import log_softmax
from lexrel.ready.packing import from_lines, pack, to_lines, unpack
from lexrel.ready.shipped import READY
from lexrel.uses.judge import Judge
from lexrel.uses.taxonomy.model.shortlist import Shortlist
from lexrel.uses.taxonomy.model.term_list import ParentFeatures

# Each kind of judge has its own weights: the ready model, its network alone, and any other model.
JudgeKind: TypeAlias = Literal["lexicon", "network", "trained"]

WEIGHTS_FILE = READY / "taxonomy.npz"


def softmax_with_none(logits: np.ndarray) -> np.ndarray:
    """Return the candidates' probabilities, and in a last column that of none being the parent."""
    return np.exp(log_softmax(np.pad(logits, [(0, 0), (0, 1)])))


def stack_features(
    batches: Iterable[tuple[ParentFeatures, np.ndarray]], names: Sequence[str]
) -> np.ndarray:
    """Join a shortlist's batches into one array, by term, candidate and feature.

    A named feature that a batch lacks is 0.
    """
    blocks = []
    for features, mask in batches:
        arrays = [np.broadcast_to(features.get(name, 0), mask.shape) for name in names]
        blocks.append(np.stack(arrays, axis=2, dtype=np.float32))
    return np.vstack(blocks)


class Scorer(NamedTuple):
    """Gives each candidate a logit: a linear function of its features, plus a hidden layer's.

    `names` lists the features. The fields' own names are stored in the weights file.
    """

    names: list[str]
    hidden: np.ndarray
    bias: np.ndarray
    output: np.ndarray
    linear: np.ndarray
    offset: np.ndarray

    def logits(self, features: np.ndarray, mask: np.ndarray) -> np.ndarray:
        """Score features from `stack_features`. A cell outside `mask` gets minus infinity."""
        deep = np.maximum(features @ self.hidden + self.bias, 0) @ self.output
        return np.where(mask, deep + features @ self.linear + self.offset, -np.inf)

    def probabilities(self, shortlist: Shortlist) -> np.ndarray:
        """Return each candidate's probability. What a row lacks of 1 is that of having none."""
        logits = [
            self.logits(stack_features([(features, mask)], self.names), mask)
            for features, mask in shortlist.feature_batches()
        ]
        return softmax_with_none(np.vstack(logits))[:, :-1]


class TaxonomyWeights(NamedTuple):
    """The scorers of the two rounds for one kind of judge, and its default --min-probability."""

    first: Scorer
    second: Scorer
    min_probability: float


def judge_kind(judge: Judge) -> JudgeKind:
    """Return which set of weights suits this judge."""
    if judge.consults_lexicon:
        return "lexicon"
    return "network" if judge.fine_labels else "trained"


def pack_weights(by_kind: Mapping[JudgeKind, TaxonomyWeights]) -> bytes:
    """Return the contents of the weights file."""
    arrays = {}
    for kind, (*scorers, min_probability) in by_kind.items():
        arrays[f"{kind}.least"] = np.array(min_probability)
        for number, scorer in enumerate(scorers):
            parts = scorer._asdict() | {"names": from_lines(scorer.names)}
            arrays |= {f"{kind}.{number}.{name}": part for name, part in parts.items()}
    return pack(**arrays)


def shipped_weights(kind: JudgeKind) -> TaxonomyWeights:
    """Read one kind's weights from the file in the package."""
    arrays = unpack(WEIGHTS_FILE.read_bytes())

    def scorer(number: int) -> Scorer:
        names, *layers = (arrays[f"{kind}.{number}.{name}"] for name in Scorer._fields)
        return Scorer(to_lines(names), *layers)

    return TaxonomyWeights(scorer(0), scorer(1), float(arrays[f"{kind}.least"]))
