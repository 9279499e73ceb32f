"""A trained model together with its vectors: what people load, ask and save."""

import io
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from lexrel.api.destination import check_destination
from lexrel.api.given import asked_pairs
from lexrel.api.inputs import carry_sources, open_checked, pinned, read_sources
from lexrel.api.neighbours import WordIndex, embed_many
from lexrel.encoders.device import check_device
from lexrel.errors import LexrelError
from lexrel.files import atomic, claim, recover
from lexrel.models.core.base import Model
from lexrel.models.core.features import Features, Sources
from lexrel.models.core.storage import DESCRIPTION, TRAINING_PAIRS, load_stored, save_model
from lexrel.pairs.table import Pairs
from lexrel.pairs.terms import check_term
from lexrel.process import MODEL_LOCK
from lexrel.settings import unknown
from lexrel.vectors.table import Vectors, VectorSource

READY = Path(__file__).parent.parent / "ready"
WORD_INDEX = "words.safetensors"
CHUNK = 1024
NEAR_WORDS = 100
# A pool sends a model anew with each task, and its vectors should be opened once.
_LAST_UNPICKLED: dict[tuple[str, str | None], Features] = {}


@dataclass(frozen=True)
class Prediction:
    left: str
    right: str
    relation: str
    probability: float
    probabilities: dict[str, float]


class Relator:
    """Safe to share among threads, to pickle, and to use after a fork."""

    def __init__(
        self,
        model: Model,
        inputs: Sources,
        pairs: Pairs | bytes,
        spellings: Mapping[str, str] = {},
        device: str | None = None,
    ) -> None:
        self.model = model
        self.inputs = inputs
        # Each relation as its owner spelt it.
        self.spellings = {label: spellings.get(label, label) for label in self.relations}
        self.device = device or getattr(model.settings, "device", None)
        self._pairs = pairs
        self._features: Features | None = None
        self._words: WordIndex | None = None
        self._unpickled = False

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_features": None, "_words": None, "_unpickled": True}

    @property
    def pairs(self) -> Pairs:
        """What it was trained on."""
        if isinstance(stored := self._pairs, bytes):
            try:
                stored = pl.read_parquet(io.BytesIO(stored), columns=["left", "right", "label"])
            except (OSError, pl.exceptions.PolarsError) as error:
                raise LexrelError(f"the model's {TRAINING_PAIRS} is damaged: {error}") from None
            self._pairs = stored
        return stored

    @property
    def features(self) -> Features:
        with MODEL_LOCK:
            if self._features is None:
                key = self.inputs.model_dump_json(), self.device
                kept = _LAST_UNPICKLED if self._unpickled else {}
                self._features = kept.get(key) or open_checked(self.model, self.inputs, self.device)
                kept.clear()
                kept[key] = self._features
            return self._features

    @property
    def relations(self) -> tuple[str, ...]:
        return self.model.task.labels

    @property
    def word_vectors(self) -> VectorSource:
        if not self.features.spaces:
            raise LexrelError(f"a {self.model.architecture} model has no word vectors")
        return next(iter(self.features.spaces.values()))

    def _as_read(self, term: str) -> str:
        if not isinstance(term, str):
            raise LexrelError(f"a term must be text, not {term!r}")
        return check_term(term).lower() if self.inputs.lowercase else check_term(term)

    def predict(self, left: str, right: str) -> Prediction:
        return next(self.predict_many([(left, right)]))

    def predict_many(self, pairs: Iterable[tuple[str, str]]) -> Iterator[Prediction]:
        """Predictions in the order asked, in constant memory. `pairs` may be a data frame."""
        remaining = asked_pairs(pairs)
        while chunk := list(islice(remaining, CHUNK)):
            terms = [(self._as_read(left), self._as_read(right)) for left, right in chunk]
            table = pl.DataFrame(terms, schema=["left", "right"], orient="row")
            with MODEL_LOCK:
                probabilities = self.model.probabilities(table, self.features)
            decisions = self.model.decide(probabilities)
            for (left, right), row, best in zip(
                chunk, probabilities.tolist(), decisions, strict=True
            ):
                by_relation = dict(zip(self.relations, row, strict=True))
                yield Prediction(left, right, self.relations[best], row[best], by_relation)

    def _built_in_words(self) -> WordIndex:
        shipped = WordIndex.load(READY / WORD_INDEX)
        if self.word_vectors.name in read_sources(READY / "fusion").spaces.values():
            return shipped
        vectors = embed_many(self.word_vectors, shipped.words)
        known = [word for word in vectors.words if word not in vectors.unknown]
        if not known:
            raise LexrelError("the model's vectors have none of the built-in words; give your own")
        return WordIndex.of(Vectors(known, vectors.rows(known)))

    def related(
        self, word: str, relation: str, top: int = 10, candidates: Iterable[str] | None = None
    ) -> list[Prediction]:
        """Up to `top` near words for which (word, near word) is predicted to be `relation`.

        The most probable come first. Without `candidates`, the built-in word list is searched.
        """
        if relation.lower() not in self.relations:
            raise LexrelError(unknown("relation", relation, list(self.relations)))
        if top < 1:
            raise LexrelError(f"top must be at least 1, not {top}")
        if isinstance(candidates, str) or hasattr(candidates, "columns"):
            raise LexrelError("candidates must be a list of terms")
        query, count = self._as_read(word), max(NEAR_WORDS, 5 * top)
        spelling = {
            self._as_read(term): term for term in (() if candidates is None else candidates)
        }
        near = list(spelling)
        if candidates is None or len(near) > count:
            if candidates is None:
                index = self._words = self._words or self._built_in_words()
            else:
                index = WordIndex.of(embed_many(self.word_vectors, near))
            near = index.nearest(embed_many(self.word_vectors, [query]).matrix[0], count)
        asked = ((word, spelling.get(term, term)) for term in near if term != query)
        found = [p for p in self.predict_many(asked) if p.relation == relation.lower()]
        return sorted(found, key=lambda prediction: -prediction.probability)[:top]

    def save(self, folder: str | PathLike[str], overwrite: bool = False) -> None:
        with claim(Path(folder)):
            check_destination(Path(folder), overwrite)
            with atomic(Path(folder)) as draft:
                sources = carry_sources(self.inputs, draft)
                save_model(self.model, sources, self.pairs, draft, self.spellings)


def model_folder(folder: str | PathLike[str] | None, fast: bool) -> Path:
    if folder is not None and fast:
        raise LexrelError("fast chooses between the ready models, so it cannot go with a folder")
    return READY / ("fusion-lite" if fast else "fusion") if folder is None else Path(folder)


def load(
    folder: str | PathLike[str] | None = None, fast: bool = False, device: str | None = None
) -> Relator:
    """A saved model or, without `folder`, the ready one; `fast` takes its lighter variant.

    `device` is auto, cpu or cuda.
    """
    path, device = model_folder(folder, fast), device and check_device(device)
    recover(path)
    with MODEL_LOCK:
        before = _version(path)
        model, spellings, pairs = load_stored(path, device)
        relator = Relator(model, pinned(read_sources(path)), pairs, spellings, device)
        if relator.inputs.checksums:
            # Opened now, the folder's vectors outlast a new model saved in its place.
            _ = relator.features
    return relator if _version(path) == before else load(folder, fast, device)


def _version(folder: Path) -> tuple[int, int] | None:
    """It changes when the folder is replaced."""
    found = (folder / DESCRIPTION).stat() if (folder / DESCRIPTION).is_file() else None
    return found and (found.st_ino, found.st_mtime_ns)
