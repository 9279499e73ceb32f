"""The ready model: a small cross-encoder, and a lexicon whose evidence is weighed with it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lexrel.errors import LexrelError
from lexrel.models.core.base import Model
from lexrel.models.core.features import Features
from lexrel.models.core.task import Task
from lexrel.pairs.table import Pairs, sides
from lexrel.ready.compact import CompactWords
from lexrel.ready.labels import COARSE, FINE, INVERSES
from lexrel.ready.lexicon.evidence import Evidence, evidence
from lexrel.ready.lexicon.forms import Forms
from lexrel.ready.lexicon.senses import Senses
from lexrel.ready.lexicon.thesaurus import Thesaurus
from lexrel.ready.network import SmallNetwork
from lexrel.ready.packing import unpack
from lexrel.ready.pieces import PairReader
from lexrel.ready.weighing import TO_COARSE, Findings, Weighing, speakers, weigh

TASK = Task(labels=COARSE, inverses={label: INVERSES[label] for label in COARSE})
FILES = ("network.onnx", "tokenizer.json.gz", "tokens.npz", "words.npz", "forms.npz", "senses.npz")
NETWORK, TOKENIZER, TOKENS, WORDS, FORMS, SENSES = FILES


class DistilledSettings(Weighing):
    lexicon: bool = True
    # The default of `synonyms`.
    merge_probability: float = 0.9


class Judged(NamedTuple):
    # A column for each fine label.
    probabilities: np.ndarray
    speakers: list[str]


class Distilled(Model[DistilledSettings]):
    settings_type = DistilledSettings
    spaces = ()
    files: dict[str, bytes]

    def __getstate__(self) -> dict[str, Any]:
        return {k: value for k, value in self.__dict__.items() if k not in vars(type(self))}

    def fit(self, train: Pairs, validation: Pairs, features: Features, seed: int) -> None:
        raise LexrelError("the ready model is made by `make ready`, in a clone of lexrel")

    @cached_property
    def forms(self) -> Forms:
        return Forms(self.files[FORMS])

    @cached_property
    def words(self) -> CompactWords:
        return CompactWords(unpack(self.files[WORDS]), self.forms)

    @cached_property
    def thesaurus(self) -> Thesaurus:
        return Thesaurus(Senses(unpack(self.files[SENSES])), self.forms, self.words)

    @cached_property
    def network(self) -> SmallNetwork:
        reader = PairReader(self.files[TOKENIZER], unpack(self.files[TOKENS]), self.words)
        return SmallNetwork(self.files[NETWORK], reader)

    def knows(self, word: str) -> bool:
        return self.words.row(word) is not None or bool(self.thesaurus.meanings(word).own)

    def evidence(self, left: str, right: str, word_class: str | None = None) -> Evidence:
        return (
            evidence(self.thesaurus, left, right, word_class)
            if self.settings.lexicon
            else Evidence()
        )

    def judge(self, pairs: Sequence[tuple[str, str]], word_class: str | None = None) -> Judged:
        """With `word_class`, only the senses of that class count."""
        findings = Findings.of([self.evidence(*pair, word_class) for pair in pairs])
        opinions = np.zeros((len(pairs), len(FINE)))
        if asked := np.flatnonzero(~findings.settled.any(axis=1)).tolist():
            lowered = [(pairs[row][0].lower(), pairs[row][1].lower()) for row in asked]
            opinions[asked] = self.network.log_probabilities(lowered)
        weighed = weigh(opinions, findings, self.settings)
        return Judged(weighed, speakers(weighed, opinions, findings, self.settings))

    def probabilities(self, pairs: Pairs, features: Features) -> np.ndarray:
        return self.judge(sides(pairs)).probabilities @ TO_COARSE
