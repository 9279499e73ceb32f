"""Opens a source of word vectors by name: a published set, a transformer, or a file."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path

import numpy as np

from lexrel.errors import LexrelError, require
from lexrel.progress import track
from lexrel.settings import unknown
from lexrel.sources import fetch, fetch_decompressed
from lexrel.vectors.backoff import Backoff
from lexrel.vectors.formats.detect import detect_format
from lexrel.vectors.formats.fasttext_model import FastTextLexicon
from lexrel.vectors.formats.file_index import FileIndex
from lexrel.vectors.formats.rows import RowFormat
from lexrel.vectors.formats.spacy_model import SpacyLexicon
from lexrel.vectors.lexicon import Lexicon, look_up, without_surrogates
from lexrel.vectors.reader import read_table
from lexrel.vectors.table import Matrix, Vectors, VectorSource

CACHED_ESTIMATES = 10_000


class StoredVectors:
    """A `VectorSource` that looks words up in a lexicon, and estimates those that it lacks.

    The lexicon is opened on first use, because that may mean a download of several gigabytes.
    """

    def __init__(self, name: str, open_lexicon: Callable[[], Lexicon]) -> None:
        self.name = name
        self._open_lexicon = open_lexicon

    def embed(self, words: Sequence[str]) -> Vectors:
        """Return a row for each distinct word. Estimated ones are listed in `unknown`."""
        distinct = list(dict.fromkeys(words))
        lexicon = self._lexicon
        matrix = np.empty((len(distinct), lexicon.dimensions), dtype=np.float32)
        estimated = set()
        for position, word in enumerate(track(distinct, "looking up vectors", len(distinct))):
            row = look_up(lexicon, without_surrogates(word))
            if row is None:
                estimated.add(word)
                row = self._estimate(without_surrogates(word))
            matrix[position] = row
        if isinstance(lexicon, Vectors):
            estimated |= lexicon.unknown.intersection(distinct)
        return Vectors(distinct, matrix, self.name, frozenset(estimated))

    @cached_property
    def _lexicon(self) -> Lexicon:
        return self._open_lexicon()

    @cached_property
    def _estimate(self) -> Callable[[str], Matrix]:
        """The back-off for unknown terms, as a function that remembers its recent results."""
        lexicon = self._lexicon
        subwords = lexicon.subwords if isinstance(lexicon, FastTextLexicon) else None
        return lru_cache(CACHED_ESTIMATES)(Backoff(lexicon, subwords).vector)


def _open_file(path: Path) -> Lexicon:
    file_format = detect_format(path)
    if isinstance(file_format, RowFormat):
        return FileIndex(file_format)
    return FastTextLexicon(path) if file_format == "fasttext" else read_table(path)


def _spacy_lg() -> Lexicon:
    # A missing extra should show before the download, not after it.
    require("spacy", "spacy")
    return SpacyLexicon(fetch("spacy/en_core_web_lg"))


def _fasttext_cc() -> Lexicon:
    require("fasttext", "fasttext")
    return _open_file(fetch_decompressed("fasttext/cc.en.300.bin.gz"))


def _levy_goldberg(contexts: str) -> Lexicon:
    return _open_file(fetch_decompressed(f"levy-goldberg/{contexts}.words.bz2"))


# The published vectors that can be asked for by name, each with the function that opens it.
NAMED: dict[str, Callable[[], Lexicon]] = {
    "spacy-lg": _spacy_lg,
    "fasttext-cc": _fasttext_cc,
    "levy-bow5": partial(_levy_goldberg, "bow5"),
    "levy-deps": partial(_levy_goldberg, "deps"),
}


def open_source(name: str, device: str | None = None, own_pooling: bool = True) -> VectorSource:
    """Open the vectors that `name` stands for.

    It may be a key of `NAMED`, `hf:<model>[@revision]` for a Hugging Face encoder, or the path of a
    vector file. `device` and `own_pooling` apply only to an encoder. Without `own_pooling`, it
    gives the mean of its token states, whatever pooling its authors chose.
    """
    if name in NAMED:
        return StoredVectors(name, NAMED[name])
    if name.startswith("hf:"):
        # This import is late because it loads torch, which takes seconds.
        from lexrel.vectors.pretrained.encoder import Encoder

        return Encoder(name, device, own_pooling)
    try:
        path = Path(name).expanduser().absolute()
        found = path.is_file()
    except (OSError, RuntimeError):
        found = False
    if not found:
        hint = unknown("vector source", name, [*NAMED, "hf:<model>"])
        raise LexrelError(f"{hint} (there is no such file either)")
    return StoredVectors(name, partial(_open_file, path))
