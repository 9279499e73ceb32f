"""Word vectors from a Hugging Face encoder: the mean of the bare term's token states."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch

from lexrel.encoders.transformer import Transformer, locate
from lexrel.progress import progress_bar
from lexrel.vectors.table import Vectors


@cache
def _load(folder: Path) -> Transformer:
    return Transformer.load(folder, "AutoModel")


class Encoder:
    def __init__(self, name: str) -> None:
        self.folder, pinned = locate(name.removeprefix("hf:"))
        self.name = f"hf:{pinned}"

    @torch.inference_mode()
    def embed(self, words: Sequence[str]) -> Vectors:
        distinct = list(dict.fromkeys(words))
        transformer = _load(self.folder)
        network = transformer.network
        matrix = np.empty((len(distinct), network.config.hidden_size), dtype=np.float32)
        with progress_bar("encoding words", len(distinct)) as bar:
            for rows, inputs in transformer.batches(distinct):
                matrix[rows] = network(**inputs).last_hidden_state.mean(dim=1).cpu().numpy()
                bar.update(len(rows))
        return Vectors(distinct, matrix, self.name)
