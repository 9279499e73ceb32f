"""Fusion: kernel ridge regression on word vectors, spelling and NLI states, then calibration.

A calibration head is a softmax regression that turns the ridge's scores into probabilities. The
ridge is more reliable on words that it was trained on, so there are two heads. Both are fitted on
held-out predictions for training pairs:

- The head for known pairs is fitted on predictions that leave out only the pair itself.
- The head for new pairs is fitted on predictions that leave out every pair that shares a word with
  it. It is used for pairs that the training set says nothing about.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from lexrel.models.core.base import Model, pack_words, under_prefix, unpack_words
from lexrel.models.core.features import Features
from lexrel.models.core.registry import Architecture
from lexrel.models.fusion_parts.blocks import BlockMaker
from lexrel.models.fusion_parts.calibration import apply_head, expected_best_threshold, fit_head
from lexrel.models.fusion_parts.kernel import pair_kernel
from lexrel.models.fusion_parts.ridge import Ridge
from lexrel.models.fusion_parts.settings import FusionSettings
from lexrel.models.fusion_parts.signed_graph import held_out_path_features, path_features
from lexrel.pairs.table import Pairs, sides, vocabulary
from lexrel.vectors.table import Matrix

# The kernel is computed for this many pairs at a time, to bound the memory that it takes.
CHUNK = 1024
# A pair is not used to fit the head for new pairs if its two words occur in more training pairs
# than this, because leaving them all out would take more than linear time.
MAX_LEFT_OUT = 500
# With fewer pairs than this, no separate head is fitted and no two heads are compared.
MIN_CALIBRATION_PAIRS = 10
# Maps the weight of each kernel term to the settings that affect only that term.
_SETTINGS_OF_TERMS = {
    "product_weight": ("product_sharpness",),
    "scalar_weight": ("scalar_sharpness", "shape"),
    "state_weight": ("state_sharpness",),
}


class Fusion(Model[FusionSettings]):
    """Kernel ridge regression on pairs, for any number of labels or for ratings.

    In `state`, the head for known pairs is named "head.met" and the other "head.new".
    """

    settings_type = FusionSettings
    needs_validation = False
    takes_ratings = True

    @property
    def spaces(self) -> tuple[str, ...]:
        """The spaces that the settings name."""
        return self.settings.spaces

    @property
    def uses_cross_encoder(self) -> bool:
        """True for `fusion`, and False for `fusion-lite`."""
        return self.settings.cross_encoder

    def idle_settings(self) -> dict[str, str]:
        """List the settings of kernel terms that are switched off or that this task lacks."""
        idle: dict[str, str] = {}
        for weight, within_term in _SETTINGS_OF_TERMS.items():
            if getattr(self.settings, weight) == 0:
                idle |= dict.fromkeys(within_term, f"{weight} is 0")
        if not self.settings.cross_encoder:
            idle |= dict.fromkeys(("state_weight", "state_sharpness"), "it reads no cross-encoder")
        if self.task.symmetric:
            idle["single_weight"] = "the order of a pair's words does not matter in this task"
        if not (self.task.symmetric and self.task.binary):
            idle["graph"] = "the graph needs a task of two symmetric labels"
        return idle

    def varies_with_seed(self, train: Pairs) -> bool:
        """The seed matters only if the landmarks or the calibration pairs are a random sample."""
        return len(train) > min(self.settings.landmarks, self.settings.calibration_pairs)

    @property
    def _inverses(self) -> list[int] | None:
        """The index of each label's inverse, if the task is directed and all inverses are known.

        Pairs are then also learnt and predicted in reverse order.
        """
        return None if self.task.symmetric else self.task.inverse_permutation

    @property
    def _uses_graph(self) -> bool:
        return self.settings.graph and self.task.symmetric and self.task.binary

    def fit(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        """Fit the ridge, the two heads and, for two labels, the threshold."""
        random = np.random.default_rng(seed if self.varies_with_seed(train) else 0)
        self.state = {"vocabulary": pack_words(vocabulary(train))}
        targets = self.fit_targets(train)
        word_ids, id_count = self._word_ids(train)
        ridge = self._fit_ridge(train, targets, features, random)
        sample = random.permutation(len(train))[: self.settings.calibration_pairs]

        inputs = scores = self._held_out_scores(ridge, [[row] for row in sample], len(train))
        if self._uses_graph:
            # An edge's sign is +1 for the first label and -1 for the second.
            edges = np.column_stack([word_ids, 1 - 2 * targets[:, 1]]).astype(np.int32)
            self.state["edges"] = edges
            inputs = np.hstack([scores, held_out_path_features(edges, id_count, sample)])
        self.state["head.met"] = self._fit_head(inputs, targets[sample])

        # If too few pairs can be left out with their neighbours, the scores above serve instead.
        groups = _rows_sharing_a_word(word_ids, sample)
        if len(groups) >= MIN_CALIBRATION_PAIRS:
            scores = self._held_out_scores(ridge, groups, len(train))
            sample = np.array([rows[0] for rows in groups])
        self.state["head.new"] = self._fit_head(scores, targets[sample])
        if self.task.binary:
            positive = apply_head(self.state["head.new"], scores)[:, 1]
            threshold = expected_best_threshold(positive, self.task.objective)
            self.state["threshold"] = np.array([threshold])
        self.state["always_met"] = np.array([self._prefers_known_head(validation, features)])

    def probabilities(self, pairs: Pairs, features: Features) -> np.ndarray:
        """Return each pair's probabilities from the head that suits it."""
        if_known, if_new, known = self._apply_heads(pairs, features)
        return np.where(known[:, None] | self.state["always_met"], if_known, if_new)

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """With two labels, use the threshold that has the best expected score."""
        if not self.task.binary:
            return super().decide(probabilities)
        return (probabilities[:, 1] > self.state["threshold"]).astype(np.int64)

    def _word_ids(self, pairs: Pairs) -> tuple[np.ndarray, int]:
        """Return the indices of each pair's two words, and the number of possible indices.

        All words that were not in the training pairs share the last index.
        """
        index = {word: row for row, word in enumerate(unpack_words(self.state["vocabulary"]))}
        unknown = len(index)
        word_ids = [[index.get(word, unknown) for word in pair] for pair in sides(pairs)]
        return np.array(word_ids), unknown + 1

    def _kernel_chunks(self, pairs: Pairs, features: Features) -> Iterator[Matrix]:
        """Yield the kernel between pairs and landmarks, as (word orders, pairs, landmarks).

        If labels have inverses, there is a second word order, which is the reversed pair.
        """
        stored = under_prefix("landmarks.", self.state)
        landmarks = {name: block.astype(np.float32) for name, block in stored.items()}
        for chunk in pairs.iter_slices(CHUNK):
            orders = [BlockMaker(self.state, self.settings).blocks(chunk, features)]
            if self._inverses:
                orders.append({name: block[:, ::-1] for name, block in orders[0].items()})
            symmetric = self.task.symmetric
            yield np.stack([pair_kernel(b, landmarks, self.settings, symmetric) for b in orders])

    def _fit_ridge(
        self, train: Pairs, targets: Matrix, features: Features, random: np.random.Generator
    ) -> Ridge:
        """Choose the landmarks, fit the ridge, and store both.

        If labels have inverses, the ridge's examples are the training pairs followed by the same
        pairs reversed, and about half of the landmarks are reversed pairs.
        """
        chosen = np.sort(random.permutation(len(train))[: self.settings.landmarks])
        flip = (random.random(len(chosen)) < 0.5) & bool(self._inverses)
        landmarks = BlockMaker(self.state, self.settings).blocks(train[chosen], features)
        for name, block in landmarks.items():
            block[flip] = block[flip, ::-1]
            self.state[f"landmarks.{name}"] = block.astype(np.float16)
        orders = [targets, targets[:, self._inverses]] if self._inverses else [targets]
        kernel = np.empty((len(orders), len(train), len(chosen)), dtype=np.float32)
        for number, chunk in enumerate(self._kernel_chunks(train, features)):
            kernel[:, number * CHUNK : (number + 1) * CHUNK] = chunk
        targets = np.concatenate(orders)
        centred = targets - targets.mean(axis=0)
        rows = np.where(flip, chosen + len(train), chosen)  # The landmarks, among the examples.
        ridge = Ridge(kernel.reshape(-1, len(chosen)), rows, centred, self.settings.penalty)
        self.state["coefficients"] = ridge.coefficients
        return ridge

    def _held_out_scores(self, ridge: Ridge, groups: list[list[int]], size: int) -> np.ndarray:
        """Score each group's first training pair as if the whole group had been left out.

        `size` is the number of training pairs. A pair's reverse lies that many rows after it among
        the ridge's examples, and is left out with it.
        """
        if not self._inverses:
            return ridge.held_out(map(np.array, groups))
        forward = ridge.held_out(np.add.outer([0, size], rows).ravel() for rows in groups)
        backward = ridge.held_out(np.add.outer([size, 0], rows).ravel() for rows in groups)
        return (forward + backward[:, self._inverses]) / 2

    def _fit_head(self, inputs: np.ndarray, targets: Matrix) -> np.ndarray:
        """Fit a calibration head, on both word orders if labels have inverses.

        The probabilities of (b, a) are then exactly those of (a, b) with each label inverted.
        """
        if self._inverses:
            inputs = np.concatenate([inputs, inputs[:, self._inverses]])
            targets = np.concatenate([targets, targets[:, self._inverses]])
        return fit_head(inputs, targets)

    def _prefers_known_head(self, validation: Pairs, features: Features) -> bool:
        """Whether the head for known pairs does better even on validation pairs that are new.

        In a random split, the lack of a graph path can itself be evidence about a pair's label.
        """
        if not self._uses_graph or validation.is_empty():
            return False
        if_known, if_new, known = self._apply_heads(validation, features)
        rows = np.flatnonzero(~known)
        true_labels = rows, self.task.targets(validation)[rows]
        is_better = np.log(if_known[true_labels]).sum() > np.log(if_new[true_labels]).sum()
        return len(rows) >= MIN_CALIBRATION_PAIRS and is_better

    def _apply_heads(self, pairs: Pairs, features: Features) -> tuple[np.ndarray, ...]:
        """Return the probabilities of the heads for known and new pairs, and which pairs are known.

        A pair is known if a graph path joins its words or, without the graph, if one of its words
        was in the training pairs.
        """
        chunks = self._kernel_chunks(pairs, features)
        orders = np.concatenate([kernel @ self.state["coefficients"] for kernel in chunks], axis=1)
        scores = (orders[0] + orders[1][:, self._inverses]) / 2 if self._inverses else orders[0]
        word_ids, id_count = self._word_ids(pairs)
        inputs, known = scores, (word_ids < id_count - 1).any(axis=1)
        if self._uses_graph:
            # A head that was fitted on a dense graph relies on the path features alone, so it is
            # used only for pairs that a path joins.
            paths = path_features(self.state["edges"], id_count, word_ids)
            inputs, known = np.hstack([scores, paths]), paths.any(axis=1)
        if_known = apply_head(self.state["head.met"], inputs)
        return if_known, apply_head(self.state["head.new"], scores), np.asarray(known)


def _rows_sharing_a_word(word_ids: np.ndarray, sample: np.ndarray) -> list[list[int]]:
    """For each sampled row, list that row and then the other rows that share a word with it."""
    rows_of = defaultdict(set)
    for row, pair in enumerate(word_ids.tolist()):
        for word in pair:
            rows_of[word].add(row)
    return [
        [row, *sorted((rows_of[left] | rows_of[right]) - {row})]
        for row, (left, right) in zip(sample.tolist(), word_ids[sample].tolist(), strict=True)
        if len(rows_of[left]) + len(rows_of[right]) <= MAX_LEFT_OUT
    ]


ARCHITECTURES = {
    "fusion": Architecture(Fusion, {"cross_encoder": True}),
    "fusion-lite": Architecture(Fusion, {"cross_encoder": False}),
}
