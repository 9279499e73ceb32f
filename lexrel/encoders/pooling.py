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

from lexrel.encoders.hub import fetch_modules
from lexrel.errors import LexrelError


def _weighted_mean(states: Tensor, start: int) -> Tensor:
    places = torch.arange(start + 1, states.shape[1] + 1).to(states)
    return (states[:, start:] * places[:, None]).sum(dim=1) / places.sum()


# Each pooling mode, under its newer and its older name in sentence-transformers. `start` is the
# first token that is pooled.
_MODES: dict[tuple[str, str], Callable[[Tensor, int], Tensor]] = {
    ("cls", "cls_token"): lambda states, start: states[:, start],
    ("max", "max_tokens"): lambda states, start: states[:, start:].amax(dim=1),
    ("mean", "mean_tokens"): lambda states, start: states[:, start:].mean(dim=1),
    ("mean_sqrt_len_tokens",) * 2: lambda states, start: (
        states[:, start:].sum(dim=1) / (states.shape[1] - start) ** 0.5
    ),
    ("weightedmean", "weightedmean_tokens"): _weighted_mean,
    ("lasttoken",) * 2: lambda states, _: states[:, -1],
}
_BY_NAME = {name: pool for (name, _), pool in _MODES.items()}


@dataclass(frozen=True)
class Pooling:
    """How token states become a term's vector. By default it is their mean, with no prompt."""

    modes: tuple[str, ...] = ("mean",)
    prompt: str = ""
    pools_prompt: bool = True
    lowercase: bool = False
    after: tuple[Callable[[Tensor], Tensor], ...] = ()

    def text(self, term: str) -> str:
        return (self.prompt + term).lower() if self.lowercase else self.prompt + term

    def vectors(self, states: Tensor, tokenizer: Any) -> Tensor:
        start = 0
        if self.prompt and not self.pools_prompt:
            added = tokenizer(self.text(""), return_special_tokens_mask=True)["special_tokens_mask"]
            start = min(len(added) - added[-1], states.shape[1] - 1)
        pooled = torch.cat([_BY_NAME[mode](states, start) for mode in self.modes], dim=1).cpu()
        for step in self.after:
            pooled = step(pooled)
        return pooled

    @classmethod
    def of(cls, folder: Path, pinned: str) -> Self:
        """Read the settings from the files that sentence-transformers saves beside a model."""

        def settings(file: str, needed: bool = False) -> Any:
            if (folder / file).is_file():
                return json.loads((folder / file).read_bytes())
            if needed:
                raise ValueError(f"{file} is missing")
            return {}

        if not any(folder.glob("*_Pooling/config.json")):
            fetch_modules(folder, pinned)
        found: dict[str, Any] = {"after": ()}
        try:
            if not (modules := settings("modules.json")):
                return cls()
            for module in modules[1:]:
                kind, path = module["type"].rpartition(".")[2], module["path"]
                if kind == "Pooling":
                    found |= _pooling(settings(f"{path}/config.json", needed=True))
                elif kind == "Dense":
                    weights = folder / path / "model.safetensors"
                    found["after"] += _dense(settings(f"{path}/config.json", needed=True), weights)
                elif kind != "Normalize":
                    raise ValueError(f"lexrel can't run a {kind} module")
                elif module is not modules[-1]:  # Models scale their vectors themselves.
                    found["after"] += (nn.functional.normalize,)
            general = settings("config_sentence_transformers.json")
            if name := general.get("default_prompt_name"):
                found["prompt"] = general["prompts"][name]
            lowercase = bool(settings("sentence_bert_config.json").get("do_lower_case"))
        except (AttributeError, LookupError, SafetensorError, TypeError, ValueError) as error:
            raise LexrelError(f"cannot follow the pooling settings of {pinned}: {error}") from None
        return cls(**found, lowercase=lowercase)


def _pooling(settings: dict[str, Any]) -> dict[str, Any]:
    older = [name for name, flag in _MODES if settings.get(f"pooling_mode_{flag}")]
    given = settings.get("pooling_mode") or older or "mean"
    modes = (given,) if isinstance(given, str) else tuple(given)
    if not set(modes) <= _BY_NAME.keys():
        raise ValueError(f"unknown pooling mode {given}")
    return {"modes": modes, "pools_prompt": settings.get("include_prompt", True)}


def _dense(settings: dict[str, Any], file: Path) -> tuple[Callable[[Tensor], Tensor], ...]:
    if not file.is_file():
        raise ValueError("a Dense module has no model.safetensors")
    weights = {name: tensor.float() for name, tensor in load(file.read_bytes()).items()}
    linear = partial(
        nn.functional.linear, weight=weights["linear.weight"], bias=weights.get("linear.bias")
    )
    return linear, getattr(nn, settings["activation_function"].rpartition(".")[2])()
