"""A trained model together with the vectors that it reads, as a judge."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lexrel.api.judge_settings import JudgeSettings
from lexrel.api.labels import with_known_inverses
from lexrel.api.language import look_english
from lexrel.api.vector_sources import (
    copy_sources,
    decode_pairs,
    open_verified_features,
    read_sources,
)
from lexrel.errors import LexrelError
from lexrel.models.core.base import Model
from lexrel.models.core.features import Features, Sources
from lexrel.models.core.storage import save_model
from lexrel.pairs.table import Pairs
from lexrel.process import MODEL_LOCK
from lexrel.ready.candidates import CandidatePairs, ListAdjuster, Query, no_adjustment
from lexrel.ready.lexicon.distinctions import amount_may_be_a_name
from lexrel.ready.lexicon.sense_choice import Sense
from lexrel.ready.lexicon.swapping import is_unsafe_in_any_language, is_unsafe_to_swap
from lexrel.ready.lexicon.thesaurus import Thesaurus
from lexrel.ready.lexicon.variants import Variant
from lexrel.ready.model import shipped_model, shipped_thesaurus
from lexrel.ready.neighbours import (
    NEIGHBOURS,
    WordIndex,
    best_matches,
    cosines_and_margins,
    embed_many,
    near_pairs,
    nearest,
)
from lexrel.ready.shipped import FUSION, MULTILINGUAL, READY, WORD_INDEX
from lexrel.vectors.sources import open_source
from lexrel.vectors.table import Vectors, VectorSource, unit_length

_ENGLISH = JudgeSettings(english=True)
# A process pool pickles the judge anew for each task. So that a worker need not open the vectors
# each time, it keeps those of the last judge here.
_LAST_UNPICKLED: dict[tuple[str, str | None], Features] = {}


def _built_in_index(source: VectorSource) -> WordIndex:
    """Index the words that the shipped fusion was trained on, by their vectors in `source`."""
    shipped = WordIndex.load(READY / WORD_INDEX)
    if source.name in read_sources(READY / FUSION).spaces.values():
        return shipped
    vectors = embed_many(source, shipped.words)
    known = [word for word in vectors.words if word not in vectors.unknown]
    if not known:
        raise LexrelError("the model's vectors have none of the built-in words; give your own")
    return WordIndex.of(Vectors(known, vectors.rows(known)))


class TrainedJudge:
    """A trained model as a `lexrel.uses.judge.Judge`, where the methods are described.

    It opens its vectors on first use. `pairs` are the training pairs as Parquet, which are read
    only if `settings` name no language.
    """

    fine_labels: tuple[str, ...] = ()
    consults_lexicon = False

    def __init__(
        self,
        model: Model,
        sources: Sources,
        device: str | None = None,
        settings: JudgeSettings = _ENGLISH,
        pairs: bytes = b"",
    ) -> None:
        self.model, self.sources, self.settings, self._pairs = model, sources, settings, pairs
        self.merge_probability = settings.merge_probability
        self.labels = () if model.task.graded else model.task.labels
        self.ignores_case = sources.lowercase
        self.inverses: Mapping[str, str] = with_known_inverses(model.task).inverses
        self.device = device or getattr(model.settings, "device", None)
        self._features: Features | None = None
        self._index: WordIndex | None = None
        self._unpickled = False

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_features": None, "_index": None, "_unpickled": True}

    def save(self, folder: Path, pairs: Pairs, spellings: Mapping[str, str]) -> None:
        """Write the model, its training pairs and a copy of any local vectors into the folder."""
        save_model(self.model, copy_sources(self.sources, folder), pairs, folder, spellings)
        self._settings_with_language().add_to(folder)

    @property
    def features(self) -> Features:
        """The vector spaces and cross-encoders that the model reads."""
        with MODEL_LOCK:
            if self._features is None:
                key = self.sources.model_dump_json(), self.device
                cache = _LAST_UNPICKLED if self._unpickled else {}
                self._features = cache.get(key) or open_verified_features(
                    self.model, self.sources, self.device
                )
                cache.clear()
                cache[key] = self._features
            return self._features

    def _settings_with_language(self) -> JudgeSettings:
        if self.settings.english is None:
            english = look_english(decode_pairs(self._pairs))
            self.settings = self.settings.model_copy(update={"english": english})
        return self.settings

    @property
    def thesaurus(self) -> Thesaurus | None:
        """The shipped English lexicon, or None if the model is for another language."""
        return shipped_thesaurus() if self._settings_with_language().english else None

    @property
    def word_vectors(self) -> VectorSource:
        """The first of the model's vector spaces."""
        if not self.features.spaces:
            raise LexrelError(f"a {self.model.architecture} model has no word vectors")
        return next(iter(self.features.spaces.values()))

    def phrase_vectors(self) -> VectorSource:
        """Return the model's word vectors, or if it reads none, a shipped sentence encoder."""
        if self.features.spaces:
            return self.word_vectors
        if self.thesaurus:
            return shipped_model().encoder
        [encoder] = read_sources(READY / MULTILINGUAL).spaces.values()
        return open_source(encoder, self.device)

    def _cased(self, term: str) -> str:
        return term.lower() if self.ignores_case else term

    def probabilities(
        self, pairs: Sequence[tuple[str, str]], fine: bool, word_class: str | None
    ) -> tuple[np.ndarray, np.ndarray, list[str]]:
        import polars as pl

        rows = [(self._cased(left), self._cased(right)) for left, right in pairs]
        table = pl.DataFrame(rows, schema=["left", "right"], orient="row")
        probabilities = self.model.probabilities(table, self.features)
        return probabilities, self.model.decide(probabilities), ["model"] * len(pairs)

    def candidates(self, query: Query) -> list[str]:
        """Return the query's nearest neighbours, in the user's list or the built-in one."""
        term, _, count, word_class, among, _ = query
        if among is None:
            self._index = self._index or _built_in_index(self.word_vectors)
            if word_class is None:
                return self._index.nearest(self.word_vectors, term, count)
            among = list(shipped_thesaurus().in_class(self._index.words, word_class))
        # A model that has no word vectors can still judge a short list.
        return among if len(among) <= count else nearest(self.word_vectors, term, among, count)

    def candidate_pairs(self, terms: Sequence[str]) -> CandidatePairs:
        """Pair each term with its nearest neighbours, within any limits on their cosine."""
        vectors = embed_many(self.word_vectors, terms)
        if (limits := self.settings.nearness) is None:
            near = near_pairs(*best_matches(WordIndex.of(vectors).rows, NEIGHBOURS))
            return CandidatePairs(dict.fromkeys(near, True))
        may_merge = {
            pair: cosine >= limits.merge_cosine and margin >= limits.merge_margin
            for pair, (cosine, margin) in cosines_and_margins(unit_length(vectors.matrix)).items()
            if cosine >= limits.review_cosine and margin >= limits.review_margin
        }
        return CandidatePairs(may_merge)

    def list_adjuster(self, terms: Sequence[str]) -> ListAdjuster:
        return no_adjustment

    def variants(self, terms: Sequence[str]) -> list[Variant]:
        """Only the ready model finds any, since it takes an English dictionary to tell them."""
        return []

    def sense_chooser(
        self, term: str, relation: str, word_class: str | None
    ) -> Callable[[str], Sense]:
        return lambda _: Sense()

    def _is_jargon(self, terms: list[str]) -> bool:
        """Whether the terms are no English words, yet all are in the user's own vector file.

        Such vectors were learnt from how a code is used, and not from its letters. So the rules
        that keep similar-looking codes apart are not needed for them.
        """
        if not self.sources.checksums or self.word_vectors.name.startswith("hf:"):
            return False
        thesaurus = self.thesaurus
        english = thesaurus and any(thesaurus.is_in_vocabulary(term.lower()) for term in terms)
        return not english and embed_many(self.word_vectors, terms).unknown.isdisjoint(terms)

    def interchangeability(self, left: str, right: str) -> float:
        """Return 0 if a rule of spelling or amounts keeps the terms apart, and otherwise 1."""
        if thesaurus := self.thesaurus:
            rules = is_unsafe_to_swap, amount_may_be_a_name
            unsafe = any(rule(thesaurus, left, right) for rule in rules)
        else:
            unsafe = is_unsafe_in_any_language(left, right)
        return float(not unsafe or self._is_jargon([self._cased(left), self._cased(right)]))

    def without_repeats(self, query: Query, found: list[str], kept: Container[str]) -> list[str]:
        return found

    def foreign_word(self, terms: Iterable[str]) -> str | None:
        """No term counts as foreign, since a user's model may be for any language."""
        return None

    def unreadable(self, terms: Iterable[str]) -> set[str]:
        """Return the terms in a script that the model's transformers cannot read."""
        # Every transformer can read ASCII. The early returns avoid importing PyTorch needlessly.
        non_ascii = {term: self._cased(term) for term in terms if not term.isascii()}
        if not non_ascii:
            return set()
        sources = (*self.features.spaces.values(), *self.features.cross_encoders)
        members = getattr(self.model, "members", {"": self.model}).values()
        readers: list[Any] = [each for each in sources if hasattr(type(each), "transformer")]
        readers += [member.network.backbone for member in members if member.tuned_models]
        if not readers:
            return set()
        from lexrel.encoders.scripts import unreadable

        found = unreadable((each.transformer for each in readers), non_ascii.values())
        return {term for term, cased in non_ascii.items() if cased in found}
