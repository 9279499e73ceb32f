"""Reads the vectors of a spaCy model from its folder, without loading its pipeline."""

import json
from pathlib import Path

import numpy as np

from lexrel.errors import require
from lexrel.vectors.table import Matrix


class SpacyLexicon:
    """A `Lexicon` over the memory-mapped vectors of a spaCy model."""

    def __init__(self, model: Path) -> None:
        # Words such as "agent" are spaCy symbols, whose keys are not their hashes.
        self._key = require("spacy.strings", "spacy").get_string_id
        self._vocab = model / "vocab"
        self._rows = require("srsly", "spacy").read_msgpack(self._vocab / "key2row")
        self._matrix = np.asarray(np.load(self._vocab / "vectors", mmap_mode="r"))
        self.dimensions = int(self._matrix.shape[1])

    def get(self, word: str) -> Matrix | None:
        row = self._rows.get(self._key(word))
        return None if row is None else self._matrix[row]

    def sample(self) -> list[str]:
        return json.loads((self._vocab / "strings.json").read_bytes())
