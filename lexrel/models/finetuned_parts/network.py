"""A frozen pretrained transformer with trainable LoRA adapters and a new classification head."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from lexrel.errors import LexrelError
from lexrel.models.finetuned_parts.backbone import Backbone, Inputs, Memo, halves
from lexrel.models.finetuned_parts.settings import FinetunedSettings

# The head reads the mean of all token states, and the states at these positions: the opening token
# and, with the default template, the left word's first token and the right word's last.
_TOKENS = [0, 1, -2]


class Network(nn.Module):
    centre: Tensor
    spread: Tensor

    def __init__(
        self, base: Backbone, settings: FinetunedSettings, labels: int, seed: int = 0
    ) -> None:
        from peft import LoraConfig, inject_adapter_in_model

        super().__init__()
        self.transformer, self.template = base.transformer, settings.template
        self.lower, self.upper = halves(base, settings.frozen_layers, settings.dropped_layers)
        self.memo: Memo | None = None
        width = (len(_TOKENS) + 1) * self.upper.model.config.hidden_size
        rank = settings.rank
        updates = LoraConfig(r=rank, lora_alpha=rank, target_modules=self.upper.linear_maps)
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            inject_adapter_in_model(updates, self.upper)
            self.head = nn.Linear(width, labels)
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        # Dropout stays off in training too.
        self.to(self.transformer.network.device).eval()

    def changed(self) -> dict[str, Tensor]:
        """Return the tensors to save: the adapters, the head and the scaling of its inputs."""
        learnt = {name: w for name, w in self.named_parameters() if w.requires_grad}
        return learnt | {"centre": self.centre, "spread": self.spread}

    def restore(self, saved: Mapping[str, np.ndarray]) -> None:
        for name, weight in self.changed().items():
            if name not in saved or saved[name].shape != weight.shape:
                raise LexrelError(f"the tuned weights do not fit the model's settings, at {name}")
            weight.detach().copy_(torch.tensor(saved[name]))

    def batches(self, pairs: Sequence[tuple[str, str]]) -> Iterator[tuple[list[int], Inputs]]:
        texts = ([self.template.replace("{}", pair[side]) for pair in pairs] for side in (0, 1))
        return self.transformer.batches(*texts)

    def _read(self, inputs: Inputs) -> Tensor:
        frozen = self.memo.read(self.lower, inputs) if self.memo else self.lower(**inputs)
        states = self.upper(inputs_embeds=frozen)
        return torch.cat([states[:, _TOKENS].flatten(1), states.mean(dim=1)], dim=1)

    @torch.no_grad()
    def prepare_head(self, sample: Sequence[tuple[str, str]], shares: np.ndarray) -> None:
        """Standardise the head's inputs on a sample, and set its bias to the labels' log-priors."""
        read = torch.cat([self._read(inputs) for _, inputs in self.batches(sample)])
        self.centre.copy_(read.mean(dim=0))
        self.spread.copy_(read.std(dim=0) + 1e-4)
        self.head.weight.zero_()
        self.head.bias.copy_(torch.tensor(shares).log())

    def forward(self, inputs: Inputs) -> Tensor:
        return self.head((self._read(inputs) - self.centre) / self.spread)

    @torch.no_grad()
    def logits(self, pairs: Sequence[tuple[str, str]], mirror: list[int] | None) -> np.ndarray:
        """Return each pair's logits, averaged over both word orders if `mirror` is given.

        `mirror` holds the index of each label's inverse.
        """
        asked = [*pairs, *((right, left) for left, right in pairs if mirror)]
        found = np.empty((len(asked), self.head.out_features))
        for rows, inputs in self.batches(asked):
            found[rows] = self(inputs).cpu().numpy()
        return (found[: len(pairs)] + found[len(pairs) :, mirror]) / 2 if mirror else found
