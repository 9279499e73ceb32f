"""The ready model: a small cross-encoder, a sentence encoder and a lexicon, joined by layers.

A pair is first looked up in the lexicon, whose rules settle some pairs, such as two forms of a
word. The cross-encoder reads the others, and the main layer combines its output with the lexicon's
evidence. Where WordNet does not say whether two terms are synonyms, the synonym layer decides that.
Within a list of terms, the list layer then adjusts the result.
"""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from lexrel.files import write_json
from lexrel.models.core import storage
from lexrel.models.core.features import Sources
from lexrel.models.core.task import Task
from lexrel.pairs.table import Pairs
from lexrel.ready import candidates
from lexrel.ready.caching import cache_methods
from lexrel.ready.candidates import CandidatePairs, ListAdjuster, Query
from lexrel.ready.compact import CompactWords
from lexrel.ready.labels import COARSE, FINE, INVERSES
from lexrel.ready.layers import list_layer, main_layer, synonym_layer
from lexrel.ready.layers.list_layer import Neighbourhoods
from lexrel.ready.layers.main_layer import SYNONYM_OR_FORM, EvidenceTable, Features, Layer
from lexrel.ready.layers.synonym_layer import SynonymLayer, is_undecided
from lexrel.ready.lexicon import language, sense_choice
from lexrel.ready.lexicon.distinctions import are_distinct
from lexrel.ready.lexicon.evidence import Evidence, evidence, usual_likeness, variant_evidence
from lexrel.ready.lexicon.forms import Forms
from lexrel.ready.lexicon.senses import Senses
from lexrel.ready.lexicon.suggestions import suggest
from lexrel.ready.lexicon.swapping import differ_in_degree, is_unsafe_to_swap
from lexrel.ready.lexicon.thesaurus import Thesaurus
from lexrel.ready.lexicon.variants import Variant, find_variants
from lexrel.ready.neighbours import nearest
from lexrel.ready.networks.cross_encoder import SmallNetwork, log_softmax
from lexrel.ready.networks.sentence_encoder import SentenceEncoder
from lexrel.ready.packing import unpack
from lexrel.ready.pieces import PairReader
from lexrel.ready.shipped import DISTILLED, READY
from lexrel.ready.signed import SignedWords
from lexrel.settings import Settings
from lexrel.vectors.table import Matrix, VectorSource, unit_length

TASK = Task(labels=COARSE, inverses={label: INVERSES[label] for label in COARSE})
NETWORK_FILES = ("network.onnx", "tokenizer.json.gz", "tokens.npz", "words.npz")
LEXICON_FILES = ("forms.npz", "senses.npz", "signed.npz")
ENCODER_FILES = ("encoder.onnx", "encoder-tokenizer.json.gz", "encoder-tokens.npz")
NETWORK, TOKENIZER, TOKENS, WORDS = NETWORK_FILES
FORMS, SENSES, SIGNED = LEXICON_FILES
FILES = NETWORK_FILES + LEXICON_FILES + ENCODER_FILES
# A folder that an earlier release saved may lack these files. Its layers then don't need them.
_OPTIONAL_FILES = (SIGNED, *ENCODER_FILES)
# The signed vectors propose this many candidates, for each relation that has a sign in them.
_SIGNED_CANDIDATES, _SIGNS = 20, {"synonym": 1, "antonym": -1}
# This factor keeps two degrees of a quality from merging, and leaves a likely pair in the review.
_DEGREE_FACTOR = 0.45
# The length of the word table's part of a term's vector, where the encoder's part has length 1.
_WORD_TABLE_WEIGHT = 0.6


class DistilledSettings(Settings):
    """The ready model's fitted layers. Each has a twin, `_alone`, for use without the lexicon."""

    layer: Layer
    layer_alone: Layer
    # A model that an earlier release saved lacks these four.
    synonym_layer: SynonymLayer | None = None
    synonym_layer_alone: SynonymLayer | None = None
    list_layer: dict[str, float] | None = None
    list_layer_alone: dict[str, float] | None = None
    # Without the lexicon, the networks answer alone.
    lexicon: bool = True
    # The probability from which `synonyms` merges two terms, unless it is told another.
    merge_probability: float = 0.9


def _lowered(pairs: Sequence[tuple[str, str]], rows: Iterable[int]) -> list[tuple[str, str]]:
    """Return the pairs in some rows, in the lower case that the networks read."""
    return [(pairs[row][0].lower(), pairs[row][1].lower()) for row in rows]


class Distilled:
    """The ready model, whose parts are unpacked from the bytes of its `files` on first use.

    It is a `lexrel.uses.judge.Judge`, where most of its public methods are described.
    """

    labels: tuple[str, ...] = COARSE
    fine_labels: tuple[str, ...] = FINE
    inverses: Mapping[str, str] = INVERSES
    ignores_case = True

    def __init__(self, settings: Mapping[str, Any], files: dict[str, bytes]) -> None:
        self.settings, self.files = DistilledSettings.parse(settings, DISTILLED), files
        self.merge_probability = self.settings.merge_probability
        self.consults_lexicon = self.settings.lexicon
        # The list layer needs the evidence on the pairs that were just judged, so that is kept.
        self._last_evidence: dict[tuple[str, str], Evidence] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        # The unpacked parts can't be pickled.
        return type(self), (self.settings.model_dump(), self.files)

    @classmethod
    def load(cls, folder: Path, lexicon: bool = True) -> Self:
        """Read a saved model and verify its checksums. Without `lexicon`, WordNet is not used."""
        with storage.open_description(folder) as description:
            checksums = description["files_sha256"]
            settings = main_layer.migrate_settings(description["settings"])
            names = [name for name in FILES if name in checksums or name not in _OPTIONAL_FILES]
            files = {name: storage.read_checked(folder / name, checksums[name]) for name in names}
            return cls(settings if lexicon else {**settings, "lexicon": False}, files)

    def save(self, folder: Path, pairs: Pairs, spellings: Mapping[str, str]) -> None:
        """Write the model and its training pairs. It has fixed labels, so `spellings` is unused."""
        description = {
            "format_version": storage.FORMAT_VERSION,
            "architecture": DISTILLED,
            "family": DISTILLED,
            "settings": self.settings.model_dump(mode="json"),
            "task": TASK.model_dump(mode="json"),
            **storage.save_parts({}, Sources(spaces={}, lowercase=True), pairs, folder),
            "spellings": {},
            "files_sha256": {name: storage.checksum(file) for name, file in self.files.items()},
        }
        write_json(folder / storage.DESCRIPTION, description)
        for name, content in self.files.items():
            (folder / name).write_bytes(content)

    @cached_property
    def _forms(self) -> Forms:
        return cache_methods(Forms(self.files[FORMS]), "lemmas", "respelt")

    @cached_property
    def word_vectors(self) -> CompactWords:
        """The shipped table of word vectors, in which a phrase is the mean of its words."""
        return cache_methods(CompactWords(unpack(self.files[WORDS]), self._forms), "vector")

    @cached_property
    def encoder(self) -> SentenceEncoder:
        """The sentence encoder. A model that was saved without one uses the shipped model's."""
        if ENCODER_FILES[0] not in self.files:
            return shipped_model().encoder
        graph, tokenizer, table = (self.files[name] for name in ENCODER_FILES)
        return SentenceEncoder(graph, tokenizer, unpack(table))

    def phrase_vectors(self) -> VectorSource:
        return self.encoder

    @cached_property
    def _lexicon(self) -> Thesaurus:
        """The lexicon that was saved with this model, on whose evidence its layers were fitted."""
        return Thesaurus(Senses(unpack(self.files[SENSES])), self._forms, self.word_vectors)

    @property
    def thesaurus(self) -> Thesaurus:
        """The model's lexicon, or the shipped one if an earlier release saved only part of it."""
        return self._lexicon if self._lexicon.senses.is_complete else shipped_thesaurus()

    @cached_property
    def _signed(self) -> SignedWords | None:
        packed = self.files.get(SIGNED)
        return None if packed is None else SignedWords(unpack(packed), self._forms)

    @cached_property
    def network(self) -> SmallNetwork:
        """The cross-encoder, which reads both terms of a pair together."""
        reader = PairReader(self.files[TOKENIZER], unpack(self.files[TOKENS]), self.word_vectors)
        return SmallNetwork(self.files[NETWORK], reader)

    def _synonym_log_odds(self, pairs: list[tuple[str, str]]) -> list[float]:
        """Return the cross-encoder's own log odds that each pair are synonyms or forms."""
        logs, total = self.network.log_probabilities(pairs), partial(np.logaddexp.reduce, axis=1)
        return (total(logs[:, SYNONYM_OR_FORM]) - total(logs[:, ~SYNONYM_OR_FORM])).tolist()

    def evidence(self, left: str, right: str, word_class: str | None = None) -> Evidence:
        """Return what the lexicon knows about a pair, whose terms keep their letter case."""
        if not self.consults_lexicon:
            return Evidence()
        signed_cosine = self._signed.signed_cosine if self._signed else None
        found = evidence(self._lexicon, left, right, word_class, signed_cosine)
        if found.settled or found.distinct:
            return found
        return variant_evidence(self.thesaurus, left, right, self._synonym_log_odds) or found

    def features(
        self, pairs: Sequence[tuple[str, str]], word_class: str | None = None
    ) -> tuple[Features, EvidenceTable]:
        """Return the main layer's features, and the lexicon's evidence behind some of them."""
        table = EvidenceTable([self.evidence(*pair, word_class) for pair in pairs])
        self._last_evidence = {} if word_class else dict(zip(pairs, table.rows, strict=True))
        logs = np.zeros((len(pairs), len(FINE)))
        if unsettled := np.flatnonzero(~table.is_settled).tolist():
            logs[unsettled] = self.network.log_probabilities(_lowered(pairs, unsettled))
        of_lexicon = main_layer.lexicon_features(logs, table) if self.consults_lexicon else {}
        return main_layer.network_features(logs) | of_lexicon, table

    def synonym_features(
        self, pairs: Sequence[tuple[str, str]], features: Features, table: EvidenceTable
    ) -> tuple[list[int], Features]:
        """Return the rows of the pairs to which the synonym layer applies, and their features.

        `features` and `table` are what the method `features` returns for the pairs.
        """
        undecided = (row for row, each in enumerate(table.rows) if is_undecided(each))
        # The encoder reads all unknown characters as one token, so it would call any two terms the
        # same that differ only in those. Such pairs are left out.
        rows = [row for row in undecided if self.network.can_compare(*map(str.lower, pairs[row]))]
        if not rows:
            return [], {}
        lowered, main = _lowered(pairs, rows), {name: features[name][rows] for name in features}
        return rows, synonym_layer.synonym_features(main, lowered, self.encoder.cosines(lowered))

    def probabilities(
        self, pairs: Sequence[tuple[str, str]], fine: bool, word_class: str | None
    ) -> tuple[np.ndarray, np.ndarray, list[str]]:
        """Run the lexicon, the networks and the layers on the pairs. See `Judge.probabilities`."""
        settings, (features, table) = self.settings, self.features(pairs, word_class)
        # The answer without the lexicon is always computed, since it tells an answer's source.
        final = unaided = np.exp(log_softmax(main_layer.logits(settings.layer_alone, features)))
        outputs = [(unaided, settings.synonym_layer_alone)]
        if self.consults_lexicon:
            scores = main_layer.logits(settings.layer, features)
            final = main_layer.softmax_under_rules(scores, table)
            outputs.append((final, settings.synonym_layer))
        # A model without a synonym layer has no need to run the sentence encoder.
        if any(layer for _, layer in outputs):
            rows, inputs = self.synonym_features(pairs, features, table)
            for output, layer in outputs:
                if layer and rows:
                    total = layer.probabilities(inputs)
                    output[rows] = synonym_layer.set_synonym_probability(output[rows], total)
        sources = main_layer.answer_sources(final, unaided, table)
        if fine:
            return final, main_layer.best_fine_labels(final), sources
        coarse = final @ main_layer.TO_COARSE
        return coarse, coarse.argmax(axis=1), sources

    def candidates(self, query: Query) -> list[str]:
        """Propose terms from the lexicon and from the query's nearest neighbours."""
        term, relation, most, word_class, among, _ = query
        lexicon, table = self._lexicon, self.word_vectors
        linked = suggest(lexicon, term, relation, word_class) if self.consults_lexicon else []
        if among is None:
            signed = self._signed if self.consults_lexicon and relation in _SIGNS else None
            extremes = signed.extremes(term, _SIGNS[relation], _SIGNED_CANDIDATES) if signed else []
            return candidates.built_in_candidates(query, linked, extremes, lexicon, table)
        source, given = self.encoder if " " in term else table, set(among)
        return nearest(source, term, among, most) + [each for each in linked if each in given]

    def _list_vectors(self, terms: Sequence[str]) -> Matrix:
        """Join the encoder's vectors, which suit phrases, to the table's, which suit rare words."""
        words = _WORD_TABLE_WEIGHT * self.word_vectors.embed(terms).rows(terms)
        return unit_length(np.hstack([self.encoder.rows(terms), words]))

    def neighbourhoods(self, terms: Sequence[str]) -> Neighbourhoods:
        """Find each term's nearest neighbours in a list of two lower-case terms or more."""
        return Neighbourhoods(self._list_vectors, terms)

    def list_features(
        self, near: Neighbourhoods, pairs: Sequence[tuple[str, str]], probabilities: np.ndarray
    ) -> tuple[list[int], Features]:
        """Return the rows of the pairs to which the list layer applies, and their features."""
        likely = np.flatnonzero(probabilities >= list_layer.MIN_PROBABILITY).tolist()
        cached = self._last_evidence.get
        rows = [at for at in likely if is_undecided(cached(pairs[at]) or self.evidence(*pairs[at]))]
        return rows, near.features(_lowered(pairs, rows), probabilities[rows]) if rows else {}

    def _adjust_to_list(
        self, near: Neighbourhoods, pairs: Sequence[tuple[str, str]], probabilities: np.ndarray
    ) -> np.ndarray:
        settings, adjusted = self.settings, probabilities.copy()
        layer = settings.list_layer if self.consults_lexicon else settings.list_layer_alone
        rows, features = self.list_features(near, pairs, probabilities)
        if layer and rows:
            adjusted[rows] = list_layer.apply_layer(layer, features)
        return adjusted

    def list_adjuster(self, terms: Sequence[str]) -> ListAdjuster:
        return partial(self._adjust_to_list, self.neighbourhoods(terms))

    def candidate_pairs(self, terms: Sequence[str]) -> CandidatePairs:
        """Pair each term with its nearest neighbours, and with those that the lexicon links."""
        linked = candidates.lexicon_pairs(self._lexicon, terms) if self.consults_lexicon else ()
        near = self.neighbourhoods(terms)
        may_merge = dict.fromkeys([*near.pairs(), *linked], True)
        return CandidatePairs(may_merge, partial(self._adjust_to_list, near))

    def variants(self, terms: Sequence[str]) -> list[Variant]:
        """Find the list's misspellings and short forms, but for pairs that a rule keeps apart."""
        if not self.consults_lexicon:
            return []
        found = find_variants(self.thesaurus, terms, self._synonym_log_odds)
        return [v for v in found if not are_distinct(self.thesaurus, terms[v.short], terms[v.full])]

    def sense_chooser(
        self, term: str, relation: str, word_class: str | None
    ) -> Callable[[str], sense_choice.Sense]:
        """Return a function that gives the term's sense which leads to an answer."""
        if relation == "form" or not self.consults_lexicon:
            return lambda _: sense_choice.Sense()
        signed, sign = self._signed, _SIGNS.get(relation, 0)

        def support(answer: str) -> float:
            return sign * signed.signed_cosine(term, answer) if signed else 0.0

        return sense_choice.sense_chooser(self.thesaurus, term, relation, word_class, support)

    def interchangeability(self, left: str, right: str) -> float:
        """Return a factor that is 0 for an unsafe swap, and low for synonyms in a rare sense."""
        if is_unsafe_to_swap(self.thesaurus, left, right):
            return 0.0
        if not self.consults_lexicon:
            return 1.0
        ceiling = _DEGREE_FACTOR if differ_in_degree(self.thesaurus, left, right) else 1.0
        # A search engine swaps terms in every sense, so a likeness in a rare one counts less.
        return min(usual_likeness(self._lexicon, left.lower(), right.lower()), ceiling)

    def without_repeats(self, query: Query, found: list[str], kept: Container[str]) -> list[str]:
        """Drop the results that are only forms of the query or of an earlier result."""
        term, relation = query.term, query.relation
        if relation == "form":
            return found
        forms = {f for f in found if relation == "synonym" and self.evidence(term, f).settled}
        return list(candidates.distinct_words(self._lexicon, term, found, forms, kept))

    def foreign_word(self, terms: Iterable[str]) -> str | None:
        def is_known(word: str) -> bool:
            return self.word_vectors.row(word) is not None or bool(self._lexicon.synsets(word))

        return language.foreign_word(terms, is_known)

    def unreadable(self, terms: Iterable[str]) -> set[str]:
        return set(filter(language.is_in_other_script, terms))


@cache
def shipped_model() -> Distilled:
    """Return the ready model that comes with the package. A process loads it only once."""
    return Distilled.load(READY / DISTILLED)


def shipped_thesaurus() -> Thesaurus:
    """Return the shipped model's lexicon, which the trained models of English use too."""
    return shipped_model()._lexicon
