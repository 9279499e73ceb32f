"""What `related`, `synonyms`, `taxonomy` and `export` need from a model."""

from collections.abc import Callable, Container, Iterable, Sequence
from typing import Protocol

import numpy as np

from lexrel.ready.candidates import CandidatePairs, ListAdjuster, Query
from lexrel.ready.lexicon.sense_choice import Sense
from lexrel.ready.lexicon.thesaurus import Thesaurus
from lexrel.ready.lexicon.variants import Variant
from lexrel.vectors.table import VectorSource


class Judge(Protocol):
    """A model that labels pairs and proposes candidates.

    The ready model is one judge, and a trained model with its vectors is another.
    """

    # A judge that was trained on ratings has no labels. It gives each pair a score instead.
    labels: tuple[str, ...]
    # The labels and their subdivisions, such as sibling. It is empty if the judge has none.
    fine_labels: tuple[str, ...]
    # Whether terms that differ only in letter case count as one term.
    ignores_case: bool
    # The probability from which `synonyms` merges two terms, unless it is told another.
    merge_probability: float
    # Whether WordNet's relations may count beside the judge's own predictions.
    consults_lexicon: bool

    @property
    def thesaurus(self) -> Thesaurus | None:
        """The English lexicon, for word classes, plurals and marks of usage.

        Only a judge of English has one. No rule about English may apply to a judge without it.
        """

    @property
    def word_vectors(self) -> VectorSource:
        """The vectors by which the judge finds a term's neighbours."""

    def phrase_vectors(self) -> VectorSource:
        """Return the vectors by which `taxonomy` compares terms, which are often phrases."""

    def probabilities(
        self, pairs: Sequence[tuple[str, str]], fine: bool, word_class: str | None
    ) -> tuple[np.ndarray, np.ndarray, list[str]]:
        """Return three things for each pair: its probabilities, its decision and its source.

        The decision is the number of a label, or a score if the judge has no labels. The source is
        as in `Prediction`. Terms keep their letter case. `word_class` is WordNet's letter for the
        class in which they are meant.
        """

    def candidates(self, query: Query) -> list[str]:
        """Propose terms that may stand in the query's relation to its term."""

    def candidate_pairs(self, terms: Sequence[str]) -> CandidatePairs:
        """Propose the pairs that may be synonyms, in a list of two terms or more."""

    def list_adjuster(self, terms: Sequence[str]) -> ListAdjuster:
        """Return only the `adjust` of `candidate_pairs`, which works without word vectors too."""

    def variants(self, terms: Sequence[str]) -> list[Variant]:
        """Find the misspelt and the shortened terms of a list, which keep their letter case."""

    def sense_chooser(
        self, term: str, relation: str, word_class: str | None
    ) -> Callable[[str], Sense]:
        """Return a function that tells in which of the term's senses an answer is related to it."""

    def interchangeability(self, left: str, right: str) -> float:
        """Return a factor from 0 to 1 for how safely a search engine could swap two synonyms."""

    def without_repeats(self, query: Query, found: list[str], kept: Container[str]) -> list[str]:
        """Drop the results that are only forms of the query or each other, unless in `kept`."""

    def foreign_word(self, terms: Iterable[str]) -> str | None:
        """Return a word that shows the terms to be in a language which the judge doesn't know."""

    def unreadable(self, terms: Iterable[str]) -> set[str]:
        """Return those of the terms that are in a script which the judge cannot read."""
