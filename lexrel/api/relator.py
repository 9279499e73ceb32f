"""A trained model together with its vectors: what people load, ask and save."""

import copy
import io
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, Self, cast

from lexrel.api.answers import Prediction, as_frame, cells, columns
from lexrel.api.corrections import Corrections, correction_for, read_corrections
from lexrel.api.destination import check_destination
from lexrel.api.given import asked_pairs
from lexrel.api.inputs import carry_sources, open_checked, pinned, read_sources
from lexrel.api.labels import with_known_inverses
from lexrel.api.neighbours import WordIndex
from lexrel.api.related import candidates_for, class_named, without_forms
from lexrel.api.review import check_review, write_review
from lexrel.api.shipped import DISTILLED, NAMES, READY, built_in_index
from lexrel.api.synonyms import find_synonyms
from lexrel.encoders.device import check_device
from lexrel.errors import LexrelError
from lexrel.files import atomic, claim, recover
from lexrel.models.core.base import Model
from lexrel.models.core.features import Features, Sources
from lexrel.models.core.storage import (
    DESCRIPTION,
    TRAINING_PAIRS,
    load_stored,
    save_model,
)
from lexrel.pairs.table import Pairs
from lexrel.pairs.terms import check_term
from lexrel.process import MODEL_LOCK
from lexrel.progress import notify
from lexrel.ready.labels import FINE, FINER, INVERSES
from lexrel.ready.lexicon.language import foreign_word
from lexrel.ready.lexicon.thesaurus import Thesaurus
from lexrel.ready.model import Distilled
from lexrel.ready.storage import holds_ready_model, load_ready, save_ready
from lexrel.ready.weighing import TO_COARSE, decide_finely
from lexrel.settings import unknown
from lexrel.vectors.table import VectorSource

CHUNK = 1024
# A pool sends a model anew with each task, and its vectors should be opened once.
_LAST_UNPICKLED: dict[tuple[str, str | None], Features] = {}


class Relator:
    """Safe to share among threads, to pickle, and to use after a fork."""

    def __init__(
        self,
        model: Model,
        inputs: Sources,
        pairs: "Pairs | bytes",
        spellings: Mapping[str, str] = {},
        device: str | None = None,
    ) -> None:
        self.model = model
        self.inputs = inputs
        # Each relation as its owner spelt it.
        self.spellings = {label: spellings.get(label, label) for label in self.relations}
        self.device = device or getattr(model.settings, "device", None)
        self.corrections: Corrections = {}
        self._warned = False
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
            import polars as pl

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
    def ready(self) -> Distilled | None:
        """The model, if it is the one with a lexicon and fine relations."""
        return self.model if isinstance(self.model, Distilled) else None

    @property
    def thesaurus(self) -> Thesaurus:
        """What the rules around any model consult: word classes, plurals and marks of usage."""
        if self.ready and self.ready.thesaurus.senses.marks_usage:
            return self.ready.thesaurus
        return _shipped_thesaurus()

    def labels(self, fine: bool = False) -> tuple[str, ...]:
        if fine and not self.ready:
            raise LexrelError("only the ready model, distilled, has fine relations")
        return FINE if fine else self.relations

    @property
    def word_vectors(self) -> VectorSource:
        if self.ready:
            return self.ready.words
        if not self.features.spaces:
            raise LexrelError(f"a {self.model.architecture} model has no word vectors")
        return next(iter(self.features.spaces.values()))

    @property
    def built_in_words(self) -> WordIndex:
        """What `related` searches for a model that has no word list."""
        self._words = self._words or built_in_index(self.word_vectors)
        return self._words

    def as_read(self, term: str) -> str:
        if not isinstance(term, str):
            raise LexrelError(f"a term must be text, not {term!r}")
        return check_term(term).lower() if self.inputs.lowercase else check_term(term)

    def corrected(self, corrections: Any, encoding: str | None = None) -> Self:
        """A copy whose answers these labelled pairs overrule: a file, a data frame or rows.

        `encoding` is that of a text file which is not in UTF-8.
        """
        inverses = INVERSES if self.ready else with_known_inverses(self.model.task).inverses
        labels, twin = self.labels(fine=bool(self.ready)), copy.copy(self)
        twin._features, twin._unpickled = self._features, self._unpickled
        twin.corrections = self.corrections | read_corrections(
            corrections, labels, inverses, self.as_read, encoding
        )
        return twin

    def correction(self, left: str, right: str) -> str | None:
        """The user's label for two terms as the model reads them, or for their singulars."""
        if not self.corrections:
            return None
        return correction_for(self.corrections, self.thesaurus, left, right)

    def warn_if_foreign(self, terms: Iterable[str]) -> None:
        if self.ready and not self._warned and (word := foreign_word(terms, self.ready.knows)):
            self._warned = True
            notify(f"warning: '{word}' does not look like English, which is all the model knows")

    def _judge(
        self, terms: list[tuple[str, str]], fine: bool, word_class: str | None
    ) -> Iterator[tuple[list[float], int, str]]:
        """Each pair's probabilities, decision and source."""
        with MODEL_LOCK:
            if self.ready:
                probabilities, sources = self.ready.judge(terms, word_class)
                probabilities = probabilities if fine else probabilities @ TO_COARSE
            else:
                import polars as pl

                table = pl.DataFrame(terms, schema=["left", "right"], orient="row")
                probabilities = self.model.probabilities(table, self.features)
                sources = ["model"] * len(terms)
        decisions = decide_finely(probabilities) if fine else self.model.decide(probabilities)
        return zip(probabilities.tolist(), decisions, sources, strict=True)

    def answers(
        self,
        pairs: Iterator[tuple[str, str]],
        fine: bool = False,
        warn: bool = True,
        word_class: str | None = None,
    ) -> Iterator[Prediction]:
        labels = self.labels(fine)
        while chunk := list(islice(pairs, CHUNK)):
            terms = [(self.as_read(left), self.as_read(right)) for left, right in chunk]
            if warn:
                self.warn_if_foreign(term for pair in terms for term in pair)
            # The ready model gets the capitals too, by which it knows an acronym.
            written = [(check_term(a), check_term(b)) for a, b in chunk] if self.ready else terms
            for asked, pair, (row, best, source) in zip(
                chunk, terms, self._judge(written, fine, word_class), strict=True
            ):
                if label := self.correction(*pair):
                    best, source = (
                        labels.index(label if label in labels else FINER[label]),
                        "correction",
                    )
                    row = [float(number == best) for number in range(len(labels))]
                by_relation = dict(zip(labels, row, strict=True))
                yield Prediction(*asked, labels[best], row[best], by_relation, source)

    def predict(self, left: str, right: str, fine: bool = False) -> Prediction:
        return next(self.predict_many([(left, right)], fine))

    def predict_many(
        self, pairs: Iterable[tuple[str, str]], fine: bool = False
    ) -> Iterator[Prediction]:
        """Predictions in the order asked, in constant memory. `pairs` may be a data frame."""
        yield from self.answers(asked_pairs(pairs), fine)

    def predict_frame(
        self, pairs: Iterable[tuple[str, str]], fine: bool = False, explain: bool = False
    ) -> Any:
        """The command's table: a pandas frame if `pairs` is one, and otherwise a polars frame."""
        rows = (cells(answer, self.spellings, explain) for answer in self.predict_many(pairs, fine))
        return as_frame(rows, columns(self.labels(fine), explain), pairs)

    def related(
        self,
        word: str,
        relation: str,
        top: int = 10,
        candidates: Iterable[str] | None = None,
        pos: str | None = None,
        fine: bool = False,
    ) -> list[Prediction]:
        """Up to `top` near words for which (word, near word) is predicted to be `relation`.

        The most probable come first. Without `candidates`, the built-in word list is searched.
        `pos` is noun, verb, adjective or adverb.
        """
        relation = relation.lower()
        if relation not in (known := self.labels(fine or bool(self.ready))):
            raise LexrelError(unknown("relation", relation, list(known)))
        if top < 1:
            raise LexrelError(f"top must be at least 1, not {top}")
        if isinstance(candidates, str) or hasattr(candidates, "columns"):
            raise LexrelError("candidates must be a list of terms")
        query = self.as_read(word)
        self.warn_if_foreign([query])
        spelling = {self.as_read(term): term for term in (() if candidates is None else candidates)}
        given = None if candidates is None else list(spelling)
        word_class = None if pos is None else class_named(pos)
        near = candidates_for(self, query, relation, top, given, word_class)
        asked = ((word, str(spelling.get(term, term))) for term in near)
        answers = self.answers(asked, fine or relation not in self.relations, False, word_class)
        found = sorted((p for p in answers if p.relation == relation), key=lambda p: -p.probability)
        if self.ready and candidates is None and relation != "form":
            found = list(without_forms(self.ready, query, found))
        return found[:top]

    def synonyms(
        self,
        terms: Iterable[str],
        min_probability: float | None = None,
        review: str | PathLike[str] | None = None,
        *,
        overwrite: bool = False,
        keep_stop_words: bool = False,
    ) -> list[list[str]]:
        """The groups of two terms or more that mean the same, in the order of `terms`.

        `review` is a pair file to write, with each merged pair, the least probable first. One
        that exists is replaced only with `overwrite`.
        Phrases such as "chest of drawers" are grouped only with `keep_stop_words`.
        """
        if review is not None:
            check_review(Path(review), overwrite)
        groups, links = find_synonyms(self, terms, min_probability, keep_stop_words)
        if review is not None:
            write_review(Path(review), links, self.spellings["synonym"])
        return groups

    def save(self, folder: str | PathLike[str], overwrite: bool = False) -> None:
        with claim(Path(folder)):
            check_destination(Path(folder), overwrite)
            with atomic(Path(folder)) as draft:
                if self.ready:
                    save_ready(self.ready, self.pairs, draft)
                    return
                sources = carry_sources(self.inputs, draft)
                save_model(self.model, sources, self.pairs, draft, self.spellings)


def model_folder(folder: str | PathLike[str] | None, fast: bool) -> Path:
    """A folder of the user's goes before a ready model of the same name."""
    if folder is None:
        return READY / DISTILLED
    if fast:
        raise LexrelError("fast names a ready model, so it cannot go with another, or a folder")
    path = Path(folder)
    recover(path)
    return READY / path if str(path) in NAMES and not (path / DESCRIPTION).exists() else path


@cache
def _shipped_thesaurus() -> Thesaurus:
    return cast(Distilled, load_ready(READY / DISTILLED).model).thesaurus


def load(
    folder: str | PathLike[str] | None = None,
    fast: bool = False,
    device: str | None = None,
    *,
    corrections: Any = None,
    lexicon: bool = True,
    encoding: str | None = None,
) -> Relator:
    """A saved model, or a ready one by name: distilled, fusion or fusion-lite.

    The default is distilled, which `fast` names too. `device` is auto, cpu or cuda. Without
    `lexicon`, distilled's network answers alone. For `corrections` and their `encoding`, see
    `Relator.corrected`.
    """
    relator = _open(model_folder(folder, fast), device and check_device(device))
    if relator.ready and not lexicon:
        relator.model.settings = relator.model.settings.model_copy(update={"lexicon": False})
    return relator if corrections is None else relator.corrected(corrections, encoding)


def _open(path: Path, device: str | None) -> Relator:
    with MODEL_LOCK:
        before = _version(path)
        model, spellings, pairs = (
            load_ready(path) if holds_ready_model(path) else load_stored(path, device)
        )
        relator = Relator(model, pinned(read_sources(path)), pairs, spellings, device)
        if relator.inputs.checksums:
            # Opened now, the folder's vectors outlast a new model saved in its place.
            _ = relator.features
    return relator if _version(path) == before else _open(path, device)


def _version(folder: Path) -> tuple[int, int] | None:
    """It changes when the folder is replaced."""
    found = (folder / DESCRIPTION).stat() if (folder / DESCRIPTION).is_file() else None
    return found and (found.st_ino, found.st_mtime_ns)
