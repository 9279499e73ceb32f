"""The ready model: a small cross-encoder, a sentence encoder and a lexicon, weighed together."""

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
from lexrel.ready.candidates import (
    CandidatePairs,
    ListAdjuster,
    Query,
    distinct_words,
    listed_pairs,
    with_neighbours,
)
from lexrel.ready.compact import CompactWords
from lexrel.ready.labels import COARSE, FINE, INVERSES
from lexrel.ready.layers.list_layer import LEAST_PROBABILITY, Neighbourhoods, weighed
from lexrel.ready.layers.main_layer import (
    TO_COARSE,
    Features,
    Findings,
    Layer,
    decide_finely,
    lexicon_features,
    logits,
    network_features,
    speakers,
    weigh,
    with_layers,
)
from lexrel.ready.layers.synonym_layer import (
    SynonymLayer,
    is_open,
    set_synonym_probability,
    synonym_features,
)
from lexrel.ready.lexicon.distinctions import told_apart
from lexrel.ready.lexicon.evidence import Evidence, as_variants, evidence, usual_likeness
from lexrel.ready.lexicon.forms import Forms
from lexrel.ready.lexicon.language import foreign_word, is_in_other_script
from lexrel.ready.lexicon.sense_choice import Sense, SenseChooser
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
# A saved folder may lack these files. Its layers then give their features no weight.
_OPTIONAL = (SIGNED, *ENCODER_FILES)
# The signed vectors propose this many candidates for a relation, from this end of their range.
_SIGNED_CANDIDATES, _SIGNS = 20, {"synonym": 1, "antonym": -1}
# This factor keeps two degrees of a quality from merging, and leaves a likely pair in the review.
_NEAR_IN_DEGREE = 0.45
# The length of the word table's part of a term's vector, where the encoder's part has length 1.
_WORD_TABLE_WEIGHT = 0.6


class DistilledSettings(Settings):
    # It weighs the network's opinion and the lexicon's evidence.
    layer: Layer
    # It calibrates the network's opinion alone.
    layer_alone: Layer
    # With the lexicon and without, they tell synonyms where WordNet is silent.
    synonym_layer: SynonymLayer | None = None
    synonym_layer_alone: SynonymLayer | None = None
    # Likewise, they weigh such a synonym by the pair's place in a list.
    list_layer: dict[str, float] | None = None
    list_layer_alone: dict[str, float] | None = None
    # Without the lexicon, the network answers alone.
    lexicon: bool = True
    # The probability from which `synonyms` merges two terms, unless it is told another.
    merge_probability: float = 0.9


def _lowered(pairs: Sequence[tuple[str, str]], rows: Iterable[int]) -> list[tuple[str, str]]:
    return [(pairs[row][0].lower(), pairs[row][1].lower()) for row in rows]


class Distilled:
    """A `lexrel.uses.judge.Judge`, whose parts are unpacked from its files on first use."""

    labels: tuple[str, ...] = COARSE
    fine_labels: tuple[str, ...] = FINE
    inverses: Mapping[str, str] = INVERSES
    ignores_case = True

    def __init__(self, settings: Mapping[str, Any], files: dict[str, bytes]) -> None:
        self.settings, self.files = DistilledSettings.parse(settings, DISTILLED), files
        self.merge_probability = self.settings.merge_probability
        self.consults_lexicon = self.settings.lexicon

    def __reduce__(self) -> tuple[Any, ...]:
        # The unpacked parts can't be pickled.
        return type(self), (self.settings.model_dump(), self.files)

    @classmethod
    def load(cls, folder: Path, lexicon: bool = True) -> Self:
        with storage.open_description(folder) as description:
            checksums, settings = description["files_sha256"], with_layers(description["settings"])
            names = [name for name in FILES if name in checksums or name not in _OPTIONAL]
            files = {name: storage.read_checked(folder / name, checksums[name]) for name in names}
            return cls(settings if lexicon else {**settings, "lexicon": False}, files)

    def save(self, folder: Path, pairs: Pairs, spellings: Mapping[str, str]) -> None:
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
        return Forms(self.files[FORMS])

    @cached_property
    def word_vectors(self) -> CompactWords:
        return CompactWords(unpack(self.files[WORDS]), self._forms)

    @cached_property
    def encoder(self) -> SentenceEncoder:
        if ENCODER_FILES[0] not in self.files:
            return shipped_model().encoder
        graph, tokenizer, table = (self.files[name] for name in ENCODER_FILES)
        return SentenceEncoder(graph, tokenizer, unpack(table))

    def phrase_vectors(self) -> VectorSource:
        return self.encoder

    @cached_property
    def _lexicon(self) -> Thesaurus:
        return Thesaurus(Senses(unpack(self.files[SENSES])), self._forms, self.word_vectors)

    @property
    def thesaurus(self) -> Thesaurus:
        # An older copy borrows what its own lexicon lacks from the shipped one.
        return self._lexicon if self._lexicon.senses.is_complete else shipped_thesaurus()

    @cached_property
    def _signed(self) -> SignedWords | None:
        return (
            SignedWords(unpack(self.files[SIGNED]), self._forms) if SIGNED in self.files else None
        )

    @cached_property
    def network(self) -> SmallNetwork:
        reader = PairReader(self.files[TOKENIZER], unpack(self.files[TOKENS]), self.word_vectors)
        return SmallNetwork(self.files[NETWORK], reader)

    def _synonym_log_odds(self, pairs: list[tuple[str, str]]) -> list[float]:
        """Return the network's own opinion, in which a form counts as a synonym."""
        logs, alike = self.network.log_probabilities(pairs), TO_COARSE[:, COARSE.index("synonym")]
        total = partial(np.logaddexp.reduce, axis=1)
        return (total(logs[:, alike]) - total(logs[:, ~alike])).tolist()

    def evidence(self, left: str, right: str, word_class: str | None = None) -> Evidence:
        if not self.settings.lexicon:
            return Evidence()
        agreement = self._signed.signed_cosine if self._signed else None
        found = evidence(self._lexicon, left, right, word_class, agreement)
        if found.settled or found.distinct:
            return found
        return as_variants(self.thesaurus, left, right, self._synonym_log_odds) or found

    def features(
        self, pairs: Sequence[tuple[str, str]], word_class: str | None = None
    ) -> tuple[Features, Findings]:
        """Return what a layer weighs, and the lexicon's evidence from which some of it is made."""
        findings = Findings.of([self.evidence(*pair, word_class) for pair in pairs])
        opinions = np.zeros((len(pairs), len(FINE)))
        if asked := np.flatnonzero(~findings.settled.any(axis=1)).tolist():
            opinions[asked] = self.network.log_probabilities(_lowered(pairs, asked))
        looked_up = lexicon_features(opinions, findings) if self.settings.lexicon else {}
        return network_features(opinions) | looked_up, findings

    def synonym_features(
        self, pairs: Sequence[tuple[str, str]], features: Features, findings: Findings
    ) -> tuple[list[int], Features]:
        """Return the rows of the pairs on which the synonym layer has a say, and their features."""
        # To the encoder, all the signs that it lacks are one, so it is not asked about those.
        open_rows = np.flatnonzero(is_open(findings)).tolist()
        rows = [row for row in open_rows if self.network.can_compare(*map(str.lower, pairs[row]))]
        if not (asked := _lowered(pairs, rows)):
            return [], {}
        main = {name: values[rows] for name, values in features.items()}
        return rows, synonym_features(main, asked, self.encoder.cosines(asked))

    def probabilities(
        self, pairs: Sequence[tuple[str, str]], fine: bool, word_class: str | None
    ) -> tuple[np.ndarray, np.ndarray, list[str]]:
        features, findings = self.features(pairs, word_class)
        rows, of_open = self.synonym_features(pairs, features, findings)

        def answers(found: np.ndarray, layer: SynonymLayer | None) -> np.ndarray:
            if layer and rows:
                found[rows] = set_synonym_probability(found[rows], layer.probabilities(of_open))
            return found

        settings = self.settings
        unaided = np.exp(log_softmax(logits(settings.layer_alone, features)))
        found = alone = answers(unaided, settings.synonym_layer_alone)
        if settings.lexicon:
            found = answers(
                weigh(logits(settings.layer, features), findings), settings.synonym_layer
            )
        sources = speakers(found, alone, findings)
        if fine:
            return found, decide_finely(found), sources
        coarse = found @ TO_COARSE
        return coarse, coarse.argmax(axis=1), sources

    def candidates(self, query: Query) -> list[str]:
        term, relation, most, word_class, among, _ = query
        lexicon, table = self._lexicon, self.word_vectors
        suggested = suggest(lexicon, term, relation, word_class) if self.settings.lexicon else []
        if among is None:
            signed = self._signed if self.settings.lexicon and relation in _SIGNS else None
            ends = signed.extremes(term, _SIGNS[relation], _SIGNED_CANDIDATES) if signed else []
            return with_neighbours(suggested, ends, query, lexicon, table)
        listed = set(among)
        source = self.encoder if " " in term else table
        return nearest(source, term, among, most) + [each for each in suggested if each in listed]

    def _list_vectors(self, terms: Sequence[str]) -> Matrix:
        """The encoder is better on phrases and the word table on rare words, so both are used."""
        words = _WORD_TABLE_WEIGHT * self.word_vectors.embed(terms).rows(terms)
        return unit_length(np.hstack([self.encoder.rows(terms), words]))

    def neighbourhoods(self, terms: Sequence[str]) -> Neighbourhoods:
        return Neighbourhoods(self._list_vectors, terms)

    def list_features(
        self, near: Neighbourhoods, pairs: Sequence[tuple[str, str]], probabilities: np.ndarray
    ) -> tuple[list[int], Features]:
        """Return the rows of the pairs on which the list layer has a say, and their features."""
        likely = np.flatnonzero(probabilities >= LEAST_PROBABILITY).tolist()
        rows = [row for row in likely if is_open(Findings.of([self.evidence(*pairs[row])]))[0]]
        return rows, near.features(_lowered(pairs, rows), probabilities[rows]) if rows else {}

    def _weigh_in_list(
        self, near: Neighbourhoods, pairs: Sequence[tuple[str, str]], alone: np.ndarray
    ) -> np.ndarray:
        settings, probabilities = self.settings, alone.copy()
        layer = settings.list_layer if settings.lexicon else settings.list_layer_alone
        rows, features = self.list_features(near, pairs, alone)
        if layer and rows:
            probabilities[rows] = weighed(layer, features)
        return probabilities

    def list_adjuster(self, terms: Sequence[str]) -> ListAdjuster:
        return partial(self._weigh_in_list, self.neighbourhoods(terms))

    def candidate_pairs(self, terms: Sequence[str]) -> CandidatePairs:
        listed = listed_pairs(self._lexicon, terms) if self.settings.lexicon else ()
        near = self.neighbourhoods(terms)
        may_merge = dict.fromkeys([*near.pairs(), *listed], True)
        return CandidatePairs(may_merge, partial(self._weigh_in_list, near))

    def variants(self, terms: Sequence[str]) -> list[Variant]:
        found = (
            find_variants(self.thesaurus, terms, self._synonym_log_odds)
            if self.settings.lexicon
            else []
        )
        return [v for v in found if not told_apart(self.thesaurus, terms[v.short], terms[v.full])]

    def sense_chooser(
        self, term: str, relation: str, word_class: str | None
    ) -> Callable[[str], Sense]:
        if relation == "form" or not self.settings.lexicon:
            return lambda _: Sense()
        signed, sign = self._signed, _SIGNS.get(relation, 0)

        def agreement(other: str) -> float:
            return sign * signed.signed_cosine(term, other) if signed else 0.0

        return SenseChooser(self.thesaurus, term, relation, word_class, agreement)

    def interchangeability(self, left: str, right: str) -> float:
        """A search engine swaps terms in every sense, so a likeness in a rare one counts less."""
        if is_unsafe_to_swap(self.thesaurus, left, right):
            return 0.0
        if not self.settings.lexicon:
            return 1.0
        most = _NEAR_IN_DEGREE if differ_in_degree(self.thesaurus, left, right) else 1.0
        return min(usual_likeness(self._lexicon, left.lower(), right.lower()), most)

    def without_repeats(self, query: Query, found: list[str], kept: Container[str]) -> list[str]:
        term, relation = query.term, query.relation
        if relation == "form":
            return found
        forms = {f for f in found if relation == "synonym" and self.evidence(term, f).settled}
        return list(distinct_words(self._lexicon, term, found, forms, kept))

    def foreign_word(self, terms: Iterable[str]) -> str | None:
        def is_known(word: str) -> bool:
            return self.word_vectors.row(word) is not None or bool(
                self._lexicon.meanings(word).synsets
            )

        return foreign_word(terms, is_known)

    def unreadable(self, terms: Iterable[str]) -> set[str]:
        return set(filter(is_in_other_script, terms))


@cache
def shipped_model() -> Distilled:
    return Distilled.load(READY / DISTILLED)


def shipped_thesaurus() -> Thesaurus:
    return shipped_model()._lexicon
