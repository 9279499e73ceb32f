"""A pretrained cross-encoder, fine-tuned on the pairs with low-rank adapters (LoRA)."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from lexrel.encoders.device import torch_device
from lexrel.errors import LexrelError
from lexrel.models.core.base import pack_words, unpack_words
from lexrel.models.core.calibrated import CalibratedModel
from lexrel.models.core.features import Features
from lexrel.models.core.registry import Architecture
from lexrel.models.finetuned_parts.backbone import Backbone, Memo
from lexrel.models.finetuned_parts.network import Network
from lexrel.models.finetuned_parts.settings import FinetunedSettings
from lexrel.models.finetuned_parts.training import Training
from lexrel.pairs.table import Pairs, sides
from lexrel.process import MODEL_LOCK

MIN_TRAINING_PAIRS = 5


class Finetuned(CalibratedModel[FinetunedSettings]):
    settings_type = FinetunedSettings
    spaces = ()
    stacks_seeds = True
    # A cache of the frozen layers' outputs, which the seeds of one `fit_seeds` call share. A loaded
    # model has none, so that its memory does not grow as it predicts.
    _memo: Memo | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {k: value for k, value in self.__dict__.items() if k not in ("network", "_memo")}

    @property
    def tuned_models(self) -> tuple[str, ...]:
        return (self.settings.model,)

    @property
    def device(self) -> str:
        return torch_device(self.settings.device)

    def _base(self, name: str) -> Backbone:
        if name.startswith(("/", ".")) and not Path(name).is_dir():
            raise LexrelError(f"there is no folder {name}, which should hold the pretrained model")
        return Backbone(name, self.settings.device)

    @cached_property
    def network(self) -> Network:
        identity = unpack_words(self.state["base"])
        base = self._base(identity[0])
        if base.identity != identity:
            raise LexrelError(f"{identity[0]} has changed since this model was tuned from it")
        network = Network(base, self.settings, len(self.task.labels))
        network.restore({name.removeprefix("network."): v for name, v in self.state.items()})
        network.memo = self._memo
        return network

    def check(self, train: Pairs, validation: Pairs) -> None:
        counts = Counter(train["label"])
        rarest = min(self.task.labels, key=lambda label: counts[label])
        if counts[rarest] < MIN_TRAINING_PAIRS:
            raise LexrelError(
                f"too few pairs: '{rarest}' has {counts[rarest]} to train on, and fine-tuning "
                f"needs {MIN_TRAINING_PAIRS} of each label"
            )
        if validation.is_empty():
            raise LexrelError("fine-tuning needs validation pairs, to stop and to calibrate on")
        with MODEL_LOCK:
            Network(self._base(self.settings.model), self.settings, len(self.task.labels))

    def learn(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        base = self._base(self.settings.model)
        memo = self._memo or Memo()
        training = Training(base, self.settings, self.task, (train, validation), seed, memo)
        outcome = training.run()
        self.resumed_cpu_seconds = training.resumed_cpu_seconds
        self.state = {f"network.{name}": array for name, array in outcome.best.items()}
        self.state |= {"base": pack_words(base.identity), "history": np.array(outcome.scores)}
        self.__dict__.pop("network", None)

    def fit_seeds(
        self, train: Pairs, validation: Pairs, features: Features, seeds: Sequence[int]
    ) -> list[Self]:
        models = [type(self)(self.architecture, self.settings, self.task) for _ in seeds]
        memo = Memo()
        for model, seed in zip(models, seeds, strict=True):
            model._memo = memo
            model.fit(train, validation, features, seed)
        return models

    def opinions(self, pairs: Pairs, features: Features) -> np.ndarray:
        with MODEL_LOCK:
            return self.network.logits(sides(pairs), self.task.mirror)[None]


ARCHITECTURES = {"finetuned": Architecture(Finetuned)}
