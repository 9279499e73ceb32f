"""The fine-tuning loop, which resumes from checkpoints and estimates how long it will take."""

import math
import time
from collections.abc import Iterator, Mapping
from importlib.metadata import version

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from lexrel.errors import Diverged
from lexrel.evaluation.metrics import likelihood, summary
from lexrel.files import cache_folder
from lexrel.fingerprint import code_digest, digest
from lexrel.models.core.base import State
from lexrel.models.core.calibrated import pool_logits, pooling_weights
from lexrel.models.core.task import Task
from lexrel.models.finetuned_parts.checkpoint import Checkpoint
from lexrel.models.finetuned_parts.epochs import Epochs
from lexrel.models.finetuned_parts.network import Network
from lexrel.pairs.table import Pairs, sides
from lexrel.process import MODEL_LOCK
from lexrel.progress import notify, progress_bar

# The learning rate rises linearly over this share of the run, and then falls linearly to zero.
WARM_UP = 0.1
# The number of pairs on which the scale of the head's inputs is measured.
HEAD_SAMPLE = 128
# On a small training set the batch size is lowered, but not below MIN_BATCH, so that an epoch has
# MIN_STEPS steps.
MIN_STEPS, MIN_BATCH = 32, 4
# The run's length is estimated, and shown, after this many steps.
STEPS_TO_TIME = 8


def _to_arrays(tensors: Mapping[str, Tensor]) -> State:
    return {name: tensor.detach().cpu().numpy().copy() for name, tensor in tensors.items()}


class Training:
    """One run of fine-tuning. Its checkpoint lies in the user's cache folder."""

    def __init__(
        self, network: Network, task: Task, train: Pairs, validation: Pairs, seed: int
    ) -> None:
        self.network, self.task, self.validation, self.seed = network, task, validation, seed
        self.settings = settings = network.settings
        self.epochs = Epochs(train, task, seed)
        self.batch_size = min(settings.batch_size, max(self.epochs.size // MIN_STEPS, MIN_BATCH))
        self.weights = [weight for weight in self.network.parameters() if weight.requires_grad]
        self.optimizer = torch.optim.AdamW(self.weights, fused=True)
        # Only a run with the same model, settings, data and code may resume from a checkpoint.
        decisive = settings.model_dump(exclude={"device", "model"})
        key = digest(
            [network.backbone.identity, decisive, task.model_dump()],
            [seed, train.rows(), validation.rows()],
            [code_digest(__name__), *map(version, ("peft", "torch", "transformers"))],
        )
        self.file = cache_folder() / "finetuning" / f"{key}.safetensors"
        self.saved = Checkpoint.load(self.file)
        self.resumed_cpu_seconds = sum(self.saved.cpu_seconds)

    @property
    def finished(self) -> bool:
        """Whether the run has reached `max_epochs` or has run out of patience."""
        return (
            self.saved.epochs >= self.settings.max_epochs
            or self.saved.epochs_since_best >= self.settings.patience
        )

    def _start_or_resume(self) -> None:
        """Prepare a new head, or else restore the checkpoint's weights and optimizer."""
        if not self.saved.epochs:
            with MODEL_LOCK:
                self.network.prepare_head(self.epochs[0][0][:HEAD_SAMPLE], self.epochs.shares)
            return
        self.network.restore(self.saved.latest)
        state = self.optimizer.state_dict()
        for key, array in self.saved.optimizer.items():
            number, _, name = key.partition("/")
            state["state"].setdefault(int(number), {})[name] = torch.tensor(array)
        self.optimizer.load_state_dict(state)

    def _train_epoch(self, epoch: int) -> Iterator[int]:
        """Train on each batch and yield its size. All texts of a batch have the same length."""
        pairs, targets = self.epochs[epoch]
        device = self.network.centre.device
        labels = torch.tensor(targets, device=device)
        correction = torch.tensor(self.epochs.correction, dtype=torch.float32, device=device)
        with MODEL_LOCK:
            # The network groups texts by their length, and each group is cut into even batches.
            batches = [
                ({name: ids[part] for name, ids in inputs.items()}, labels[rows][part])
                for rows, inputs in self.network.batches(pairs)
                for part in np.array_split(range(len(rows)), math.ceil(len(rows) / self.batch_size))
            ]
        order = np.random.default_rng([self.seed, epoch, 1]).permutation(len(batches))
        for step, (inputs, gold) in enumerate(batches[number] for number in order):
            done = (epoch + (step + 0.5) / len(batches)) / self.settings.max_epochs
            scale = min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            self.optimizer.param_groups[0]["lr"] = self.settings.learning_rate * scale
            with MODEL_LOCK:
                logits = self.network(inputs) + correction
                loss = nn.functional.cross_entropy(logits, gold, reduction="sum")
                (loss / self.batch_size).backward()
            if not nn.utils.clip_grad_norm_(self.weights, 1.0).isfinite():
                raise Diverged("training diverged; lower learning_rate")
            self.optimizer.step()
            self.optimizer.zero_grad()
            yield len(gold)

    def _validate(self) -> None:
        """Record the epoch's validation score, and its likelihood after calibration.

        The likelihood picks the best epoch, because F1 is too noisy on few pairs.
        """
        saved, targets = self.saved, self.task.targets(self.validation)
        with MODEL_LOCK:
            logits = self.network.logits(sides(self.validation), self.task.inverse_permutation)
        probabilities = pool_logits(pooling_weights(logits[None], targets), logits[None])
        scores = summary(targets, probabilities.argmax(axis=1), probabilities, self.task.objective)
        saved.likelihoods.append(likelihood(targets, probabilities))
        saved.scores.append(scores[self.task.metric])

    def _save_checkpoint(self, cpu_seconds: float) -> None:
        """Record the epoch that has just been validated, and write the checkpoint."""
        saved, state = self.saved, self.optimizer.state_dict()["state"]
        saved.cpu_seconds.append(cpu_seconds)
        saved.latest = _to_arrays(self.network.stored_tensors())
        if saved.epochs_since_best == 0:
            saved.best = saved.latest
        saved.optimizer = _to_arrays({f"{n}/{k}": v for n in state for k, v in state[n].items()})
        if self.finished:
            saved.latest, saved.optimizer = {}, {}
        saved.save(self.file)

    def run(self) -> Checkpoint:
        """Train for the epochs that remain, and return the final checkpoint."""
        saved, max_epochs, size = self.saved, self.settings.max_epochs, self.epochs.size
        if self.finished:
            notify(f"this fine-tuning was done before, and is taken from {self.file}")
            return saved
        if saved.epochs:
            notify(f"resuming after epoch {saved.epochs}")
        self._start_or_resume()
        total, start, steps = (max_epochs - saved.epochs) * size, time.monotonic(), 0
        with progress_bar("fine-tuning", total, "pair") as bar:
            while not self.finished:
                began = time.process_time()
                for pairs in self._train_epoch(saved.epochs):
                    bar.update(pairs)
                    steps += 1
                    if steps == STEPS_TO_TIME:
                        left = tqdm.format_interval((time.monotonic() - start) * total / bar.n)
                        notify(
                            f"fine-tuning on {self.network.centre.device.type}: at most "
                            f"{max_epochs} epochs of {size:,} pairs, in about {left}"
                        )
                self._validate()
                self._save_checkpoint(time.process_time() - began)
                score = saved.scores[-1]
                notify(f"epoch {saved.epochs}: validation {self.task.metric} {score:.3f}")
        return saved
