"""Splits a pretrained transformer into frozen lower layers and upper layers to fine-tune."""

import copy
from collections.abc import Mapping
from functools import cached_property
from typing import Any, TypeAlias

import torch
from torch import Tensor, nn

from lexrel.encoders.hub import is_snapshot
from lexrel.encoders.transformer import Pretrained
from lexrel.errors import LexrelError
from lexrel.fingerprint import digest
from lexrel.models.finetuned_parts.settings import FinetunedSettings
from lexrel.sources.verify import content_digest
from lexrel.vectors.pretrained.cross_encoder import with_fewer_positions

# A tokenizer's output for a batch of texts.
TokenBatch: TypeAlias = Mapping[str, Tensor]
# A `StateCache` stops growing once it holds this many bytes.
CACHE_BYTES = 2**30
# The suffixes of the files that identify a model in a local folder.
_MODEL_FILES = (".json", ".safetensors", ".model", ".txt")


class Backbone(Pretrained):
    """A pretrained transformer without the head of its original task."""

    auto_class = "AutoModel"

    @cached_property
    def identity(self) -> list[str]:
        """The model's name with its exact revision, or else its folder and a hash of its files."""
        if is_snapshot(self.folder, self.pinned):
            return [self.pinned]
        files = sorted(file for file in self.folder.iterdir() if file.suffix in _MODEL_FILES)
        return [str(self.folder), digest([content_digest(file) for file in files])]


class _SkipEmbeddings(nn.Module):
    """Replaces a transformer's embeddings, so that it takes the states of lower layers as input."""

    def forward(self, *_: Any, inputs_embeds: Tensor, **__: Any) -> Tensor:
        return inputs_embeds


class Layers(nn.Module):
    """The layers `start` to `stop` of a transformer, sharing their weights with it."""

    def __init__(self, whole: Any, start: int, stop: int) -> None:
        super().__init__()
        # This makes `deepcopy` put a frozen view in place of each weight, and not a copy.
        shared = {id(weight): nn.Parameter(weight.data, False) for weight in whole.parameters()}
        self.model = copy.deepcopy(whole, shared)
        stack = next(m for m in self.model.modules() if isinstance(m, nn.ModuleList))
        del stack[stop:], stack[:start]
        kept = set(stack.modules())
        # The names of the linear layers that can get a LoRA adapter.
        self.linear_maps = [
            name for name, m in self.named_modules() if m in kept and isinstance(m, nn.Linear)
        ]
        if start > 0:
            self.model.embeddings = _SkipEmbeddings()
        self._by_length: dict[int, Any] = {}

    def forward(self, **inputs: Tensor) -> Tensor:
        """Return the last layer's token states, for a batch of texts of one length."""
        length = next(iter(inputs.values())).shape[1]
        if length not in self._by_length:
            self._by_length[length] = with_fewer_positions(self.model, length)
        return self._by_length[length](**inputs).last_hidden_state


@torch.no_grad()
def split_layers(backbone: Backbone, settings: FinetunedSettings) -> tuple[Layers, Layers]:
    """Return the lower layers to freeze and the upper ones to fine-tune.

    The topmost layers, which `dropped_layers` counts, are in neither part.
    """
    frozen, dropped = settings.frozen_layers, settings.dropped_layers
    whole = backbone.transformer.network
    [(_, probe)] = backbone.transformer.batches(["a"], ["b"])
    try:
        depth = whole.config.num_hidden_layers
        start = max(depth // 3, depth - 12, 1) if frozen is None else frozen
        stop = depth - (depth // 6 if dropped is None else dropped)
        if start >= stop:
            raise LexrelError(f"frozen_layers and dropped_layers leave none of its {depth} layers")
        lower = Layers(whole, 0, start)
        # A model can be split only if its two parts in turn give the same states as the whole.
        stepwise = Layers(whole, start, stop)(inputs_embeds=lower(**probe))
        at_once = Layers(whole, 0, stop)(**probe)
        torch.testing.assert_close(stepwise, at_once, atol=1e-3, rtol=1e-3)
    except Exception as error:  # Unsupported models fail with many kinds of error.
        cause = error if isinstance(error, LexrelError) else "it is no encoder of BERT's kind"
        raise LexrelError(f"cannot fine-tune {backbone.pinned}: {cause}") from None
    return lower, Layers(whole, start, stop)


class StateCache:
    """A cache of the frozen layers' outputs for each text, which no epoch or seed changes."""

    def __init__(self) -> None:
        self._states: dict[bytes, Tensor] = {}
        self._bytes = 0

    def states(self, lower: Layers, inputs: TokenBatch) -> Tensor:
        """Return `lower(**inputs)`, running the layers only on texts that are not in the cache."""
        keys = [ids.tobytes() for ids in inputs["input_ids"].cpu().numpy()]
        new: dict[bytes, Tensor] = {}
        if rows := [row for row, key in enumerate(keys) if key not in self._states]:
            states = lower(**{name: values[rows] for name, values in inputs.items()})
            new = {keys[row]: state for row, state in zip(rows, states, strict=True)}
            if self._bytes < CACHE_BYTES:
                self._states |= new
                self._bytes += states.nbytes
        return torch.stack([new[key] if key in new else self._states[key] for key in keys])
