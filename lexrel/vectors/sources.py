"""Where vectors come from, by name."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path

import numpy as np

from lexrel.errors import LexrelError, require
from lexrel.progress import track
from lexrel.settings import unknown
from lexrel.sources import fetch, fetch_decompressed
from lexrel.vectors.backoff import Backoff
from lexrel.vectors.formats.detect import Container, detect
from lexrel.vectors.formats.fasttext_model import FastTextLexicon
from lexrel.vectors.formats.file_index import FileIndex
from lexrel.vectors.formats.rows import RowFormat
from lexrel.vectors.formats.spacy_model import SpacyLexicon
from lexrel.vectors.lexicon import Lexicon, TableLexicon, encodable, look_up
from lexrel.vectors.reader import read_table
from lexrel.vectors.table import Matrix, Vectors, VectorSource

REMEMBERED_ESTIMATES = 10_000


class StoredVectors:
    """A lexicon, opened on first use, with a back-off for what it lacks."""

    def __init__(self, name: str, open_lexicon: Callable[[], Lexicon]) -> None:
        self.name = name
        self._open_lexicon = open_lexicon

    def embed(self, words: Sequence[str]) -> Vectors:
        distinct = list(dict.fromkeys(words))
        lexicon = self._lexicon
        matrix = np.empty((len(distinct), lexicon.dimensions), dtype=np.float32)
        lacking = set()
        for position, word in enumerate(track(distinct, "looking up vectors", len(distinct))):
            row = look_up(lexicon, encodable(word))
            if row is None:
                lacking.add(word)
                row = self._estimate(encodable(word))
            matrix[position] = row
        if isinstance(lexicon, TableLexicon):
            lacking |= lexicon.table.unknown.intersection(distinct)
        return Vectors(distinct, matrix, self.name, frozenset(lacking))

    @cached_property
    def _lexicon(self) -> Lexicon:
        return self._open_lexicon()

    @cached_property
    def _estimate(self) -> Callable[[str], Matrix]:
        lexicon = self._lexicon
        subwords = lexicon.subwords if isinstance(lexicon, FastTextLexicon) else None
        return lru_cache(REMEMBERED_ESTIMATES)(Backoff(lexicon, subwords).vector)


def _open_file(path: Path) -> Lexicon:
    layout = detect(path)
    if isinstance(layout, RowFormat):
        return FileIndex(layout)
    return FastTextLexicon(path) if layout is Container.FASTTEXT else TableLexicon(read_table(path))


def _spacy_lg() -> Lexicon:
    # A missing extra should show before the download, not after it.
    require("spacy", "spacy")
    return SpacyLexicon(fetch("spacy/en_core_web_lg"))


def _fasttext_cc() -> Lexicon:
    require("fasttext", "fasttext")
    return _open_file(fetch_decompressed("fasttext/cc.en.300.bin.gz"))


def _levy_goldberg(contexts: str) -> Lexicon:
    return _open_file(fetch_decompressed(f"levy-goldberg/{contexts}.words.bz2"))


NAMED: dict[str, Callable[[], Lexicon]] = {
    "spacy-lg": _spacy_lg,
    "fasttext-cc": _fasttext_cc,
    "levy-bow5": partial(_levy_goldberg, "bow5"),
    "levy-deps": partial(_levy_goldberg, "deps"),
}


def open_source(name: str, device: str | None = None, own_pooling: bool = True) -> VectorSource:
    """A name in `NAMED`, `hf:<model>[@revision]`, or the path of a vector file.

    The other arguments are for an encoder. Without `own_pooling` it gives the mean token state.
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
