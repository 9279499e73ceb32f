"""How a sentence encoder's own settings turn token states into one vector."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

import torch
from safetensors import SafetensorError
from safetensors.torch import load
from torch import Tensor, nn

from lexrel.encoders.hub import fetch_pooling_files
from lexrel.errors import LexrelError


def _weighted_mean(states: Tensor, start: int) -> Tensor:
    """Average the token states from `start` on, each weighted by its position in the text."""
    positions = torch.arange(start + 1, states.shape[1] + 1).to(states)
    return (states[:, start:] * positions[:, None]).sum(dim=1) / positions.sum()


# The pooling modes of sentence-transformers. `start` is the first token that is pooled.
_MODES: dict[str, Callable[[Tensor, int], Tensor]] = {
    "cls": lambda states, start: states[:, start],
    "max": lambda states, start: states[:, start:].amax(dim=1),
    "mean": lambda states, start: states[:, start:].mean(dim=1),
    "mean_sqrt_len_tokens": lambda states, start: (
        states[:, start:].sum(dim=1) / (states.shape[1] - start) ** 0.5
    ),
    "weightedmean": _weighted_mean,
    "lasttoken": lambda states, _: states[:, -1],
}
# Older models have a flag "pooling_mode_NAME" for each mode, in which some names have a suffix.
_FLAG_SUFFIXES = {"cls": "_token", "max": "_tokens", "mean": "_tokens", "weightedmean": "_tokens"}


@dataclass(frozen=True)
class Pooling:
    """How token states become a term's vector. By default it is their mean, with no prompt."""

    # With several modes, their vectors are concatenated.
    modes: tuple[str, ...] = ("mean",)
    # The text that is put before each term, and whether its tokens are pooled too.
    prompt: str = ""
    pools_prompt: bool = True
    lowercase: bool = False
    # The layers that are applied to the pooled vector, in order.
    after: tuple[Callable[[Tensor], Tensor], ...] = ()

    def text(self, term: str) -> str:
        """Return the text that the encoder is given for a term."""
        return (self.prompt + term).lower() if self.lowercase else self.prompt + term

    def vectors(self, states: Tensor, tokenizer: Any) -> Tensor:
        """Pool token states of the shape (texts, tokens, width) into a vector for each text."""
        start = 0
        if self.prompt and not self.pools_prompt:
            # Skip the prompt's tokens. Tokenized alone it may gain a closing token, which does not
            # count, and at least one token is always left to pool.
            encoded = tokenizer(self.text(""), return_special_tokens_mask=True)
            special = encoded["special_tokens_mask"]
            start = min(len(special) - special[-1], states.shape[1] - 1)
        pooled = torch.cat([_MODES[mode](states, start) for mode in self.modes], dim=1).cpu()
        for step in self.after:
            pooled = step(pooled)
        return pooled

    @classmethod
    def of(cls, folder: Path, pinned: str) -> Self:
        """Read the settings from the files that sentence-transformers saves beside a model."""

        def read_json(file: str, required: bool = False) -> Any:
            if (folder / file).is_file():
                return json.loads((folder / file).read_bytes())
            if required:
                raise ValueError(f"{file} is missing")
            return {}

        if not any(folder.glob("*_Pooling/config.json")):
            fetch_pooling_files(folder, pinned)
        fields: dict[str, Any] = {"after": ()}
        try:
            if not (modules := read_json("modules.json")):
                return cls()
            for module in modules[1:]:  # The first module is the transformer itself.
                kind, path = module["type"].rpartition(".")[2], module["path"]
                if kind == "Pooling":
                    fields |= _pooling_fields(read_json(f"{path}/config.json", required=True))
                elif kind == "Dense":
                    config = read_json(f"{path}/config.json", required=True)
                    fields["after"] += _dense_layers(config, folder / path / "model.safetensors")
                elif kind != "Normalize":
                    raise ValueError(f"lexrel can't run a {kind} module")
                elif module is not modules[-1]:
                    # A last Normalize is skipped, since lexrel's models scale their own inputs.
                    fields["after"] += (nn.functional.normalize,)
            general = read_json("config_sentence_transformers.json")
            if name := general.get("default_prompt_name"):
                fields["prompt"] = general["prompts"][name]
            lowercase = bool(read_json("sentence_bert_config.json").get("do_lower_case"))
        except (AttributeError, LookupError, SafetensorError, TypeError, ValueError) as error:
            raise LexrelError(f"cannot follow the pooling settings of {pinned}: {error}") from None
        return cls(**fields, lowercase=lowercase)


def _pooling_fields(settings: dict[str, Any]) -> dict[str, Any]:
    """Convert a Pooling module's config.json, in its old or new form, to fields of `Pooling`."""
    flagged = [m for m in _MODES if settings.get(f"pooling_mode_{m}{_FLAG_SUFFIXES.get(m, '')}")]
    given = settings.get("pooling_mode") or flagged or "mean"
    modes = (given,) if isinstance(given, str) else tuple(given)
    if not set(modes) <= _MODES.keys():
        raise ValueError(f"unknown pooling mode {given}")
    return {"modes": modes, "pools_prompt": settings.get("include_prompt", True)}


def _dense_layers(settings: dict[str, Any], file: Path) -> tuple[Callable[[Tensor], Tensor], ...]:
    """Return a Dense module's linear layer and its activation, given its config and weights."""
    if not file.is_file():
        raise ValueError("a Dense module has no model.safetensors")
    weights = {name: tensor.float() for name, tensor in load(file.read_bytes()).items()}
    linear = partial(
        nn.functional.linear, weight=weights["linear.weight"], bias=weights.get("linear.bias")
    )
    return linear, getattr(nn, settings["activation_function"].rpartition(".")[2])()
