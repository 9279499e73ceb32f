"""Fusion: kernel ridge regression on word vectors, spelling and NLI states, then calibration.

The regression is more reliable on words that it was trained on, so there are two calibration heads.
Both are fitted on held-out predictions for training pairs. The head "met" leaves out only the pair
itself. The head "new" leaves out every pair that shares a word with it, and is used for pairs that
the training set says nothing about.
"""

from collections import defaultdict

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt

from lexrel.models.core.base import Model, pack_words, unpack_words
from lexrel.models.core.features import Features
from lexrel.models.core.registry import Architecture
from lexrel.models.fusion_parts.blocks import BlockMaker, flipped
from lexrel.models.fusion_parts.calibration import apply_head, expected_best_threshold, fit_head
from lexrel.models.fusion_parts.kernel import Blocks, KernelSettings, pair_kernel
from lexrel.models.fusion_parts.ridge import Ridge
from lexrel.models.fusion_parts.signed_graph import path_features
from lexrel.pairs.table import Pairs, sides, vocabulary
from lexrel.vectors.table import Matrix

CHUNK = 1024
GRAPH_FOLDS = 20
# A pair is not used to fit the head "new" if its two words occur in more training pairs than this,
# because leaving them all out would take more than linear time.
MAX_LEFT_OUT = 500
MIN_CALIBRATION_PAIRS = 10
# Maps the weight of each kernel term to the settings that affect only that term.
_SETTINGS_OF_TERMS = {
    "product_weight": ("product_sharpness",),
    "scalar_weight": ("scalar_sharpness", "shape"),
    "state_weight": ("state_sharpness",),
}


class FusionSettings(KernelSettings):
    spaces: tuple[str, ...] = Field(("words", "encoder"), min_length=1)
    cross_encoder: bool = True
    shape: bool = True
    graph: bool = True
    components: PositiveInt | None = None
    landmarks: PositiveInt = 4096
    penalty: PositiveFloat = 0.02
    calibration_pairs: PositiveInt = 4096


class Fusion(Model[FusionSettings]):
    settings_type = FusionSettings
    needs_validation = False
    takes_ratings = True

    @property
    def spaces(self) -> tuple[str, ...]:
        return self.settings.spaces

    @property
    def uses_cross_encoder(self) -> bool:
        return self.settings.cross_encoder

    def idle_settings(self) -> dict[str, str]:
        idle: dict[str, str] = {}
        for weight, within_term in _SETTINGS_OF_TERMS.items():
            if getattr(self.settings, weight) == 0:
                idle |= dict.fromkeys(within_term, f"{weight} is 0")
        if not self.settings.cross_encoder:
            idle |= dict.fromkeys(("state_weight", "state_sharpness"), "it reads no cross-encoder")
        if self.task.symmetric:
            idle["single_weight"] = "the order of a pair's words does not matter in this task"
        if not self._has_signed_labels:
            idle["graph"] = "the graph needs a task of two symmetric labels"
        return idle

    def varies_with_seed(self, train: Pairs) -> bool:
        """The seed matters only if the landmarks or the calibration pairs are a random sample."""
        return len(train) > min(self.settings.landmarks, self.settings.calibration_pairs)

    @property
    def _inverse_labels(self) -> list[int] | None:
        """The index of each label's inverse, if the task is directed and all inverses are known.

        Pairs are then also learnt and predicted in reverse order.
        """
        return None if self.task.symmetric else self.task.mirror

    @property
    def _has_signed_labels(self) -> bool:
        return self.task.symmetric and self.task.binary

    @property
    def _uses_graph(self) -> bool:
        return self.settings.graph and self._has_signed_labels

    def _blocks(self, pairs: Pairs, features: Features) -> Blocks:
        chosen = self.settings
        maker = BlockMaker(
            self.state, chosen.spaces, chosen.cross_encoder, chosen.shape, chosen.components
        )
        # Landmarks are stored in half precision. Unless all pairs are rounded alike, the
        # landmarks' kernel matrix is not positive definite.
        blocks = maker.blocks(pairs, features)
        return {name: block.astype(np.float16).astype(np.float32) for name, block in blocks.items()}

    def _keep_landmarks(self, pairs: Pairs, features: Features, flip: np.ndarray) -> None:
        for name, block in self._blocks(pairs, features).items():
            block[flip] = block[flip, ::-1]
            self.state[f"landmarks.{name}"] = block.astype(np.float16)

    def _landmarks(self) -> Blocks:
        return {
            name.removeprefix("landmarks."): block.astype(np.float32)
            for name, block in self.state.items()
            if name.startswith("landmarks.")
        }

    def _kernels(self, pairs: Pairs, features: Features, landmarks: Blocks) -> Matrix:
        """Return the kernel between pairs and landmarks, as (word orders, pairs, landmarks).

        If labels have inverses, there is a second word order, which is the reversed pair.
        """
        blocks = self._blocks(pairs, features)
        ways = [blocks, flipped(blocks)] if self._inverse_labels else [blocks]
        return np.stack(
            [pair_kernel(w, landmarks, self.settings, self.task.symmetric) for w in ways]
        )

    def _fit_ridge(
        self, train: Pairs, truth: Matrix, features: Features, random: np.random.Generator
    ) -> Ridge:
        chosen = np.sort(random.permutation(len(train))[: self.settings.landmarks])
        flip = (random.random(len(chosen)) < 0.5) & bool(self._inverse_labels)
        self._keep_landmarks(train[chosen], features, flip)
        landmarks = self._landmarks()
        ways = [truth, truth[:, self._inverse_labels]] if self._inverse_labels else [truth]
        kernel = np.empty((len(ways), len(train), len(chosen)), dtype=np.float32)
        for at in range(0, len(train), CHUNK):
            kernel[:, at : at + CHUNK] = self._kernels(train[at : at + CHUNK], features, landmarks)
        targets = np.concatenate(ways)
        ridge = Ridge(
            kernel.reshape(-1, len(chosen)),
            chosen + flip * len(train),
            targets - targets.mean(axis=0),
            self.settings.penalty,
        )
        self.state["coefficients"] = ridge.coefficients
        return ridge

    def _held_out(self, ridge: Ridge, groups: list[list[int]], size: int) -> np.ndarray:
        if not self._inverse_labels:
            return ridge.held_out(map(np.array, groups))
        forward = ridge.held_out(np.add.outer([0, size], rows).ravel() for rows in groups)
        backward = ridge.held_out(np.add.outer([size, 0], rows).ravel() for rows in groups)
        return (forward + backward[:, self._inverse_labels]) / 2

    def _fit_head(self, inputs: np.ndarray, truth: Matrix) -> np.ndarray:
        if inverse := self._inverse_labels:
            # Fit the head on both word orders, so that the probabilities of (b, a) are exactly
            # those of (a, b) with each label inverted.
            inputs = np.concatenate([inputs, inputs[:, inverse]])
            truth = np.concatenate([truth, truth[:, inverse]])
        return fit_head(inputs, truth)

    def _numbered(self, pairs: Pairs) -> tuple[np.ndarray, int]:
        """Return the indices of each pair's two words, and the number of possible indices.

        All words that were not in the training pairs share the last index.
        """
        number = {word: row for row, word in enumerate(unpack_words(self.state["vocabulary"]))}
        rows = sides(pairs)
        new = len(number)
        return np.array([[number.get(word, new) for word in row] for row in rows]), new + 1

    def _held_out_paths(self, rows: np.ndarray, words: int) -> np.ndarray:
        edges = self.state["edges"]
        folds = np.array_split(rows, min(GRAPH_FOLDS, len(rows)))
        return np.concatenate(
            [
                path_features(np.delete(edges, fold, axis=0), words, edges[fold, :2])
                for fold in folds
            ]
        )

    def fit(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        random = np.random.default_rng(seed if self.varies_with_seed(train) else 0)
        self.state = {"vocabulary": pack_words(vocabulary(train))}
        truth, (ends, words) = self.fit_targets(train), self._numbered(train)
        ridge = self._fit_ridge(train, truth, features, random)
        sample = random.permutation(len(train))[: self.settings.calibration_pairs]

        inputs = self._held_out(ridge, [[row] for row in sample], len(train))
        self.state["head.new"] = self._fit_head(inputs, truth[sample])
        met = inputs
        if self._uses_graph:
            self.state["edges"] = np.column_stack([ends, 1 - 2 * truth[:, 1]]).astype(np.int32)
            met = np.hstack([inputs, self._held_out_paths(sample, words)])
        self.state["head.met"] = self._fit_head(met, truth[sample])

        if len(groups := _sharing_a_word(ends, sample)) >= MIN_CALIBRATION_PAIRS:
            inputs = self._held_out(ridge, groups, len(train))
            self.state["head.new"] = self._fit_head(inputs, truth[[rows[0] for rows in groups]])
        if self.task.binary:
            positive = apply_head(self.state["head.new"], inputs)[:, 1]
            threshold = expected_best_threshold(positive, self.task.objective)
            self.state["threshold"] = np.array([threshold])
        self.state["always_met"] = np.array([self._prefers_met(validation, features)])

    def _prefers_met(self, validation: Pairs, features: Features) -> bool:
        """Whether the head "met" is better on validation even for pairs that no graph path joins.

        In a random split, the lack of a path can itself be evidence about a pair's label.
        """
        if not self._uses_graph or validation.is_empty():
            return False
        *by_head, known = self._by_head(validation, features)
        rows = np.flatnonzero(~known)
        met, new = (np.log(p[rows, self.task.targets(validation)[rows]]).sum() for p in by_head)
        return len(rows) >= MIN_CALIBRATION_PAIRS and met > new

    def _by_head(self, pairs: Pairs, features: Features) -> tuple[np.ndarray, ...]:
        """Return the probabilities of the heads "met" and "new", and a mask of the known pairs.

        A pair is known if a graph path joins its words or, without the graph, if one of its words
        was in the training pairs.
        """
        landmarks = self._landmarks()
        ways = np.concatenate(
            [
                self._kernels(chunk, features, landmarks) @ self.state["coefficients"]
                for chunk in pairs.iter_slices(CHUNK)
            ],
            axis=1,
        )
        scores = (ways[0] + ways[1][:, self._inverse_labels]) / 2 if len(ways) == 2 else ways[0]
        ends, words = self._numbered(pairs)
        inputs, known = scores, (ends < words - 1).any(axis=1)
        if self._uses_graph:
            # A head that was fitted on a dense graph relies on the path features alone, so it is
            # used only for pairs that a path joins.
            paths = path_features(self.state["edges"], words, ends)
            inputs, known = np.hstack([scores, paths]), paths.any(axis=1)
        met = apply_head(self.state["head.met"], inputs)
        return met, apply_head(self.state["head.new"], scores), np.asarray(known)

    def probabilities(self, pairs: Pairs, features: Features) -> np.ndarray:
        met, new, known = self._by_head(pairs, features)
        return np.where(known[:, None] | self.state["always_met"], met, new)

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        if not self.task.binary:
            return super().decide(probabilities)
        return (probabilities[:, 1] > self.state["threshold"]).astype(np.int64)


def _sharing_a_word(ends: np.ndarray, sample: np.ndarray) -> list[list[int]]:
    """For each sampled row, list that row and then the other rows that share a word with it."""
    rows_of = defaultdict(set)
    for row, pair in enumerate(ends.tolist()):
        for word in pair:
            rows_of[word].add(row)
    return [
        [row, *sorted((rows_of[left] | rows_of[right]) - {row})]
        for row, (left, right) in zip(sample.tolist(), ends[sample].tolist(), strict=True)
        if len(rows_of[left]) + len(rows_of[right]) <= MAX_LEFT_OUT
    ]


ARCHITECTURES = {
    "fusion": Architecture(Fusion, {"cross_encoder": True}),
    "fusion-lite": Architecture(Fusion, {"cross_encoder": False}),
}
