"""Features for ordered word pairs, from a frozen cross-encoder that was trained for NLI.

A pair's vector is the three NLI logits, followed by the mean token state of one layer. The late
middle layers tell relations apart better than the last, which has specialised in the NLI labels.
"""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from lexrel.encoders.settings import CrossEncoderSettings
from lexrel.encoders.transformer import Pretrained, Transformer
from lexrel.errors import LexrelError
from lexrel.process import MODEL_LOCK
from lexrel.progress import progress_bar
from lexrel.vectors.table import NLI_LABELS, Vectors


def with_fewer_positions(network: Any, span: int) -> Any:
    """Return a faster copy of a DeBERTa, with shared weights, for texts of up to `span` tokens.

    DeBERTa projects 512 relative positions for every text, although a text of n tokens can use only
    2n of them. The copy keeps just those. Any other network is returned unchanged.
    """
    config = network.config
    if config.model_type != "deberta-v2" or not config.relative_attention:
        return network
    faster = copy.deepcopy(network, {id(weight): weight for weight in network.parameters()})
    encoder = faster.base_model.encoder
    middle = len(encoder.rel_embeddings.weight) // 2
    span = min(span, middle)
    rows = encoder.rel_embeddings.weight[middle - span : middle + span].detach()
    encoder.rel_embeddings = torch.nn.Embedding.from_pretrained(rows)
    for layer in encoder.layer:
        layer.attention.self.pos_ebd_size = span
    return faster


def _network_for_length(transformer: Transformer, tokens: int) -> Any:
    """Return the fastest network for texts of this many tokens. Each is built only once."""
    if tokens not in transformer.variants:
        faster = with_fewer_positions(transformer.network, tokens)
        if faster is not transformer.network:
            # The logits depend only on the last layer's first token, and that layer's states are
            # never used as features. So the other tokens are dropped after its attention step.
            after_attention = faster.base_model.encoder.layer[-1].attention.output
            after_attention.register_forward_pre_hook(lambda _, xs: tuple(x[:, :1] for x in xs))
        transformer.variants[tokens] = faster
    return transformer.variants[tokens]


class CrossEncoder(Pretrained):
    """A `VectorSource` whose "words" are pairs, as made by `lexrel.pairs.table.pair_keys`."""

    auto_class = "AutoModelForSequenceClassification"

    def __init__(self, settings: CrossEncoderSettings, device: str | None = None) -> None:
        super().__init__(settings.model, device)
        self.settings = settings.model_copy(update={"model": self.pinned})
        self.name = self.recipe = self.settings.model_dump_json()

    def _label_order(self, config: Any) -> list[int]:
        """The position of each of `NLI_LABELS` among the model's logits, since models differ."""
        labels = {label.lower(): number for number, label in config.id2label.items()}
        if labels.keys() != set(NLI_LABELS):
            raise LexrelError(f"{self.settings.model} is no NLI model: its labels are {[*labels]}")
        return [labels[label] for label in NLI_LABELS]

    def embed(self, words: Sequence[str]) -> Vectors:
        """Return a row for each distinct pair, with the layer that the settings name."""
        return self.at_layers(words, [self.settings.layer])[0]

    def at_layers(self, words: Sequence[str], layers: Sequence[int]) -> list[Vectors]:
        """Return a table of the pairs' vectors for each layer, from one pass of the network."""
        with MODEL_LOCK, torch.no_grad():
            transformer = self.transformer
        config = transformer.network.config
        order = self._label_order(config)
        if max(layers) >= config.num_hidden_layers:
            raise LexrelError(f"layer must be below {config.num_hidden_layers} for {self.name}")
        keys = list(dict.fromkeys(words))
        texts = [
            [self.settings.template.replace("{}", key.split("\t")[side]) for key in keys]
            for side in (0, 1)
        ]
        matrices = np.empty((len(layers), len(keys), len(order) + config.hidden_size), np.float32)
        with MODEL_LOCK, torch.no_grad(), progress_bar("cross-encoding", len(keys)) as bar:
            for rows, inputs in transformer.batches(*texts):
                network = _network_for_length(transformer, inputs["input_ids"].shape[1])
                output = network(**inputs, output_hidden_states=True)
                states = output.get("hidden_states") or output.encoder_hidden_states
                for matrix, layer in zip(matrices, layers, strict=True):
                    state = states[layer].mean(dim=1)
                    matrix[rows] = torch.cat([output.logits[:, order], state], dim=1).cpu().numpy()
                bar.update(len(rows))
        names = (self.settings.model_copy(update={"layer": n}).model_dump_json() for n in layers)
        return [Vectors(keys, matrix, name) for matrix, name in zip(matrices, names, strict=True)]
