"""The sentence encoder, made small enough to ship. It is converted, and never trained."""

import gzip
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModel

from lexrel.encoders.hub import locate
from lexrel.files import atomic
from lexrel.ready.compact import squeeze
from lexrel.ready.packing import pack
from pipeline.ready.evaluation.settings import choice_settings
from pipeline.ready.onnx import export_graph, quantise_linear_maps
from pipeline.ready.settings import WORK

# A text is cut off after this many tokens. Few terms are longer, and the start of a definition says
# the most.
_MAX_TOKENS = 32


class _Layer(nn.Module):
    """One layer of BERT, on texts that are all of one length and so need no mask."""

    def __init__(self, pretrained: Any) -> None:
        super().__init__()
        attention = pretrained.attention.self
        self.heads = attention.num_attention_heads
        maps = (attention.query, attention.key, attention.value)
        self.attend = nn.Linear(maps[0].in_features, 3 * maps[0].out_features)
        self.attend.weight.data = torch.cat([each.weight for each in maps])
        self.attend.bias.data = torch.cat([each.bias for each in maps])
        # `attend` gives the queries, keys and values. `mix` is the attention's output projection,
        # `widen` and `narrow` are the feed-forward maps, and `mixed` and `narrowed` are layer
        # norms. These names are stored in the exported graph.
        self.mix, self.mixed = (
            pretrained.attention.output.dense,
            pretrained.attention.output.LayerNorm,
        )
        self.widen, self.narrow = pretrained.intermediate.dense, pretrained.output.dense
        self.narrowed = pretrained.output.LayerNorm

    def forward(self, states: Tensor, count: int, length: int) -> Tensor:
        size = states.shape[1] // self.heads
        projected = self.attend(states).reshape(count, length, 3, self.heads, size)
        queries, keys, values = projected.permute(2, 0, 3, 1, 4).unbind()
        attended = (queries @ keys.mT / size**0.5).softmax(dim=3) @ values
        states = self.mixed(states + self.mix(attended.transpose(1, 2).reshape(states.shape)))
        return self.narrowed(states + self.narrow(nn.functional.gelu(self.widen(states))))


class MeanOfTokens(nn.Module):
    """A BERT that takes token embeddings, and returns the unit-length mean of its last states."""

    def __init__(self, pretrained: Any) -> None:
        super().__init__()
        embeddings = pretrained.embeddings
        positions = embeddings.position_embeddings.weight[:_MAX_TOKENS]
        self.positions = nn.Buffer((positions + embeddings.token_type_embeddings.weight[0]).data)
        self.embedded = embeddings.LayerNorm
        self.layers = nn.ModuleList(
            quantise_linear_maps(_Layer(e)) for e in pretrained.encoder.layer
        )

    def forward(self, tokens: Tensor) -> Tensor:
        """Encode a batch of texts that all have the same number of tokens."""
        count, length = tokens.shape[:2]
        states = self.embedded(tokens + self.positions[:length]).flatten(0, 1)
        for layer in self.layers:
            states = layer(states, count, length)
        return nn.functional.normalize(states.reshape(tokens.shape).mean(dim=1))


def encoder_files(name: str) -> dict[str, bytes]:
    """Convert a BERT-like sentence encoder, which is a folder or a name on the hub."""
    folder, _ = locate(name)
    pretrained = AutoModel.from_pretrained(folder)
    table = pretrained.embeddings.word_embeddings.weight.detach()
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TOKENS)
    shape = {0: torch.export.Dim("texts"), 1: torch.export.Dim("length", max=_MAX_TOKENS)}
    example = {"tokens": table[:6].reshape(2, 3, -1)}
    return {
        "encoder.onnx": export_graph(MeanOfTokens(pretrained), example, (shape,), "vectors"),
        "encoder-tokenizer.json.gz": gzip.compress(tokenizer.to_str().encode(), mtime=0),
        "encoder-tokens.npz": pack(**squeeze(table.numpy())),
    }


def ready_encoder() -> None:
    """Write the sentence encoder, with seven-bit weights and four-bit token embeddings."""
    with atomic(WORK / "encoder") as draft:
        draft.mkdir()
        for name, content in encoder_files(choice_settings().encoder).items():
            (draft / name).write_bytes(content)
