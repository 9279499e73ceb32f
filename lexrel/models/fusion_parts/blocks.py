"""A pair's features as the centred, scaled blocks that the pair kernel compares."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexrel.models.core.base import State
from lexrel.models.core.features import Features
from lexrel.models.core.shape import word_shape
from lexrel.models.fusion_parts.kernel import Blocks
from lexrel.pairs.table import Pairs, sides
from lexrel.vectors.table import NLI_LABELS, Matrix, unit_length


def flipped(blocks: Blocks) -> Blocks:
    return {name: block[:, ::-1] for name, block in blocks.items()}


@dataclass(frozen=True)
class BlockMaker:
    """Makes feature blocks. It fits their scaling on its first call, and keeps that in `state`."""

    state: State
    spaces: Sequence[str]
    cross_encoder: bool
    shape: bool
    # If set, each vector is reduced to this many principal components.
    components: int | None

    def _learn_scale(self, name: str, rows: Matrix) -> None:
        spread = rows.std(axis=0) * np.float32(rows.shape[1] ** 0.5)
        if name.startswith("words."):
            rows, spread = np.unique(rows, axis=0), np.ones_like(spread)
        self.state[f"mean.{name}"] = mean = rows.mean(axis=0)
        self.state[f"spread.{name}"] = spread = np.where(spread > 1e-6, spread, 1)
        if self.components and name != "scalars":
            scaled = (rows - mean) / spread
            axes = np.linalg.eigh(scaled.T @ scaled).eigenvectors
            self.state[f"axes.{name}"] = axes[:, -self.components :].astype(np.float16)

    def _normalise(self, name: str, block: Matrix) -> Matrix:
        rows = block.reshape(-1, block.shape[-1])
        if f"mean.{name}" not in self.state:
            self._learn_scale(name, rows)
        scaled = (rows - self.state[f"mean.{name}"]) / self.state[f"spread.{name}"]
        if f"axes.{name}" in self.state:
            scaled = scaled @ self.state[f"axes.{name}"].astype(np.float32)
        return scaled.astype(np.float32, copy=False).reshape(len(block), 2, -1)

    def blocks(self, pairs: Pairs, features: Features) -> Blocks:
        blocks: Blocks = {}
        scalars = [word_shape(pairs)] if self.shape else []
        words = [word for pair in sides(pairs) for word in pair]
        for space in self.spaces:
            vectors = unit_length(features.vectors(space, words)).reshape(len(pairs), 2, -1)
            both = unit_length(self._normalise(f"words.{space}", vectors))
            blocks[f"words.{space}"] = both
            scalars.append((both * both[:, ::-1]).sum(axis=-1, keepdims=True))
        for number, read in enumerate(features.readings(pairs) if self.cross_encoder else []):
            logits, states = np.split(read, [len(NLI_LABELS)], axis=-1)
            blocks[f"states.{number}"] = self._normalise(f"states.{number}", states)
            scalars.append(logits)
        blocks["scalars"] = self._normalise("scalars", np.concatenate(scalars, axis=-1))
        return blocks
