"""A model's input features: word vectors, and the outputs of cross-encoders on pairs."""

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


class FeatureNeeds(Protocol):
    """The part of a model that says which features it needs."""

    @property
    def spaces(self) -> tuple[str, ...]:
        """The names of the vector spaces that the model reads."""

    @property
    def uses_cross_encoder(self) -> bool:
        """Whether the model reads the outputs of cross-encoders."""


class Sources(Settings):
    """The names of a model's feature sources, as its saved folder records them."""

    # Maps each space's role, such as "words", to the name of its vector source.
    spaces: dict[str, str]
    cross_encoders: tuple[CrossEncoderSettings, ...] = ()
    # True if every training word was in lower case.
    lowercase: bool = False
    # Whether each sentence encoder pools its tokens as its own configuration says. Models saved in
    # format 1 always used mean pooling.
    own_pooling: bool = False
    # The SHA-256 of each file of each local source, by the source's place (see `renamed`) and then
    # by file name. A source that is a single file uses the name "".
    checksums: dict[str, dict[str, str]] = Field(default_factory=dict)

    def places(self) -> dict[str, str]:
        """Map each source's place, such as "space-0", to the source's name."""
        names: dict[str, str] = {}
        self.renamed(lambda name, place: names.setdefault(place, name))
        return names

    def renamed(self, rename: Callable[[str, str], str]) -> Self:
        """Return a copy in which each source is named `rename(name, place)`.

        A transformer's name starts with `hf:`. A place is a unique label for the source, such as
        "space-0" or "cross-encoder-1".
        """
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
    """The open sources from which a model gets the features of any word or pair."""

    # The key is the space's role: "words", "encoder", or the name of a context space.
    spaces: Mapping[str, VectorSource]
    cross_encoders: Sequence[VectorSource] = ()

    @classmethod
    def of(
        cls,
        model: FeatureNeeds,
        open_space: Callable[[str], VectorSource],
        cross_encoders: Iterable[VectorSource],
    ) -> Self:
        """Open only the sources that the model reads.

        `cross_encoders` should be a lazy iterable, so that none is loaded unless the model uses
        them.
        """
        spaces = {space: open_space(space) for space in model.spaces}
        return cls(spaces, list(cross_encoders) if model.uses_cross_encoder else [])

    def vectors(self, space: str, words: Sequence[str]) -> Matrix:
        """Return the words' vectors in one space, with a row for each word."""
        if space not in self.spaces:
            raise LexrelError(unknown("vector space", space, list(self.spaces)))
        return self.spaces[space].embed(words).rows(words)

    def cross_encoder_outputs(self, pairs: Pairs) -> list[Matrix]:
        """Return each cross-encoder's outputs, with the shape (pairs, 2, features).

        The middle axis holds the pair and its reverse.
        """
        if not self.cross_encoders:
            raise LexrelError("this model needs a cross-encoder, and none was given")
        keys = pair_keys(pairs)
        return [s.embed(keys).rows(keys).reshape(len(pairs), 2, -1) for s in self.cross_encoders]

    def precompute(self, pairs: Pairs) -> Self:
        """Return tables of these pairs' features, because training reads them several times."""
        spaces = {space: source.embed(vocabulary(pairs)) for space, source in self.spaces.items()}
        return type(self)(spaces, [s.embed(pair_keys(pairs)) for s in self.cross_encoders])

    def digest(self, *parts: Pairs) -> str:
        """Hash these pairs and their features, ignoring the vector tables' other rows."""
        keys = [digest(self.vectors(space, vocabulary(*parts)).tobytes()) for space in self.spaces]
        for pairs in parts:
            outputs = self.cross_encoder_outputs(pairs) if self.cross_encoders else []
            keys.append(digest(pairs.write_csv(), *(matrix.tobytes() for matrix in outputs)))
        return digest(keys)

    def sources(self, trained_on: Pairs) -> Sources:
        """Describe the sources for a model folder, with each transformer's exact revision."""
        # A cross-encoder's name is its settings as JSON.
        encoders = (CrossEncoderSettings.model_validate_json(s.name) for s in self.cross_encoders)
        return Sources(
            spaces={space: source.name for space, source in self.spaces.items()},
            cross_encoders=tuple(encoders),
            lowercase=all(word == word.lower() for word in vocabulary(trained_on)),
            own_pooling=True,
        )
