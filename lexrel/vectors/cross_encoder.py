"""A frozen NLI cross-encoder's reading of ordered word pairs.

A reading is three logits, then the mean token state of one layer. Late middle layers tell
relations apart better than the last, which has been narrowed to the three NLI labels.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch

from lexrel.errors import LexrelError
from lexrel.progress import progress_bar
from lexrel.vectors.settings import CrossEncoderSettings
from lexrel.vectors.table import NLI_LABELS, Vectors
from lexrel.vectors.transformer import Transformer, locate


def _skip_unused_work(network: Any) -> None:
    """Two exact savings in DeBERTa, which together are over half its time on short texts."""
    encoder = network.deberta.encoder
    positions = encoder.get_rel_embedding().detach()
    middle = len(positions) // 2

    # It projects 512 relative positions for every text, of which n tokens can use 2n.
    def narrow_positions(attention: Any, inputs: tuple, named: dict) -> tuple[tuple, dict]:
        attention.pos_ebd_size = span = min(inputs[0].shape[1], middle)
        return inputs, named | {"rel_embeddings": positions[middle - span : middle + span]}

    for layer in encoder.layer:
        layer.attention.self.register_forward_pre_hook(narrow_positions, with_kwargs=True)
    # The classifier reads only the first token of the last layer.
    encoder.layer[-1].attention.register_forward_hook(
        lambda _module, _inputs, outputs: (outputs[0][:, :1], *outputs[1:])
    )


@cache
def _load(folder: Path) -> Transformer:
    transformer = Transformer.load(folder, "AutoModelForSequenceClassification")
    config = transformer.network.config
    if config.model_type == "deberta-v2" and config.relative_attention:
        _skip_unused_work(transformer.network)
    return transformer


class CrossEncoder:
    """A vector source whose keys are pairs, as made by `lexrel.pairs.table.pair_keys`."""

    def __init__(self, settings: CrossEncoderSettings) -> None:
        self._folder, pinned = locate(settings.model)
        self.settings = settings.model_copy(update={"model": pinned})
        self.name = self.settings.model_dump_json()

    def _label_order(self, config: Any) -> list[int]:
        labels = {label.lower(): number for number, label in config.id2label.items()}
        if labels.keys() != set(NLI_LABELS):
            raise LexrelError(f"{self.settings.model} is no NLI model: its labels are {[*labels]}")
        return [labels[label] for label in NLI_LABELS]

    @torch.inference_mode()
    def embed(self, words: Sequence[str]) -> Vectors:
        transformer = _load(self._folder)
        config = transformer.network.config
        order = self._label_order(config)
        if self.settings.layer >= config.num_hidden_layers:
            raise LexrelError(f"layer must be below {config.num_hidden_layers} for {self.name}")
        keys = list(dict.fromkeys(words))
        texts = [
            [self.settings.template.replace("{}", key.split("\t")[side]) for key in keys]
            for side in (0, 1)
        ]
        matrix = np.empty((len(keys), len(order) + config.hidden_size), dtype=np.float32)
        with progress_bar("cross-encoding", len(keys)) as bar:
            for rows, inputs in transformer.batches(*texts):
                output = transformer.network(**inputs, output_hidden_states=True)
                state = output.hidden_states[self.settings.layer].mean(dim=1)
                matrix[rows] = torch.cat([output.logits[:, order], state], dim=1).cpu().numpy()
                bar.update(len(rows))
        return Vectors(keys, matrix, self.name)
