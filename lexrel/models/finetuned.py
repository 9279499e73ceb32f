"""A pretrained cross-encoder, fine-tuned on the pairs with low-rank adapters (LoRA)."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from lexrel.encoders.device import torch_device
from lexrel.errors import LexrelError
from lexrel.models.core.base import pack_words, under_prefix, unpack_words, with_prefix
from lexrel.models.core.calibrated import CalibratedModel
from lexrel.models.core.features import Features
from lexrel.models.core.registry import Architecture
from lexrel.models.finetuned_parts.backbone import Backbone, StateCache
from lexrel.models.finetuned_parts.network import Network
from lexrel.models.finetuned_parts.settings import FinetunedSettings
from lexrel.models.finetuned_parts.training import Training
from lexrel.pairs.table import Pairs, sides
from lexrel.process import MODEL_LOCK

# Fine-tuning is refused if any label has fewer training pairs than this.
MIN_TRAINING_PAIRS = 5


class Finetuned(CalibratedModel[FinetunedSettings]):
    """A fine-tuned transformer. It stores its adapters and head, and the name of the original."""

    settings_type = FinetunedSettings
    spaces = ()
    stacks_seeds = True
    # A cache of the frozen layers' outputs, which the seeds of one `fit_seeds` call share. A loaded
    # model has none, so that its memory does not grow as it predicts.
    _cache: StateCache | None = None

    def __getstate__(self) -> dict[str, Any]:
        """Leave the network and its cache out of pickles, since both can be rebuilt."""
        return {k: value for k, value in self.__dict__.items() if k not in ("network", "_cache")}

    @property
    def tuned_models(self) -> tuple[str, ...]:
        """The one transformer that the settings name."""
        return (self.settings.model,)

    @property
    def device(self) -> str:
        """A GPU if there is a working one, unless the settings or `LEXREL_DEVICE` say otherwise."""
        return torch_device(self.settings.device)

    def _backbone(self, name: str) -> Backbone:
        if name.startswith(("/", ".")) and not Path(name).is_dir():
            raise LexrelError(f"there is no folder {name}, which should hold the pretrained model")
        return Backbone(name, self.settings.device)

    def _untrained_network(self, seed: int) -> Network:
        """Load the transformer that the settings name, and add new adapters and a head to it."""
        backbone = self._backbone(self.settings.model)
        with MODEL_LOCK:
            return Network(backbone, self.settings, len(self.task.labels), seed)

    @cached_property
    def network(self) -> Network:
        """The network with its stored weights. The pretrained model must not have changed."""
        identity = unpack_words(self.state["base"])
        backbone = self._backbone(identity[0])
        if backbone.identity != identity:
            raise LexrelError(f"{identity[0]} has changed since this model was tuned from it")
        network = Network(backbone, self.settings, len(self.task.labels))
        network.restore(under_prefix("network.", self.state))
        network.cache = self._cache
        return network

    def check(self, train: Pairs, validation: Pairs) -> None:
        """Refuse too few pairs, or a transformer that cannot be loaded or fine-tuned."""
        counts = Counter(train["label"])
        rarest = min(self.task.labels, key=lambda label: counts[label])
        if counts[rarest] < MIN_TRAINING_PAIRS:
            raise LexrelError(
                f"too few pairs: '{rarest}' has {counts[rarest]} to train on, and fine-tuning "
                f"needs {MIN_TRAINING_PAIRS} of each label"
            )
        if validation.is_empty():
            raise LexrelError("fine-tuning needs validation pairs, to stop and to calibrate on")
        self._untrained_network(seed=0)

    def learn(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        """Fine-tune, or resume an interrupted run, and keep the best epoch's weights."""
        network = self._untrained_network(seed)
        network.cache = self._cache or StateCache()
        training = Training(network, self.task, train, validation, seed)
        checkpoint = training.run()
        self.resumed_cpu_seconds = training.resumed_cpu_seconds
        self.state = with_prefix("network.", checkpoint.best)
        self.state["base"] = pack_words(network.backbone.identity)
        self.state["history"] = np.array(checkpoint.scores)
        self.__dict__.pop("network", None)

    def fit_seeds(
        self, train: Pairs, validation: Pairs, features: Features, seeds: Sequence[int]
    ) -> list[Self]:
        """Fit the seeds in turn, running the frozen layers only once on each text."""
        models = [self.untrained() for _ in seeds]
        cache = StateCache()
        for model, seed in zip(models, seeds, strict=True):
            model._cache = cache
            model.fit(train, validation, features, seed)
        return models

    def opinions(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Return the network's logits, as those of an ensemble of one."""
        with MODEL_LOCK:
            return self.network.logits(sides(pairs), self.task.inverse_permutation)[None]


ARCHITECTURES = {"finetuned": Architecture(Finetuned)}
