"""The `Relator`: the model that `lexrel.load` and `lexrel.train` return."""

import copy
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from lexrel.api.answer_table import answer_cells, answer_columns, as_frame
from lexrel.api.arguments import check_pairs, check_terms
from lexrel.api.corrections import read_corrections
from lexrel.api.destination import check_destination
from lexrel.api.trained_judge import TrainedJudge
from lexrel.api.vector_sources import decode_pairs
from lexrel.files import atomic, claim
from lexrel.pairs.formats.solr import read_synonyms
from lexrel.pairs.formats.tree import read_tree
from lexrel.pairs.table import Pairs
from lexrel.ready.model import Distilled
from lexrel.uses.answers import Answerer, Prediction
from lexrel.uses.related import find_related
from lexrel.uses.review import check_review, write_review
from lexrel.uses.synonyms import find_synonyms
from lexrel.uses.synonyms.doubts import find_doubts

if TYPE_CHECKING:
    from lexrel.uses.taxonomy.placing import Placement


class Relator(Answerer):
    """A model that answers. It is safe to share among threads, to pickle, and to use after a fork.

    `pairs` are those that the judge was trained on, as a frame or as Parquet.
    """

    judge: Distilled | TrainedJudge

    def __init__(
        self,
        judge: Distilled | TrainedJudge,
        pairs: "Pairs | bytes",
        spellings: Mapping[str, str] = {},
    ) -> None:
        super().__init__(judge)
        # Each relation as the training file spelt it.
        self.spellings = {label: spellings.get(label, label) for label in self.relations}
        self._pairs = pairs

    @property
    def pairs(self) -> Pairs:
        """The pairs that the model was trained on."""
        if isinstance(stored := self._pairs, bytes):
            self._pairs = stored = decode_pairs(stored)
        return stored

    def corrected(self, corrections: Any, encoding: str | None = None) -> Self:
        """Return a copy whose answers these labelled pairs overrule: a file, a frame or rows.

        `encoding` is that of a text file which is not in UTF-8.
        """
        self.require_relations("a correction")
        labels, corrected = self.judge.fine_labels or self.relations, copy.copy(self)
        corrected.corrections = self.corrections | read_corrections(
            corrections, labels, self.judge.inverses, self.normalise, encoding
        )
        return corrected

    def predict(self, left: str, right: str, fine: bool = False) -> Prediction:
        """Say what `right` is to `left`. With `fine`, the ready model tells four more relations."""
        return next(self.predict_many([(left, right)], fine))

    def predict_many(
        self, pairs: Iterable[tuple[str, str]], fine: bool = False
    ) -> Iterator[Prediction]:
        """Yield predictions in the order asked, in constant memory. `pairs` may be a data frame."""
        yield from self.answers(check_pairs(pairs), fine)

    def predict_frame(
        self, pairs: Iterable[tuple[str, str]], fine: bool = False, explain: bool = False
    ) -> Any:
        """Return the table of `lexrel predict`: for a pandas frame in pandas, else in polars."""
        rows = (
            answer_cells(answer, self.spellings, explain)
            for answer in self.predict_many(pairs, fine)
        )
        return as_frame(rows, answer_columns(self.labels(fine), explain), pairs)

    def related(
        self,
        word: str,
        relation: str,
        top: int = 10,
        candidates: Iterable[str] | None = None,
        pos: str | None = None,
        fine: bool = False,
        *,
        all_senses: bool = False,
    ) -> list[Prediction]:
        """Find up to `top` near words for which (word, near word) is predicted to be `relation`.

        The most probable come first. Without `candidates`, the built-in word list is searched.
        `pos` is noun, verb, adjective or adverb. Only a model of English has either. The ready
        model answers for the word's usual senses, unless `all_senses` is given.
        """
        return find_related(self, word, relation.lower(), top, candidates, pos, fine, all_senses)

    def synonyms(
        self,
        terms: Iterable[str] = (),
        min_probability: float | None = None,
        review: str | PathLike[str] | None = None,
        *,
        overwrite: bool = False,
        keep_stop_words: bool = True,
        existing: str | PathLike[str] | None = None,
    ) -> list[list[str]]:
        """Return the groups of two terms or more that mean the same, in the order of `terms`.

        `review` is a pair file to write, with each merged pair and each near miss. One that exists
        is replaced only with `overwrite`.
        `existing` is a synonyms file, whose terms join the list. Only the groups that add to it are
        returned, and the review also lists its rules that look wrong.
        Without `keep_stop_words`, phrases such as "chest of drawers" are left out, as an engine
        with a stop filter needs.
        """
        if review is not None:
            check_review(Path(review), overwrite)
        rules = () if existing is None else read_synonyms(Path(existing)).rules
        found = find_synonyms(self, check_terms(terms), min_probability, keep_stop_words, rules)
        if review is not None:
            rows = [*find_doubts(self, rules, keep_stop_words), *found.review]
            write_review(Path(review), rows, self.spellings)
        return found.groups

    def taxonomy(
        self,
        terms: Iterable[str] = (),
        root: str | None = None,
        min_probability: float | None = None,
        *,
        existing: str | PathLike[str] | None = None,
        review: str | PathLike[str] | None = None,
        overwrite: bool = False,
        language: str | None = None,
    ) -> list["Placement"]:
        """Return (term, parent, probability) for each term. A doubtful parent is left as None.

        `root` is the term at the top, and takes the place of such a parent. `existing` is a file
        with a tree, which is kept and comes first, with a row for each parent of a term. `language`
        chooses among its labels. A term that the tree has under another name gets no row. `review`
        is a pair file to write, with the old edges that look wrong, each new edge and each near
        miss. One that exists is replaced only with `overwrite`.
        """
        # Imported here, because it needs networkx, which would slow the start of every command.
        from lexrel.uses.taxonomy.placing import find_taxonomy

        if review is not None:
            check_review(Path(review), overwrite)
        tree = {} if existing is None else read_tree(Path(existing), language=language).parents
        found = find_taxonomy(self, check_terms(terms), root, min_probability, tree, bool(review))
        if review is not None:
            write_review(Path(review), found.review, self.spellings)
        return found.rows

    def save(self, folder: str | PathLike[str], overwrite: bool = False) -> None:
        """Write the model as a folder that `load` opens. Corrections are not saved."""
        with claim(Path(folder)):
            check_destination(Path(folder), overwrite)
            with atomic(Path(folder)) as draft:
                self.judge.save(draft, self.pairs, self.spellings)
