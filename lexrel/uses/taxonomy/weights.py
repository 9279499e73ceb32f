"""The fitted weights that turn a round's clues into probabilities. `make ready` writes them."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from lexrel.ready.network import log_softmax
from lexrel.ready.packing import from_lines, pack, to_lines, unpack
from lexrel.ready.shipped import READY
from lexrel.uses.judge import Judge
from lexrel.uses.taxonomy.clues import Clues
from lexrel.uses.taxonomy.rounds import ROUNDS

# Each kind of judge has its own weights: the ready model, its network alone, and any other model.
Kind: TypeAlias = Literal["lexicon", "network", "trained"]

FILE = READY / "taxonomy.npz"
_ROWS_AT_ONCE = 512


def stacked(clues: Clues, names: Sequence[str], asked: np.ndarray, rows: slice) -> np.ndarray:
    """Return the named clues on some terms' candidates, along a third axis."""
    arrays = [np.broadcast_to(clues.get(name, 0), asked.shape)[rows] for name in names]
    return np.stack(arrays, axis=2, dtype=np.float32)


class Scorer(NamedTuple):
    """A network with one hidden layer, which gives each candidate a logit."""

    clues: list[str]
    hidden: np.ndarray
    bias: np.ndarray
    output: np.ndarray
    offset: np.ndarray

    def probabilities(self, clues: Clues, asked: np.ndarray) -> np.ndarray:
        """A row sums to less than 1. The rest is the chance that no candidate is the parent."""
        logits = np.empty(asked.shape, np.float32)
        for start in range(0, len(asked), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            inner = stacked(clues, self.clues, asked, rows) @ self.hidden + self.bias
            logits[rows] = np.maximum(inner, 0) @ self.output + self.offset
        with_none = np.pad(np.where(asked, logits, -np.inf), [(0, 0), (0, 1)])
        return np.exp(log_softmax(with_none))[:, :-1]


class Weights(NamedTuple):
    rounds: list[Scorer]
    # The default of --min-probability.
    least: float


def kind_of(judge: Judge) -> Kind:
    return "lexicon" if judge.consults_lexicon else "network" if judge.fine_labels else "trained"


def packed(by_kind: Mapping[Kind, Weights]) -> bytes:
    arrays = {}
    for kind, (rounds, least) in by_kind.items():
        arrays[f"{kind}.least"] = np.array(least)
        for number, scorer in enumerate(rounds):
            parts = scorer._asdict() | {"clues": from_lines(scorer.clues)}
            arrays |= {f"{kind}.{number}.{name}": part for name, part in parts.items()}
    return pack(**arrays)


def shipped_weights(kind: Kind) -> Weights:
    arrays = unpack(FILE.read_bytes())
    rounds = ([arrays[f"{kind}.{n}.{name}"] for name in Scorer._fields] for n in range(ROUNDS))
    scorers = [Scorer(to_lines(clues), *layers) for clues, *layers in rounds]
    return Weights(scorers, float(arrays[f"{kind}.least"]))
