"""What a model may read about words and pairs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from lexrel.errors import LexrelError
from lexrel.pairs.table import Pairs, pair_keys
from lexrel.settings import unknown
from lexrel.vectors.table import Matrix

Lookup: TypeAlias = Callable[[Sequence[str]], Matrix]


@dataclass(frozen=True)
class Features:
    # By role: "words", "encoder", or the name of a context space.
    spaces: Mapping[str, Lookup]
    cross_encoders: Sequence[Lookup] = ()

    def vectors(self, space: str, words: Sequence[str]) -> Matrix:
        if space not in self.spaces:
            raise LexrelError(unknown("vector space", space, list(self.spaces)))
        return self.spaces[space](words)

    def readings(self, pairs: Pairs) -> list[Matrix]:
        """Each cross-encoder on each pair and on its reverse: pairs by 2 by features."""
        if not self.cross_encoders:
            raise LexrelError("this model needs a cross-encoder, and none was given")
        keys = pair_keys(pairs)
        return [read(keys).reshape(len(pairs), 2, -1) for read in self.cross_encoders]
