"""The fitted weights that turn a round's features into probabilities. `make ready` writes them."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from lexrel.ready.networks.cross_encoder import log_softmax
from lexrel.ready.packing import from_lines, pack, to_lines, unpack
from lexrel.ready.shipped import READY
from lexrel.uses.judge import Judge
from lexrel.uses.taxonomy.model.rounds import Rounds
from lexrel.uses.taxonomy.model.term_list import Features

# Each kind of judge has its own weights: the ready model, its network alone, and any other model.
Kind: TypeAlias = Literal["lexicon", "network", "trained"]

FILE = READY / "taxonomy.npz"


def with_none(logits: np.ndarray) -> np.ndarray:
    """Return the candidates' probabilities, and in a last column that of none being the parent."""
    return np.exp(log_softmax(np.pad(logits, [(0, 0), (0, 1)])))


def stacked(features: Features, asked: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """Return the named features of some terms' candidates, along a third axis."""
    arrays = [np.broadcast_to(features.get(name, 0), asked.shape) for name in names]
    return np.stack(arrays, axis=2, dtype=np.float32)


class Scorer(NamedTuple):
    """Gives each candidate a logit: a linear function of its features, plus a hidden layer's."""

    names: list[str]
    hidden: np.ndarray
    bias: np.ndarray
    output: np.ndarray
    linear: np.ndarray
    offset: np.ndarray

    def logits(self, inputs: np.ndarray, asked: np.ndarray) -> np.ndarray:
        """`inputs` are the features that `names` lists, as `stacked` returns them."""
        deep = np.maximum(inputs @ self.hidden + self.bias, 0) @ self.output
        return np.where(asked, deep + inputs @ self.linear + self.offset, -np.inf)

    def probabilities(self, rounds: Rounds) -> np.ndarray:
        """A row sums to less than 1. The rest is the chance that no candidate is the parent."""
        logits = [
            self.logits(stacked(f, asked, self.names), asked) for f, asked in rounds.features()
        ]
        return with_none(np.vstack(logits))[:, :-1]


class Weights(NamedTuple):
    first: Scorer
    second: Scorer
    # The default of --min-probability.
    least: float


def kind_of(judge: Judge) -> Kind:
    return "lexicon" if judge.consults_lexicon else "network" if judge.fine_labels else "trained"


def packed(by_kind: Mapping[Kind, Weights]) -> bytes:
    arrays = {}
    for kind, (*scorers, least) in by_kind.items():
        arrays[f"{kind}.least"] = np.array(least)
        for number, scorer in enumerate(scorers):
            parts = scorer._asdict() | {"names": from_lines(scorer.names)}
            arrays |= {f"{kind}.{number}.{name}": part for name, part in parts.items()}
    return pack(**arrays)


def shipped_weights(kind: Kind) -> Weights:
    arrays = unpack(FILE.read_bytes())

    def scorer(number: int) -> Scorer:
        names, *layers = (arrays[f"{kind}.{number}.{name}"] for name in Scorer._fields)
        return Scorer(to_lines(names), *layers)

    return Weights(scorer(0), scorer(1), float(arrays[f"{kind}.least"]))
