"""What a model reads about words and pairs, for the pipeline, `train` and `load` alike."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

from pydantic import Field

from lexrel.encoders.settings import CrossEncoderSettings
from lexrel.errors import LexrelError
from lexrel.fingerprint import digest
from lexrel.pairs.table import Pairs, pair_keys, vocabulary
from lexrel.settings import Settings, unknown
from lexrel.vectors.table import Matrix, VectorSource


class Reader(Protocol):
    """How a model declares what it reads."""

    @property
    def spaces(self) -> tuple[str, ...]: ...

    @property
    def uses_cross_encoder(self) -> bool: ...


class Sources(Settings):
    """Features by name, as a model folder records them."""

    spaces: dict[str, str]
    cross_encoders: tuple[CrossEncoderSettings, ...] = ()
    # Set when every training word was in lower case.
    lowercase: bool = False
    # Whether encoders pool as their own settings say. In format 1 they all take the mean.
    own_pooling: bool = False
    # For each local source, by its place, the SHA-256 of each file. A lone file is named "".
    checksums: dict[str, dict[str, str]] = Field(default_factory=dict)

    def places(self) -> dict[str, str]:
        """Each source's name by its place, as `renamed` gives them."""
        names: dict[str, str] = {}
        self.renamed(lambda name, place: names.setdefault(place, name))
        return names

    def renamed(self, rename: Callable[[str, str], str]) -> Self:
        """`rename` gets a source's name, with `hf:` before any transformer, and a unique place."""
        spaces = {
            space: rename(name, f"space-{number}")
            for number, (space, name) in enumerate(self.spaces.items())
        }
        encoders = []
        for number, encoder in enumerate(self.cross_encoders):
            name = rename(f"hf:{encoder.model}", f"cross-encoder-{number}")
            encoders.append(encoder.model_copy(update={"model": name.removeprefix("hf:")}))
        return self.model_copy(update={"spaces": spaces, "cross_encoders": tuple(encoders)})


@dataclass(frozen=True)
class Features:
    # By role: "words", "encoder", or the name of a context space.
    spaces: Mapping[str, VectorSource]
    cross_encoders: Sequence[VectorSource] = ()

    @classmethod
    def of(
        cls,
        model: Reader,
        open_space: Callable[[str], VectorSource],
        cross_encoders: Iterable[VectorSource],
    ) -> Self:
        """Opens only what the model reads, so `cross_encoders` should be lazy."""
        spaces = {space: open_space(space) for space in model.spaces}
        return cls(spaces, list(cross_encoders) if model.uses_cross_encoder else [])

    def vectors(self, space: str, words: Sequence[str]) -> Matrix:
        if space not in self.spaces:
            raise LexrelError(unknown("vector space", space, list(self.spaces)))
        return self.spaces[space].embed(words).rows(words)

    def readings(self, pairs: Pairs) -> list[Matrix]:
        """Each cross-encoder on each pair and on its reverse: pairs by 2 by features."""
        if not self.cross_encoders:
            raise LexrelError("this model needs a cross-encoder, and none was given")
        keys = pair_keys(pairs)
        return [s.embed(keys).rows(keys).reshape(len(pairs), 2, -1) for s in self.cross_encoders]

    def computed(self, pairs: Pairs) -> Self:
        """As tables, for training, which reads each word and pair several times."""
        spaces = {space: source.embed(vocabulary(pairs)) for space, source in self.spaces.items()}
        return type(self)(spaces, [s.embed(pair_keys(pairs)) for s in self.cross_encoders])

    def digest(self, *parts: Pairs) -> str:
        """A key for these pairs and for the rows that they read, whatever else a table holds."""
        rows = [self.vectors(space, vocabulary(*parts)) for space in self.spaces]
        keys = [digest(matrix.tobytes()) for matrix in rows]
        for pairs in parts:
            readings = self.readings(pairs) if self.cross_encoders else []
            keys.append(digest(pairs.write_csv(), *(matrix.tobytes() for matrix in readings)))
        return digest(keys)

    def sources(self, trained_on: Pairs) -> Sources:
        """Each Hugging Face model is named with its exact revision."""
        return Sources(
            spaces={space: source.name for space, source in self.spaces.items()},
            cross_encoders=tuple(
                CrossEncoderSettings.model_validate_json(s.name) for s in self.cross_encoders
            ),
            lowercase=all(word == word.lower() for word in vocabulary(trained_on)),
            own_pooling=True,
        )
