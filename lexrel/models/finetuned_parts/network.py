"""A frozen pretrained transformer with trainable LoRA adapters and a new classification head."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from lexrel.errors import LexrelError
from lexrel.models.finetuned_parts.backbone import Backbone, StateCache, TokenBatch, split_layers
from lexrel.models.finetuned_parts.settings import FinetunedSettings

# The head reads the mean of all token states, and the states at these positions: the opening token
# and, with the default template, the left word's first token and the right word's last.
_TOKENS = [0, 1, -2]


class Network(nn.Module):
    """The classifier that is fine-tuned. `seed` draws the initial weights of its adapters."""

    # The mean and the standard deviation by which the head's inputs are standardised.
    centre: Tensor
    spread: Tensor

    def __init__(
        self, backbone: Backbone, settings: FinetunedSettings, labels: int, seed: int = 0
    ) -> None:
        from peft import LoraConfig, inject_adapter_in_model

        super().__init__()
        self.backbone, self.settings = backbone, settings
        self.lower, self.upper = split_layers(backbone, settings)
        self.cache: StateCache | None = None
        width = (len(_TOKENS) + 1) * self.upper.model.config.hidden_size
        rank = settings.rank
        adapters = LoraConfig(r=rank, lora_alpha=rank, target_modules=self.upper.linear_maps)
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            inject_adapter_in_model(adapters, self.upper)
            self.head = nn.Linear(width, labels)
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        # Dropout stays off in training too.
        self.to(backbone.transformer.network.device).eval()

    def stored_tensors(self) -> dict[str, Tensor]:
        """Return the tensors to save: the adapters, the head and the scaling of its inputs."""
        learnt = {name: w for name, w in self.named_parameters() if w.requires_grad}
        return learnt | {"centre": self.centre, "spread": self.spread}

    def restore(self, saved: Mapping[str, np.ndarray]) -> None:
        """Load the arrays of `stored_tensors`, and refuse them if they are of another shape."""
        for name, weight in self.stored_tensors().items():
            if name not in saved or saved[name].shape != weight.shape:
                raise LexrelError(f"the tuned weights do not fit the model's settings, at {name}")
            weight.detach().copy_(torch.tensor(saved[name]))

    def batches(self, pairs: Sequence[tuple[str, str]]) -> Iterator[tuple[list[int], TokenBatch]]:
        """Tokenize pairs into batches of one length, each with its pairs' indices."""
        template = self.settings.template
        texts = ([template.replace("{}", pair[side]) for pair in pairs] for side in (0, 1))
        return self.backbone.transformer.batches(*texts)

    def _encode(self, inputs: TokenBatch) -> Tensor:
        """Return the head's input for each text, before it is standardised."""
        frozen = self.cache.states(self.lower, inputs) if self.cache else self.lower(**inputs)
        states = self.upper(inputs_embeds=frozen)
        return torch.cat([states[:, _TOKENS].flatten(1), states.mean(dim=1)], dim=1)

    @torch.no_grad()
    def prepare_head(self, sample: Sequence[tuple[str, str]], shares: np.ndarray) -> None:
        """Standardise the head's inputs on a sample, and set its bias to the labels' log-priors."""
        encoded = torch.cat([self._encode(inputs) for _, inputs in self.batches(sample)])
        self.centre.copy_(encoded.mean(dim=0))
        self.spread.copy_(encoded.std(dim=0) + 1e-4)
        self.head.weight.zero_()
        self.head.bias.copy_(torch.tensor(shares).log())

    def forward(self, inputs: TokenBatch) -> Tensor:
        """Return the logits of a batch of tokenized pairs."""
        return self.head((self._encode(inputs) - self.centre) / self.spread)

    @torch.no_grad()
    def logits(self, pairs: Sequence[tuple[str, str]], inverses: list[int] | None) -> np.ndarray:
        """Return each pair's logits, averaged over both word orders if `inverses` is given.

        `inverses` holds the index of each label's inverse.
        """
        count = len(pairs)
        if inverses:
            pairs = [*pairs, *((right, left) for left, right in pairs)]
        logits = np.empty((len(pairs), self.head.out_features))
        for rows, inputs in self.batches(pairs):
            logits[rows] = self(inputs).cpu().numpy()
        return (logits[:count] + logits[count:, inverses]) / 2 if inverses else logits
