"""Word vectors from a Hugging Face encoder."""

from collections.abc import Sequence

import numpy as np
import torch

from lexrel.encoders.pooling import Pooling
from lexrel.encoders.transformer import Pretrained
from lexrel.process import MODEL_LOCK
from lexrel.progress import progress_bar
from lexrel.vectors.table import Vectors


class Encoder(Pretrained):
    """A `VectorSource` that runs each term through a transformer and pools its token states.

    With `own_pooling`, it pools as the model's authors chose, and otherwise it takes the mean.
    """

    auto_class = "AutoModel"

    def __init__(self, name: str, device: str | None = None, own_pooling: bool = True) -> None:
        super().__init__(name.removeprefix("hf:"), device)
        self.name = f"hf:{self.pinned}"
        self._pooling = Pooling.of(self.folder, self.pinned) if own_pooling else Pooling()
        self.pools_its_own_way = self._pooling != Pooling()
        self.recipe = (self.name, self.pools_its_own_way)

    def embed(self, words: Sequence[str]) -> Vectors:
        """Return a row for each distinct word."""
        distinct = list(dict.fromkeys(words))
        # With no words, one is still needed to learn how wide a vector is.
        texts = [self._pooling.text(word) for word in distinct or ["a"]]
        matrix = None
        with MODEL_LOCK, torch.no_grad(), progress_bar("encoding words", len(texts)) as bar:
            transformer = self.transformer
            for rows, inputs in transformer.batches(texts):
                states = transformer.network(**inputs).last_hidden_state
                pooled = self._pooling.vectors(states, transformer.tokenizer).numpy()
                if matrix is None:
                    matrix = np.empty((len(texts), pooled.shape[1]), dtype=np.float32)
                matrix[rows] = pooled
                bar.update(len(rows))
        return Vectors(distinct, np.asarray(matrix)[: len(distinct)], self.name)
