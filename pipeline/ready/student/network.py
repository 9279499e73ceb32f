"""The student: a DeBERTa's layers, rearranged for very short texts, with a head for relations.

The layers of `transformers` project their whole table of relative positions for every batch, and
pad the texts. These layers keep the few projected rows that matter, and run texts of all lengths as
one matrix.
"""

import copy
import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from lexrel.ready.labels import FINE

# Tokens that lie farther apart than this count as lying this far apart.
REACH = 12


def _texts(flat: Tensor, shapes: Sequence[Sequence[int]]) -> list[Tensor]:
    """Split a (tokens, width) matrix into one (texts, tokens, width) tensor for each length."""
    parts = flat.split([count * length for count, length in shapes]) if shapes[1:] else [flat]
    return [part.reshape(*shape, flat.shape[1]) for part, shape in zip(parts, shapes, strict=True)]


def _flat(parts: Sequence[Tensor]) -> Tensor:
    return torch.cat([part.flatten(0, 1) for part in parts])


class DebertaLayer(nn.Module):
    """One pretrained layer. `positions` holds the embeddings of the relative positions."""

    @torch.no_grad()
    def __init__(self, pretrained: Any, positions: Tensor) -> None:
        super().__init__()
        pretrained = copy.deepcopy(pretrained)
        attention = pretrained.attention.self
        self.split = (attention.num_attention_heads, attention.attention_head_size)
        maps = (attention.query_proj, attention.key_proj, attention.value_proj)
        self.attend = nn.Linear(maps[0].in_features, 3 * maps[0].out_features)
        self.attend.weight.copy_(torch.cat([each.weight for each in maps]))
        self.attend.bias.copy_(torch.cat([each.bias for each in maps]))
        self.position_queries = nn.Parameter(maps[0](positions).reshape(-1, *self.split))
        self.position_keys = nn.Parameter(maps[1](positions).reshape(-1, *self.split))
        # `attend` gives the queries, keys and values. `mix` is the attention's output projection,
        # `widen` and `narrow` are the feed-forward maps, and `mixed` and `narrowed` are layer
        # norms. These names are stored in the saved weights.
        self.mix, self.mixed = (
            pretrained.attention.output.dense,
            pretrained.attention.output.LayerNorm,
        )
        self.widen, self.narrow = pretrained.intermediate.dense, pretrained.output.dense
        self.narrowed = pretrained.output.LayerNorm

    def _attention(self, projected: Tensor) -> Tensor:
        count, length = projected.shape[:2]
        queries, keys, values = projected.reshape(count, length, 3, *self.split).unbind(2)
        places = torch.arange(length)
        offsets = (places[:, None] - places).clamp(-REACH, REACH) + REACH
        scores = (
            torch.einsum("bihd,bjhd->bhij", queries, keys)
            + torch.einsum("bihd,ijhd->bhij", queries, self.position_keys[offsets])
            + torch.einsum("bjhd,ijhd->bhij", keys, self.position_queries[offsets])
        )
        weights = (scores / math.sqrt(3 * self.split[1])).softmax(dim=3)
        return torch.einsum("bhij,bjhd->bihd", weights, values).flatten(2)

    def forward(self, states: Tensor, shapes: Sequence[Sequence[int]]) -> Tensor:
        """Transform a (tokens, width) matrix. `shapes` gives each batch's texts and length."""
        projected = _texts(self.attend(states).float(), shapes)
        # Products this small are slower in bfloat16.
        with torch.autocast("cpu", enabled=False):
            attended = _flat([self._attention(part) for part in projected])
        states = self.mixed(states + self.mix(attended))
        return self.narrowed(states + self.narrow(nn.functional.gelu(self.widen(states))))


class Student(nn.Module):
    """The network that ships: the first `layers` of a DeBERTa, with `frozen` of them fixed."""

    def __init__(self, pretrained: Any, layers: int, frozen: int, dimensions: int) -> None:
        super().__init__()
        table = pretrained.encoder.get_rel_embedding().detach()
        positions = table[len(table) // 2 - REACH :][: 2 * REACH + 1]
        kept = [DebertaLayer(layer, positions) for layer in pretrained.encoder.layer[:layers]]
        self.embedded = copy.deepcopy(pretrained.embeddings.LayerNorm).requires_grad_(False)
        self.lower = nn.ModuleList(kept[:frozen]).requires_grad_(False)
        self.upper = nn.ModuleList(kept[frozen:]).requires_grad_(True)
        width = pretrained.config.hidden_size
        # This adds to each token which term it is in, and that term's word vector. It starts at 0.
        self.hint = nn.Linear(2 + dimensions, width, bias=False)
        nn.init.zeros_(self.hint.weight)
        self.head = nn.Sequential(
            nn.Linear(2 * width + dimensions + 1, width), nn.GELU(), nn.Linear(width, len(FINE))
        )

    def states(self, *batches: Sequence[Tensor]) -> list[Tensor]:
        """Return the last layer's token states for each `lexrel.ready.pieces.Batch` of tensors.

        After the frozen layers, each token is also told which of the two terms it belongs to, and
        is given that term's word vector.
        """
        shapes = [tokens.shape[:2] for tokens, _, _ in batches]
        states = self.embedded(_flat([tokens for tokens, _, _ in batches]))
        for layer in self.lower:
            states = layer(states, shapes)
        hints = [torch.cat([sides, sides @ vectors], dim=2) for _, sides, vectors in batches]
        states = states + self.hint(_flat(hints))
        for layer in self.upper:
            states = layer(states, shapes)
        return _texts(states, shapes)

    def logits(self, *batches: Sequence[Tensor]) -> Tensor:
        """Return the fine labels' logits.

        Each batch is a `lexrel.ready.pieces.Batch` of tensors.
        """
        pooled = []
        for states, (_, _, vectors) in zip(self.states(*batches), batches, strict=True):
            # The factor brings the products to about the size of the states.
            products = 10 * vectors[:, 0] * vectors[:, 1]
            closeness = products.sum(dim=1, keepdim=True)
            pooled.append(torch.cat([states[:, 0], states.mean(dim=1), products, closeness], dim=1))
        return self.head(torch.cat(pooled))

    def forward(self, tokens: Tensor, sides: Tensor, vectors: Tensor) -> Tensor:
        """Return one batch's logits. This is the method that is exported to ONNX."""
        return self.logits((tokens, sides, vectors))
