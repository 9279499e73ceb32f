"""A pair's features as the centred, scaled blocks that the pair kernel compares."""

from dataclasses import dataclass

import numpy as np

from lexrel.models.core.base import State
from lexrel.models.core.features import Features
from lexrel.models.core.spelling import spelling_features
from lexrel.models.fusion_parts.kernel import Blocks
from lexrel.models.fusion_parts.settings import FusionSettings
from lexrel.pairs.table import Pairs, sides
from lexrel.vectors.table import NLI_LABELS, Matrix, unit_length


@dataclass(frozen=True)
class BlockMaker:
    """Makes feature blocks. It fits their scaling on its first call, and keeps that in `state`."""

    state: State
    settings: FusionSettings

    def _fit_scaling(self, name: str, rows: Matrix) -> None:
        """Store a block's mean, its scale and, if the settings ask for them, its principal axes."""
        # With this scale, the mean squared length of a row is 1.
        scale = rows.std(axis=0) * np.float32(rows.shape[1] ** 0.5)
        if name.startswith("words."):
            # Word vectors are only centred, and a word counts once however many pairs it is in.
            rows, scale = np.unique(rows, axis=0), np.ones_like(scale)
        self.state[f"mean.{name}"] = mean = rows.mean(axis=0)
        self.state[f"spread.{name}"] = scale = np.where(scale > 1e-6, scale, 1)
        if self.settings.components and name != "scalars":
            scaled = (rows - mean) / scale
            axes = np.linalg.eigh(scaled.T @ scaled).eigenvectors
            self.state[f"axes.{name}"] = axes[:, -self.settings.components :].astype(np.float16)

    def _normalise(self, name: str, block: Matrix) -> Matrix:
        """Centre, scale and project a block, fitting how to do so if `state` does not yet say."""
        rows = block.reshape(-1, block.shape[-1])
        if f"mean.{name}" not in self.state:
            self._fit_scaling(name, rows)
        scaled = (rows - self.state[f"mean.{name}"]) / self.state[f"spread.{name}"]
        if f"axes.{name}" in self.state:
            scaled = scaled @ self.state[f"axes.{name}"].astype(np.float32)
        return scaled.astype(np.float32, copy=False).reshape(len(block), 2, -1)

    def blocks(self, pairs: Pairs, features: Features) -> Blocks:
        """Return a block for each vector space and each cross-encoder, and one of scalars."""
        blocks: Blocks = {}
        scalars = [spelling_features(pairs)] if self.settings.shape else []
        words = [word for pair in sides(pairs) for word in pair]
        for space in self.settings.spaces:
            vectors = unit_length(features.vectors(space, words)).reshape(len(pairs), 2, -1)
            block = unit_length(self._normalise(f"words.{space}", vectors))
            blocks[f"words.{space}"] = block
            scalars.append((block * block[:, ::-1]).sum(axis=-1, keepdims=True))  # The cosine.
        if self.settings.cross_encoder:
            for number, outputs in enumerate(features.cross_encoder_outputs(pairs)):
                logits, states = np.split(outputs, [len(NLI_LABELS)], axis=-1)
                blocks[f"states.{number}"] = self._normalise(f"states.{number}", states)
                scalars.append(logits)
        blocks["scalars"] = self._normalise("scalars", np.concatenate(scalars, axis=-1))
        # Landmarks are stored in half precision. Unless all pairs are rounded alike, the
        # landmarks' kernel matrix is not positive definite.
        return {name: block.astype(np.float16).astype(np.float32) for name, block in blocks.items()}
