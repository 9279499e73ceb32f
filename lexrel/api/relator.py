"""A trained model together with its vectors: what people load, ask and save."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from os import PathLike
from pathlib import Path

import polars as pl

from lexrel.api.inputs import CARRIED_VECTORS, carry_sources, open_features, read_sources
from lexrel.api.neighbours import WordIndex, embed_many
from lexrel.errors import LexrelError
from lexrel.files import atomic
from lexrel.models.core.base import Model
from lexrel.models.core.features import Features, Sources
from lexrel.models.core.storage import (
    DESCRIPTION,
    SOURCES,
    TRAINING_PAIRS,
    WEIGHTS,
    load_model,
    save_model,
)
from lexrel.pairs.table import Pairs
from lexrel.pairs.terms import check_term
from lexrel.settings import unknown
from lexrel.vectors.table import Vectors, VectorSource

READY = Path(__file__).parent.parent / "ready"
WORD_INDEX = "words.safetensors"
_MODEL_FILES = {DESCRIPTION, WEIGHTS, SOURCES, CARRIED_VECTORS, TRAINING_PAIRS}
CHUNK = 1024
NEAR_WORDS = 100


@dataclass(frozen=True)
class Prediction:
    left: str
    right: str
    relation: str
    probability: float
    probabilities: dict[str, float]


class Relator:
    def __init__(self, model: Model, inputs: Sources, pairs: Pairs) -> None:
        self.model = model
        self.inputs = inputs
        # What it was trained on.
        self.pairs = pairs

    @cached_property
    def features(self) -> Features:
        return open_features(self.model, self.inputs)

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
        """Predictions in the order asked, in constant memory."""
        remaining = iter(pairs)
        while chunk := list(islice(remaining, CHUNK)):
            terms = [(self._as_read(left), self._as_read(right)) for left, right in chunk]
            table = pl.DataFrame(terms, schema=["left", "right"], orient="row")
            probabilities = self.model.probabilities(table, self.features)
            decisions = self.model.decide(probabilities)
            for (left, right), row, best in zip(
                chunk, probabilities.tolist(), decisions, strict=True
            ):
                by_relation = dict(zip(self.relations, row, strict=True))
                yield Prediction(left, right, self.relations[best], row[best], by_relation)

    @cached_property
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
        query, count = self._as_read(word), max(NEAR_WORDS, 5 * top)
        spelling = {self._as_read(term): term for term in candidates or ()}
        near = list(spelling)
        if candidates is None or len(near) > count:
            index = (
                self._built_in_words
                if candidates is None
                else WordIndex.of(embed_many(self.word_vectors, near))
            )
            near = index.nearest(self.word_vectors.embed([query]).matrix[0], count)
        asked = ((word, spelling.get(term, term)) for term in near if term != query)
        found = [p for p in self.predict_many(asked) if p.relation == relation.lower()]
        return sorted(found, key=lambda prediction: -prediction.probability)[:top]

    def save(self, folder: str | PathLike[str], overwrite: bool = False) -> None:
        target = check_destination(Path(folder), overwrite)
        with atomic(target) as draft:
            save_model(self.model, carry_sources(self.inputs, draft), self.pairs, draft)


def check_destination(folder: Path, overwrite: bool) -> Path:
    """Only a model folder is ever replaced, and only when asked."""
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        if not (folder / DESCRIPTION).is_file():
            raise LexrelError(f"{folder} exists and is not a lexrel model; choose another folder")
        if not overwrite:
            raise LexrelError(f"{folder} already holds a model; give --overwrite to replace it")
        if strays := sorted({path.name for path in folder.iterdir()} - _MODEL_FILES):
            raise LexrelError(f"{folder} also holds {strays[0]}, which replacing it would delete")
    if folder.resolve() == Path.cwd():
        raise LexrelError("a model cannot be saved over the current folder; name a new one")
    return folder.resolve()


def load(folder: str | PathLike[str] | None = None, fast: bool = False) -> Relator:
    """A saved model or, without `folder`, the ready one; `fast` takes its lighter variant."""
    if folder is not None and fast:
        raise LexrelError("fast chooses between the ready models, so it cannot go with a folder")
    path = READY / ("fusion-lite" if fast else "fusion") if folder is None else Path(folder)
    model, sources = load_model(path), read_sources(path)
    try:
        pairs = pl.read_parquet(
            path / TRAINING_PAIRS, columns=["left", "right", "label"], glob=False
        )
    except (OSError, pl.exceptions.PolarsError) as error:
        raise LexrelError(f"{path} is damaged: {TRAINING_PAIRS}: {error}") from None
    return Relator(model, sources, pairs)
